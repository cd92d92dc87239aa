#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "glottis/control/plant.hpp"
#include "glottis/core/options.hpp"

/// The state feedback loop that Howard and Birkholz (2018) propose. docs/articulation.md gives its
/// law.
namespace glottis {

/// The weights and delays of auditory and proprioceptive feedback.
struct GLOTTIS_API Feedback {
  double auditory_weight = 0.5;  ///< Proprioception has the rest.
  double auditory_delay = 0.1;   ///< In seconds, including the formant tracker's latency.
  double proprioceptive_delay = 0.02;

  void declare(OptionList& options);

  [[nodiscard]] Index count_auditory_delay_frames() const {
    return std::lround(auditory_delay / kMotorStep);
  }
  [[nodiscard]] Index count_proprioceptive_delay_frames() const {
    return std::lround(proprioceptive_delay / kMotorStep);
  }

  /// The gain at which the loop is marginally stable. With a single delay of d frames it is
  /// 2·sin(π/(4d + 2)).
  [[nodiscard]] double compute_gain_limit() const;

  /// The largest gain with no overshoot, at the weighted mean of the two delays.
  [[nodiscard]] double compute_default_gain() const;
};

/// A perturbation of the articulators or of the auditory feedback.
struct Disturbance {
  /// Maps a command to the actual position. If unset, the position equals the command.
  std::function<Position(const Position& command)> articulators;
  Eigen::Array3d heard_scale = Eigen::Array3d::Ones();  ///< Scales the fed-back F1 to F3.
};

struct ControlOptions {
  Feedback feedback;
  std::optional<double> gain;  ///< Per 5 ms frame. 0 opens the loop.
  Disturbance disturbance;
};

struct ControlFrame {
  double time = 0;
  Eigen::Array3d target;    ///< F1 to F3 of the plan.
  Eigen::Array3d formants;  ///< F1 to F3 of `position`.
  Eigen::Array3d heard;     ///< The delayed auditory feedback; absent until the first arrives.
  Position command;
  Position position;
};

struct ControlTrace {
  std::vector<ControlFrame> frames;
  Signal sound;
};

/// Executes a plan, and corrects the commands from proprioceptive and auditory feedback.
GLOTTIS_API ControlTrace control(Plant& plant, const MotorPlan& plan,
                                 const ControlOptions& options = {});

}  // namespace glottis
