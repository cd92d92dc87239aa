// The networks' features and the recordings that they are computed from, for glottis.training.

#include <pybind11/stl.h>

#include "analysis/feature_sets.hpp"
#include "arrays.hpp"
#include "functions.hpp"
#include "gil.hpp"
#include "glottis/core/frames.hpp"
#include "glottis/core/resample.hpp"
#include "glottis/io/read_sound.hpp"
#include "glottis/nn/runner.hpp"
#include "io/labelled_set.hpp"

namespace glottis::python {
namespace {

py::object compute_features(const std::string& name, const py::buffer& samples, int sample_rate) {
  const py::buffer_info buffer = samples.request();
  const SignalView sound{.samples = view_floats(buffer), .rate = sample_rate};
  return convert_to_array(compute_without_gil([&] { return find_features(name).extract(sound); }));
}

py::object run_weights_file(const std::string& path, const py::buffer& frames) {
  const py::buffer_info buffer = frames.request();
  require(buffer.ndim == 2, "`frames` must have 2 dimensions, got {}", buffer.ndim);
  const RowMatrix rows =
      RowMatrix::Map(view_floats(buffer).data(), buffer.shape[0], buffer.shape[1]);
  return convert_to_array(compute_without_gil([&] { return run_mlp(Mlp::load(path), rows); }));
}

py::list read_speech(const std::vector<std::string>& paths, int sample_rate) {
  py::list recordings;
  for (const Input& input : compute_without_gil([&] { return find_sounds(paths); })) {
    require(input.error_message.empty(), "{}: {}", input.path, input.error_message);
    recordings.append(convert_to_array(
        compute_without_gil([&] { return resample(read_sound(input.path), sample_rate); })));
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return recordings;
}

// For each recording: its features, and the frame index and formants of each label.
py::list read_labelled_features(const std::string& name, const std::string& directory) {
  const FeatureSet& set = find_features(name);
  py::list recordings;
  for (const LabelledRecording& recording :
       compute_without_gil([&] { return read_labelled_set(directory); })) {
    py::list labels;
    for (const FormantLabel& label : recording.labels)
      labels.append(py::make_tuple(std::lround(label.time * kFrameRate), label.formants));
    const RowMatrix rows =
        compute_without_gil([&] { return set.extract(read_sound(recording.path)); });
    recordings.append(py::make_tuple(convert_to_array(rows), labels));
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return recordings;
}

}  // namespace

void bind_features(py::module_& module) {
  module.def("features", &compute_features);
  module.def("run_mlp", &run_weights_file);
  module.def("read_speech", &read_speech);
  module.def("read_labelled_set", &read_labelled_features);
}

}  // namespace glottis::python
