// What the source networks learn from.

#include <pybind11/eigen.h>

#include "bindings.hpp"
#include "generators/training_cycles.hpp"

namespace glottis::python {

void bind_source_training(py::module_& module) {
  using py::literals::operator""_a;
  using Unlocked = py::call_guard<py::gil_scoped_release>;
  module.def(
      "source_cycles",
      [](const SpeechSampler& sampler, std::uint64_t number, Index most) {
        TrainingCycles rows = sample_source_cycles(sampler, number, most);
        return std::pair{std::move(rows.features), std::move(rows.targets)};
      },
      "sampler"_a, "number"_a, "most"_a, Unlocked(),
      "The features and targets of one voice's cycles.");
  module.def(
      "paper_cycles",
      [](bool hears_source, std::uint64_t seed, Index count) {
        TrainingCycles rows = generate_armax_lf_training_set(hears_source, seed, count);
        return std::pair{std::move(rows.features), std::move(rows.targets)};
      },
      "hears_source"_a, "seed"_a, "count"_a, Unlocked(),
      "The features and targets of the ARMAX-LF paper's dataset 2.");
}

}  // namespace glottis::python
