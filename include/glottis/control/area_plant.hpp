#pragma once

#include <optional>

#include "glottis/control/plant.hpp"
#include "glottis/synth/synthesise.hpp"
#include "glottis/tract/area_model.hpp"

namespace glottis {

/// The built-in articulatory synthesiser: the area model's lossy resonances, excited by LF pulses.
/// Its positions are the logarithms of a `TractShape`, because halving an area matters as much at a
/// constriction as in a cavity.
class GLOTTIS_API AreaPlant : public Plant {
 public:
  static Position position_of(const TractShape& shape) { return shape.log(); }
  static TractShape compute_shape(const Position& position);

  /// A modal voice with the resonances of `shape`.
  static VoiceState make_voice_state(const TractShape& shape);

  [[nodiscard]] Position spreads() const override;

  [[nodiscard]] Position possible(const Position& requested) const override;

  [[nodiscard]] Eigen::Array3d formants(const Position& position) const override;

  void start(const Position& position, std::span<const double> f0) override;

  void speak(const Position& position, std::span<float> output) override;

 private:
  std::optional<Synthesiser> synthesiser_;
};

}  // namespace glottis
