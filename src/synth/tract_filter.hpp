#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "glottis/synth/voice.hpp"
#include "synth/ramped_biquad.hpp"

namespace glottis {

/// The vocal tract as a cascade of time-varying poles and zeros.
class TractFilter {
 public:
  TractFilter(const VoiceScript& script, double sample_rate) : sample_rate_(sample_rate) {
    const double nyquist = sample_rate / 2;
    for (Index k = 0; k < std::ssize(script.states.front().formants); ++k) {
      // A formant above the Nyquist frequency would alias.
      const auto is_in_band = [&](const VoiceState& state) {
        return state.formants[k].frequency < nyquist;
      };
      if (std::ranges::all_of(script.states, is_in_band)) formant_count_ = k + 1;
    }
    add_high_poles(script);
    formants_.resize(formant_count_);
  }

  void set_target(const VoiceState& state, Index ramp_length) {
    for (Index k = 0; k < formant_count_; ++k) {
      formants_[k].set_target(Biquad::resonator(state.formants[k], sample_rate_), ramp_length);
    }
    for (std::size_t k = 0; k < branches_.size(); ++k) {
      const auto& [pole, zero] = state.branches[k];
      const bool is_in_band = std::max(pole.frequency, zero.frequency) < sample_rate_ / 2;
      branches_[k].set_target(is_in_band ? Biquad::pole_zero(pole, zero, sample_rate_) : Biquad{},
                              ramp_length);
    }
    const double pole = state.muffling > 0 ? std::exp(-1 / (state.muffling * sample_rate_)) : 0;
    low_pass_.set_target(
        {.b0 = square(1 - pole), .b1 = 0, .b2 = 0, .a1 = -2 * pole, .a2 = square(pole)},
        ramp_length);
  }

  double step(double x) {
    // In descending frequency, so that the low resonators attenuate the transients from the others'
    // coefficient changes.
    for (RampedBiquad& section : high_poles_) x = section.step(x);
    for (RampedBiquad& section : branches_) x = section.step(x);
    for (Index k = formant_count_ - 1; k >= 0; --k) x = formants_[k].step(x);
    return low_pass_.step(x);
  }

  [[nodiscard]] Index get_formant_count() const { return formant_count_; }

 private:
  void add_high_poles(const VoiceScript& script) {
    const double spacing = script.build.formant_spacing;
    if (spacing <= 0) return;
    double start_frequency = static_cast<double>(formant_count_) * spacing;
    for (const VoiceState& state : script.states) {
      if (formant_count_ > 0)
        start_frequency = std::max(start_frequency, state.formants[formant_count_ - 1].frequency);
    }
    for (const Resonance pole :
         extrapolate_tube_poles(start_frequency, formant_count_, spacing, sample_rate_)) {
      high_poles_.emplace_back().set_target(Biquad::resonator(pole, sample_rate_), 0);
    }
  }

  double sample_rate_;
  Index formant_count_ = 0;
  std::vector<RampedBiquad> formants_;
  std::vector<RampedBiquad> high_poles_;
  std::array<RampedBiquad, std::tuple_size_v<decltype(VoiceState::branches)>> branches_;
  RampedBiquad low_pass_;
};

}  // namespace glottis
