#include "arrays.hpp"
#include "functions.hpp"
#include "gil.hpp"
#include "glottis/batch/batch.hpp"
#include "glottis/io/read_sound.hpp"
#include "task.hpp"

namespace glottis::python {
namespace {

struct ReadArguments {
  void declare(OptionList& list) { BatchOptions::declare_channel(list, channel); }

  int channel = 0;
};

py::object run_read(ReadArguments& arguments, const TaskInput& input) {
  std::string notice;
  const Signal sound = compute_without_gil([&] {
    return read_sound(
        input.paths.at(0),
        {.channel = arguments.channel, .notice = [&](const std::string& text) { notice = text; }});
  });
  return py::make_tuple(convert_to_array(sound), sound.rate, notice);
}

void write_samples(const std::string& path, const py::buffer& samples, int sample_rate) {
  const py::buffer_info buffer = samples.request();
  const SignalView sound{.samples = view_floats(buffer), .rate = sample_rate};
  run_without_gil([&] {
    check_sample_rate(sample_rate);
    check_samples(sound);
    write_sound(path, sound);
  });
}

}  // namespace

void add_read_task(py::dict& tasks) { tasks["read_sound"] = Task(run_read); }

void bind_sound_writer(py::module_& module) { module.def("write_sound", &write_samples); }

}  // namespace glottis::python
