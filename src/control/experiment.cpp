#include "glottis/control/experiment.hpp"

#include <algorithm>

#include "glottis/core/names.hpp"
#include "glottis/core/statistics.hpp"

namespace glottis {
namespace {

constexpr Index kFramesPerVowel = 200;

Disturbance make_disturbance(const Experiment& experiment) {
  Disturbance disturbance;
  if (experiment.disturb == DisturbanceType::kPush) {
    Position push = Position::Zero(TractShape::SizeAtCompileTime);
    push[kPositions + kConstriction] = -0.1;
    push.segment<4>(kAreas + kConstriction) << 0.9, 0.2, 0.2, 0.6;
    push[kAreas] = -0.3;
    disturbance.articulators = [offset = Position(experiment.strength * push)](
                                   const Position& command) { return Position(command + offset); };
  } else if (experiment.disturb == DisturbanceType::kBlock) {
    const auto k = parse_enum<Index>("articulator", experiment.blocked, kShapeNames);
    disturbance.articulators = [k, blocked_position =
                                       std::log(vowel_shape("ə")[k])](Position command) {
      command[k] = blocked_position;
      // The other points cannot cross the blocked one.
      for (Index other_index = 0; k < kAreas && other_index < kAreas; ++other_index) {
        const double bound =
            std::log(std::exp(blocked_position) + 0.2 * static_cast<double>(other_index - k));
        command[other_index] = other_index < k ? std::min(command[other_index], bound)
                                               : std::max(command[other_index], bound);
      }
      return command;
    };
  } else if (experiment.disturb == DisturbanceType::kShift) {
    disturbance.heard_scale = Eigen::Array3d(1.2, 0.9, 1).pow(experiment.strength);
  }
  return disturbance;
}

}  // namespace

void Experiment::declare(OptionList& options) {
  options.add("vowels", vowels, "IPA vowels, each held for one second");
  options.add_enum("disturb", disturb, kDisturbanceNames, "The type of disturbance");
  options.add("strength", strength, {.min = -3, .max = 3}, "Scales the push or the shift");
  options.add_choice("articulator", kShapeNames, blocked, "The articulator to block",
                     [this](Index index) { blocked = kShapeNames[index]; });
  options.add("gain", gain, {.min = 0, .max = 1e9},
              "Per 5 ms frame; 0 opens the loop (default: the largest with no overshoot)");
  feedback.declare(options);
  options.add("f0", f0, {.min = 10, .max = 2000}, "F0 in Hz");
}

ControlTrace run_experiment(const Experiment& experiment) {
  validate_options(experiment);
  require(!experiment.vowels.empty() && experiment.vowels.size() <= 600,
          "`vowels` must have from 1 to 600 vowels, got {}", experiment.vowels.size());
  MotorPlan plan;
  for (const std::string& vowel : experiment.vowels)
    plan.add(AreaPlant::position_of(vowel_shape(vowel)), experiment.f0, 0.1, 0.9);
  AreaPlant plant;
  ControlTrace trace = control(plant, plan,
                               {.feedback = experiment.feedback,
                                .gain = experiment.gain,
                                .disturbance = make_disturbance(experiment)});
  trace.sound.samples *= 0.5F / (trace.sound.samples.abs().maxCoeff() + 1e-20F);
  return trace;
}

double compute_steady_state_error(const ControlTrace& trace) {
  Mean error;
  for (Index k = 0; k < std::ssize(trace.frames); ++k) {
    const ControlFrame& frame = trace.frames[k];
    if (k % kFramesPerVowel >= kFramesPerVowel / 2)
      error.add((frame.formants / frame.target - 1).head<2>().abs().mean());
  }
  return error.value();
}

}  // namespace glottis
