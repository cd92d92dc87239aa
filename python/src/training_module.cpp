#include "armax/source_network.hpp"
#include "bindings.hpp"
#include "core/error_translation.hpp"
#include "formants/stage.hpp"
#include "pitch/gci_network.hpp"
#include "pitch/stage.hpp"

namespace glottis::python {
namespace {

// Before version 2.12, pybind11 misreads NumPy 2's arrays without an error.
void check_numpy_version() {
  constexpr bool kSupportsNumpy2 = PYBIND11_VERSION_HEX >= 0x020C0000;
  const std::string version = py::str(py::module_::import("numpy").attr("__version__"));
  if (!kSupportsNumpy2 && !version.starts_with("1."))
    throw py::import_error("build glottis._training with pybind11 2.12 or later for NumPy " +
                           version);
}

// The index of each group of a network's outputs.
void bind_output_layouts(py::module_& module) {
  using py::literals::operator""_a;
  const py::object make_layout = py::module_::import("types").attr("SimpleNamespace");
  using F = FormantOutputs;
  module.attr("FORMANT_OUTPUTS") = make_layout(
      "task"_a = F::kTask, "frequency"_a = F::kFrequency, "relative_sd"_a = F::kRelativeSd,
      "bandwidth"_a = F::kBandwidth, "presence"_a = F::kPresence, "output_count"_a = F::kCount);
  using P = PitchOutputLayout;
  module.attr("PITCH_OUTPUTS") = make_layout(
      "task"_a = P::kTask, "class_count"_a = P::kClassCount, "first_class_hz"_a = P::kFirstClassHz,
      "classes_per_octave"_a = P::kClassesPerOctave, "voicing"_a = P::kVoicing,
      "output_count"_a = P::kOutputCount);
  module.attr("GCI_OUTPUTS") = make_layout("task"_a = GciOutputLayout::kTask,
                                           "output_count"_a = GciOutputLayout::kOutputCount);
  using S = SourceOutputLayout;
  module.attr("SOURCE_OUTPUTS") =
      make_layout("task"_a = S::kTask, "lf_mean"_a = S::kLfMean, "lf_log_sd"_a = S::kLfLogSd,
                  "polarity"_a = S::kPolarity, "nasal"_a = S::kNasal, "zeros"_a = S::kZeros,
                  "series_real"_a = S::kSeriesReal, "series_imaginary"_a = S::kSeriesImaginary,
                  "output_count"_a = S::kOutputCount);
}

}  // namespace
}  // namespace glottis::python

PYBIND11_MODULE(_training, module) {
  using namespace glottis::python;
  module.doc() = "The generators of training data.";
  check_numpy_version();
  translate_errors_to(py::module_::import("glottis._core").attr("Error"));
  for (const auto bind :
       {bind_training, bind_source_training, bind_tract_training, bind_output_layouts})
    bind(module);
}
