#include "glottis/control/controller.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <complex>

#include "control/formant_jacobian.hpp"
#include "glottis/core/interrupt.hpp"
#include "glottis/formants/live.hpp"

namespace glottis {
namespace {

void check_control_options(const ControlOptions& options) {
  const Feedback feedback = validate_options(options.feedback);
  for (const double scale : options.disturbance.heard_scale)
    require(scale > 0, "heard_scale must be positive, got {}", scale);
  const double gain = options.gain.value_or(0);
  const double limit = feedback.compute_gain_limit();
  require(gain >= 0 && gain < limit,
          "`gain` must be from 0 to under {:.4g}, the stability limit for these delays and "
          "weights, got {}",
          limit, gain);
}

// Tracks the formants of the plant's output as it is synthesised.
class AuditoryFeedback {
 public:
  void process(std::span<const float> samples) {
    tracker_.push(samples, [&](const FormantFrame& frame) {
      poll_interrupt();
      frames_.push_back(frame);
    });
  }

  // ln F1 to ln F3 at a 5 ms frame; absent if the frame is unvoiced or not yet tracked.
  [[nodiscard]] Eigen::Array3d get_log_formants(Index frame) const {
    Eigen::Array3d log_formants = Eigen::Array3d::Constant(kAbsent);
    const Index next_index = (frame + 1) / 2;
    if (frame < 0 || next_index >= std::ssize(frames_) || !frames_[next_index].voiced)
      return log_formants;
    for (Index k = 0; k < 3; ++k)
      log_formants[k] = 0.5 * std::log(frames_[frame / 2].formants[k].frequency *
                                       frames_[next_index].formants[k].frequency);
    return log_formants;
  }

 private:
  LiveTracker tracker_{kPlantRate};
  std::vector<FormantFrame> frames_;
};

// Detects from proprioception which articulators follow their commands.
class ComplianceEstimator {
 public:
  ComplianceEstimator(const ControlFrame& first, Position spreads)
      : spreads_(std::move(spreads)),
        command_(first.command),
        position_(first.position),
        compliance_(Position::Ones(spreads_.size())) {}

  // Returns 1 for each articulator that follows its commands, and 0 for each that does not.
  const Position& update(const ControlFrame& sensed) {
    for (Index k = 0; k < compliance_.size(); ++k) {
      const double command_change = sensed.command[k] - command_[k];
      if (std::abs(command_change) < 0.05 * spreads_[k]) continue;
      compliance_[k] =
          std::abs(sensed.position[k] - position_[k]) > 0.1 * std::abs(command_change) ? 1 : 0;
      command_[k] = sensed.command[k];
      position_[k] = sensed.position[k];
    }
    return compliance_;
  }

