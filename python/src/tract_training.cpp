// What the networks of tract length and shape learn from.

#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include "bindings.hpp"
#include "control/gammatone.hpp"
#include "generators/training_tubes.hpp"
#include "glottis/control/babble.hpp"
#include "glottis/nn/streaming_inference.hpp"

namespace glottis::python {
namespace {

using Example = std::pair<RowMatrix, RowMatrix>;
using AreaFunction = std::vector<std::array<double, 2>>;

Example length_examples(std::uint64_t seed, std::uint64_t number, Index count,
                        const std::vector<AreaFunction>& measured) {
  std::vector<Tube> tubes;
  for (const AreaFunction& sections : measured) {
    require(!sections.empty(), "an area function has no sections");
    Tube& tube = tubes.emplace_back();
    for (const auto& [length, area] : sections)
      tube.sections.push_back({.length = length, .area = area});
  }
  Random random(seed, number);
  const RowMatrix rows = sample_length_examples(count, tubes, random);
  return {rows.leftCols(LengthNetwork::kFeatureCount), rows.rightCols(1)};
}

Example babble_example(std::uint64_t seed, std::uint64_t number, Index frames) {
  Random random(seed, number);
  // Wider than the paper's 110 to 130 Hz, which teaches the network where the harmonics are.
  const MotorPlan plan = draw_babble(
      {.duration = static_cast<double>(frames) * kMotorStep, .lowest_f0 = 85, .highest_f0 = 180},
      random);
  RowMatrix targets(frames, TractShape::SizeAtCompileTime);
  for (Index n = 0; n < frames; ++n) targets.row(n) = plan.positions[n].cast<float>();
  AreaPlant plant;
  return {extract_features<GammatoneFeatures>(perform(plant, plan)), targets};
}

}  // namespace

void bind_tract_training(py::module_& module) {
  using py::literals::operator""_a;
  using Unlocked = py::call_guard<py::gil_scoped_release>;
  module.def("length_examples", &length_examples, "seed"_a, "number"_a, "count"_a, "measured"_a,
             Unlocked(), "The features and targets of random tracts, some from measured areas.");
  module.def("babble_example", &babble_example, "seed"_a, "number"_a, "frames"_a, Unlocked(),
             "The gammatone features and log shapes of a stretch of babble.");
}

}  // namespace glottis::python
