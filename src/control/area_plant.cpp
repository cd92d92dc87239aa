#include "glottis/control/area_plant.hpp"

#include <vector>

namespace glottis {

TractShape AreaPlant::compute_shape(const Position& position) {
  require(position.size() == TractShape::SizeAtCompileTime,
          "position must have the area model's 14 parameters, got {}", position.size());
  return position.exp();
}

VoiceState AreaPlant::make_voice_state(const TractShape& shape) {
  VoiceState state;
  state.shape = LfShape::from_rd(0.9);
  state.aspiration = 0.002;
  state.formants = tube_resonances(tube_of(shape), 5);
  return state;
}

Position AreaPlant::spreads() const {
  return TractShape{0.12, 0.12, 0.04, 0.015, 0.025, 0.45, 0.6, 0.5, 0.35, 0.6, 0.3, 0.4, 0.4, 0.3};
}

Position AreaPlant::possible(const Position& requested) const {
  return position_of(constrain_shape(compute_shape(requested)));
}

Eigen::Array3d AreaPlant::formants(const Position& position) const {
  const std::vector<Resonance> resonances = tube_resonances(tube_of(compute_shape(position)), 3);
  return {resonances[0].frequency, resonances[1].frequency, resonances[2].frequency};
}

void AreaPlant::start(const Position& position, std::span<const double> f0) {
  VoiceScript script{.duration = static_cast<double>(f0.size()) * kMotorStep, .states = {}};
  VoiceState state = make_voice_state(compute_shape(position));
  for (const double pitch : f0) {
    state.f0 = pitch;
    script.states.push_back(state);
    state.time += kMotorStep;
  }
  synthesiser_.emplace(script, SynthesisOptions{.rate = kPlantRate});
}

void AreaPlant::speak(const Position& position, std::span<float> output) {
  if (!synthesiser_) throw Error("AreaPlant::start must be called before AreaPlant::speak");
  synthesiser_->speak(make_voice_state(compute_shape(position)), output);
}

}  // namespace glottis