 private:
  Position spreads_;
  Position command_;
  Position position_;
  Position compliance_;
};

}  // namespace

void Feedback::declare(OptionList& options) {
  options.add("auditory_weight", auditory_weight, {.min = 0, .max = 1},
              "Weight of auditory feedback; proprioception has the rest");
  options.add("auditory_delay", auditory_delay, {.min = 0.06, .max = 1},
              "In seconds, of which formant tracking takes 0.06");
  options.add("proprioceptive_delay", proprioceptive_delay, {.min = 0, .max = 1}, "In seconds");
}

double Feedback::compute_gain_limit() const {
  const auto auditory_lag = static_cast<double>(count_auditory_delay_frames());
  const auto proprioceptive_lag = static_cast<double>(count_proprioceptive_delay_frames());
  const auto evaluate_open_loop = [&](double angle) {
    return (std::polar(auditory_weight, -angle * auditory_lag) +
            std::polar(1 - auditory_weight, -angle * proprioceptive_lag)) /
           (std::polar(1.0, angle) - 1.0);
  };
  // Only proprioception acts in the Jacobian's null space.
  double limit = 2 * std::sin(kPi / (4 * proprioceptive_lag + 2)) / (1 - auditory_weight + 1e-12);
  // Nyquist's criterion: the open-loop gain must be under 1 at every phase crossover.
  const double step = 0.02 / (1 + std::max(auditory_lag, proprioceptive_lag));
  for (int n = 1; n * step < kPi; ++n) {
    double low = n * step;
    double high = low + step;
    if (evaluate_open_loop(low).imag() * evaluate_open_loop(high).imag() > 0) continue;
    for (int iteration = 0; iteration < 40; ++iteration) {
      const double middle = (low + high) / 2;
      (evaluate_open_loop(low).imag() * evaluate_open_loop(middle).imag() > 0 ? low : high) =
          middle;
    }
    if (evaluate_open_loop(low).real() < 0)
      limit = std::min(limit, -1 / evaluate_open_loop(low).real());
  }
  return limit;
}

double Feedback::compute_default_gain() const {
  const double delay =
      std::lerp(static_cast<double>(count_proprioceptive_delay_frames()),
                static_cast<double>(count_auditory_delay_frames()), auditory_weight);
  return std::min(std::pow(delay / (delay + 1), delay) / (delay + 1), compute_gain_limit() / 2);
}

ControlTrace control(Plant& plant, const MotorPlan& plan, const ControlOptions& options) {
  // The Jacobian changes little in 40 ms, and costs one forward evaluation for each articulator.
  constexpr Index kJacobianUpdateFrames = 8;
  constexpr double kDamping = 0.02;
  const Eigen::Array3d formant_weights(1, 1, 0.3);
  check_control_options(options);
  const Feedback& feedback = options.feedback;
  const double gain = options.gain.value_or(feedback.compute_default_gain());
  const Position spreads = plant.spreads();
  for (std::size_t k = 0; k < plan.positions.size(); ++k) {
    require(plan.positions[k].size() == spreads.size(),
            "plan.positions[{}] has {} parameters, but the plant has {}", k,
            plan.positions[k].size(), spreads.size());
    require(plan.positions[k].allFinite(), "plan.positions[{}] has a parameter that is not finite",
            k);
  }

  // The expected feedback is that of the undisturbed plan, so that the tracker's own errors cancel
  // and are not corrected as articulatory errors.
  ControlTrace trace{.frames = {}, .sound = perform(plant, plan)};
  AuditoryFeedback expected_feedback;
  expected_feedback.process(as_span(trace.sound.samples));

  AuditoryFeedback actual_feedback;
  std::optional<ComplianceEstimator> compliance_estimator;
  Position correction = Position::Zero(spreads.size());
  Eigen::Matrix3Xd full_jacobian;
  for (Index k = 0; k < std::ssize(plan.positions); ++k) {
    poll_interrupt();
    ControlFrame& frame = trace.frames.emplace_back();
    frame.time = static_cast<double>(k) * kMotorStep;
    frame.target = plant.formants(plan.positions[k]);
    frame.command = plant.possible(plan.positions[k] + correction);
    correction = frame.command - plan.positions[k];  // Anti-windup: discards the clamped part.
    const auto& apply_disturbance = options.disturbance.articulators;
    frame.position =
        apply_disturbance ? plant.possible(apply_disturbance(frame.command)) : frame.command;
    frame.formants = plant.formants(frame.position);
    if (!compliance_estimator) {
      plant.start(frame.position, plan.f0);
      compliance_estimator.emplace(frame, spreads);
    }
    const std::span<float> samples = as_span(trace.sound.samples).subspan(k * kPlantHop, kPlantHop);
    plant.speak(frame.position, samples);
    actual_feedback.process(samples);
    frame.heard =
        actual_feedback.get_log_formants(k - feedback.count_auditory_delay_frames()).exp() *
        options.disturbance.heard_scale;

    const Index sensed_index = k - feedback.count_proprioceptive_delay_frames();
    if (sensed_index < 0 || gain == 0) continue;
    const ControlFrame& sensed = trace.frames[sensed_index];
    const Position& compliance = compliance_estimator->update(sensed);
    if (sensed_index % kJacobianUpdateFrames == 0)
      full_jacobian = compute_formant_jacobian(plant, sensed.position);
    const Eigen::Matrix3Xd jacobian =
        formant_weights.matrix().asDiagonal() * full_jacobian * compliance.matrix().asDiagonal();

    const auto zero_if_absent = [](const Eigen::Array3d& error) -> Eigen::Array3d {
      return error.isFinite().select(error, 0);
    };
    const double auditory_weight = feedback.auditory_weight;
    const Eigen::Vector3d formant_error =
        formant_weights *
        (auditory_weight * zero_if_absent(expected_feedback.get_log_formants(
                                              k - feedback.count_auditory_delay_frames()) -
                                          frame.heard.log()) +
         (1 - auditory_weight) * zero_if_absent((sensed.target / sensed.formants).log()));
    const Eigen::VectorXd posture_error = (1 - auditory_weight) * compliance *
                                          (plan.positions[sensed_index] - sensed.position) /
                                          spreads;
    // J⁺·e + (I − J⁺J)·p: the formant error has priority, and the posture error is projected onto
    // the null space.
    const Eigen::Matrix3d gram =
        jacobian * jacobian.transpose() + square(kDamping) * Eigen::Matrix3d::Identity();
    const Eigen::VectorXd update =
        posture_error +
        jacobian.transpose() * (gram.inverse() * (formant_error - jacobian * posture_error));
    correction += gain * spreads * update.array();
  }
  return trace;
}

}  // namespace glottis
