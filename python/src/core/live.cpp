#include "glottis/formants/live.hpp"

#include <mutex>

#include "arrays.hpp"
#include "functions.hpp"
#include "gil.hpp"
#include "glottis/core/interrupt.hpp"
#include "table/task_columns.hpp"

namespace glottis::python {
namespace {

// A `LiveTracker` that Python threads may share.
class SynchronisedTracker {
 public:
  explicit SynchronisedTracker(int sample_rate) : tracker_(sample_rate) {}

  py::dict push(const py::buffer& samples) {
    const py::buffer_info buffer = samples.request();
    const std::span<const float> block = view_floats(buffer);
    return collect_frames([&](const FrameSink& sink) { tracker_.push(block, sink); });
  }
  py::dict finish() {
    return collect_frames([&](const FrameSink& sink) { tracker_.finish(sink); });
  }
  void reset() {
    collect_frames([&](const FrameSink& /*sink*/) { tracker_.reset(); });
  }

 private:
  using FrameSink = std::function<void(const FormantFrame&)>;

  py::dict collect_frames(const std::function<void(const FrameSink&)>& step) {
    std::vector<FormantFrame> frames;
    run_without_gil([&] {
      const std::scoped_lock lock(mutex_);
      step([&](const FormantFrame& frame) {
        poll_interrupt();
        frames.push_back(frame);
      });
    });
    return convert_to_arrays(columns_.tabulate(frames));
  }

  LiveTracker tracker_;
  ColumnList<FormantFrame> columns_ = make_formant_columns();
  std::mutex mutex_;
};

}  // namespace

void bind_live_tracker(py::module_& module) {
  py::class_<SynchronisedTracker>(module, "LiveTracker")
      .def(py::init<int>())
      .def("push", &SynchronisedTracker::push)
      .def("finish", &SynchronisedTracker::finish)
      .def("reset", &SynchronisedTracker::reset);
}

}  // namespace glottis::python
