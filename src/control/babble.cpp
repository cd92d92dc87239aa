#include "glottis/control/babble.hpp"

#include <cmath>

namespace glottis {

MotorPlan draw_babble(const BabbleOptions& options, Random& random) {
  require(options.duration >= kMotorStep && options.duration <= kMaxSynthesisSeconds,
          "the babble's duration must be from {} to {} s, got {}", kMotorStep, kMaxSynthesisSeconds,
          options.duration);
  const auto frame_count = static_cast<std::size_t>(std::lround(options.duration / kMotorStep));
  MotorPlan plan;
  while (plan.f0.size() < frame_count) {
    const Position vowel = AreaPlant::position_of(random.pick(kVowelShapes).shape());
    const double f0 = random.log_uniform(options.lowest_f0, options.highest_f0);
    const double move_seconds = plan.f0.empty() ? kMotorStep : random.uniform(0.1, 0.25);
    plan.add(vowel, f0, move_seconds, random.uniform(0.02, 0.15));
  }
  plan.positions.resize(frame_count);
  plan.f0.resize(frame_count);
  return plan;
}

}  // namespace glottis
