#include "glottis/control/plant.hpp"

#include <algorithm>
#include <cmath>

#include "glottis/core/interrupt.hpp"

namespace glottis {

void MotorPlan::add(const Position& target, double pitch, double move_seconds,
                    double hold_seconds) {
  const Position start = positions.empty() ? target : positions.back();
  const double start_pitch = f0.empty() ? pitch : f0.back();
  const Index frame_count = std::lround((move_seconds + hold_seconds) / kMotorStep);
  for (Index n = 1; n <= frame_count; ++n) {
    const double progress = std::min(static_cast<double>(n) * kMotorStep / move_seconds, 1.0);
    const double weight = (1 - std::cos(kPi * progress)) / 2;
    positions.emplace_back(start + weight * (target - start));
    f0.push_back(std::lerp(start_pitch, pitch, weight));
  }
}

Signal perform(Plant& plant, const MotorPlan& plan) {
  require(!plan.positions.empty() && plan.positions.size() == plan.f0.size(),
          "a motor plan needs at least one position and one f0 for each, got {} positions and {} "
          "f0 values",
          plan.positions.size(), plan.f0.size());
  Signal sound{.samples = Eigen::ArrayXf(std::ssize(plan.f0) * kPlantHop), .rate = kPlantRate};
  plant.start(plan.positions.front(), plan.f0);
  for (Index n = 0; n < std::ssize(plan.f0); ++n) {
    poll_interrupt();
    plant.speak(plan.positions[n], as_span(sound.samples).subspan(n * kPlantHop, kPlantHop));
  }
  return sound;
}

}  // namespace glottis
