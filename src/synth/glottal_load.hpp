#pragma once

#include <algorithm>
#include <vector>

#include "glottis/synth/voice.hpp"
#include "glottis/tract/tube.hpp"
#include "synth/ramped_biquad.hpp"

namespace glottis {

/// Source–filter interaction. The pressure across the open glottis drives air back through it, in
/// parallel with the source (Ananthapadmanabha and Fant 1982):
///
///     U = U_source − A·w        d·dw/dt + v·w = (Z_tract + Z_trachea)·U/ρ
///
/// A is the glottal area, d its depth and v the speed of the jet. Each impedance is a sum of modes
/// (2ρc²/V)·s/(s² + 2πB·s + ω²). The modes are passive, so the loop is stable.
class GlottalLoad {
 public:
  GlottalLoad(const VoiceBuild& build, Index formant_count, double sample_rate)
      : build_(build),
        sample_rate_(sample_rate),
        inertia_(2 * build.glottis_depth * sample_rate),
        formant_count_(std::min(formant_count, std::ssize(build.formant_volumes))),
        modes_(formant_count_) {
    for (const Resonance& resonance : build.trachea) {
      if (resonance.frequency < sample_rate / 2) {
        modes_.emplace_back().set_target(design_mode(resonance, build.trachea_volume), 0);
      }
    }
  }

  void set_target(const VoiceState& state, Index ramp_length) {
    for (Index k = 0; k < formant_count_; ++k) {
      modes_[k].set_target(design_mode(state.formants[k], build_.formant_volumes[k]), ramp_length);
    }
  }

  /// Returns the flow that enters the tract. The trapezoidal rule leaves one linear equation to
  /// solve.
  double step(double source_flow, double area) {
    double direct_gain = 0;
    double zero_input_response = 0;
    for (const RampedBiquad& section : modes_) {
      direct_gain += section.get_direct_gain();
      zero_input_response += section.get_zero_input_response();
    }
    const double known_terms = zero_input_response + pressure_ + (inertia_ - kJetSpeed) * velocity_;
    velocity_ =
        (direct_gain * source_flow + known_terms) / (inertia_ + kJetSpeed + direct_gain * area);
    const double flow = source_flow - area * velocity_;
    pressure_ = direct_gain * flow + zero_input_response;
    for (RampedBiquad& section : modes_) section.step(flow);
    return flow;
  }

 private:
  static constexpr double kJetSpeed = 3700;  // cm/s, from a lung pressure of 8 cm of water

  [[nodiscard]] Biquad design_mode(Resonance resonance, double volume) const {
    const Biquad poles = Biquad::resonator(resonance, sample_rate_);
    const double peak = square(kSoundSpeed) / (volume * kPi * resonance.bandwidth);
    const double gain = peak * (1 - poles.a2) / 2;
    return {.b0 = gain, .b1 = 0, .b2 = -gain, .a1 = poles.a1, .a2 = poles.a2};
  }

  VoiceBuild build_;
  double sample_rate_;
  double inertia_;
  Index formant_count_;
  std::vector<RampedBiquad> modes_;
  double pressure_ = 0;
  double velocity_ = 0;
};

}  // namespace glottis
