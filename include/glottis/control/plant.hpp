#pragma once

#include <span>
#include <vector>

#include "glottis/core/eigen.hpp"
#include "glottis/core/signal.hpp"

namespace glottis {

/// A plant updates its position in frames of 5 ms, and outputs sound at 16 kHz.
inline constexpr double kMotorStep = 0.005;
inline constexpr int kPlantRate = 16000;
inline constexpr Index kPlantHop = 80;

/// A position of the articulators, in a plant's own units.
using Position = Eigen::ArrayXd;

/// The controller's interface to an articulatory synthesiser. Derive from it to use your own.
class GLOTTIS_API Plant {
 public:
  Plant() = default;
  Plant(const Plant&) = delete;
  Plant& operator=(const Plant&) = delete;
  virtual ~Plant() = default;

  /// Each articulator's typical displacement. The controller weights its corrections by these.
  [[nodiscard]] virtual Position spreads() const = 0;
  /// The feasible position that is nearest to `requested`.
  [[nodiscard]] virtual Position possible(const Position& requested) const = 0;
  /// The forward model: F1 to F3 in Hz at `position`.
  [[nodiscard]] virtual Eigen::Array3d formants(const Position& position) const = 0;

  /// Begins an utterance with one F0 in Hz for each frame.
  virtual void start(const Position& position, std::span<const double> f0) = 0;
  /// Moves to `position` over the next frame, and writes its `kPlantHop` samples.
  virtual void speak(const Position& position, std::span<float> output) = 0;
};

/// The commanded position and F0 of each frame.
struct GLOTTIS_API MotorPlan {
  std::vector<Position> positions;
  std::vector<double> f0;

  /// Appends a half-cosine transition to `target`, and then a hold.
  void add(const Position& target, double pitch, double move_seconds, double hold_seconds);
};

/// Executes a plan with no feedback.
GLOTTIS_API Signal perform(Plant& plant, const MotorPlan& plan);

}  // namespace glottis
