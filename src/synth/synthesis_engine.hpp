#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "glottis/synth/synthesise.hpp"
#include "synth/frication_noise.hpp"
#include "synth/glottal_load.hpp"
#include "synth/glottal_source.hpp"
#include "synth/tract_filter.hpp"

namespace glottis {

/// The state of a `Synthesiser`. Its arguments must be valid.
class SynthesisEngine {
 public:
  SynthesisEngine(const VoiceScript& script, const SynthesisOptions& options)
      : sample_rate_(options.rate),
        modulation_depth_(script.build.aspiration_pulsing),
        noise_pole_(std::exp(-2 * kPi * script.build.aspiration_corner / sample_rate_)),
        random_(options.seed),
        source_(make_glottal_source(script, options.rate,
                                    std::llround(script.duration * sample_rate_), random_)),
        tract_(script, sample_rate_),
        load_(script.build, tract_.get_formant_count(), sample_rate_),
        frication_(sample_rate_) {
    set_target(script.interpolate_state(0), 0);
  }

  /// The script's length in samples.
  [[nodiscard]] Index size() const { return source_.derivative.size(); }

  /// Writes the next samples, ramping the parameters to reach `target` at the last one.
  void speak(const VoiceState& target, std::span<float> output) {
    const Index count = std::ssize(output);
    require(sample_index_ + count <= size(),
            "{} samples were requested, but the script has {} left", count, size() - sample_index_);
    require(std::ssize(target.formants) >= tract_.get_formant_count(),
            "the target state has {} formants, but the script has {}", target.formants.size(),
            tract_.get_formant_count());
    set_target(target, count);
    // The load operates on flow. The leaky integrator and the differentiator share a pole, so they
    // cancel.
    const double integrator_pole = std::exp(-2 * kPi * 5 / sample_rate_);
    const double noise_scale = std::sqrt(sample_rate_ / 16000);  // Constant spectral density.
    const double modulation_depth = modulation_depth_ * std::min(3 * target.voicing, 1.0);
    for (Index n = 0; n < count; ++n, ++sample_index_) {
      const double fraction = static_cast<double>(n) / static_cast<double>(count);
      const auto interpolate_field = [&](double VoiceState::* field) {
        return previous_state_.*field + fraction * (target.*field - previous_state_.*field);
      };
      const double openness = source_.openness[sample_index_];
      const double noise = noise_scale * (1 + modulation_depth * (2 * openness - 1));
      pulse_flow_ = integrator_pole * pulse_flow_ + source_.derivative[sample_index_];
      noise_flow_ = noise_pole_ * noise_flow_ +
                    interpolate_field(&VoiceState::aspiration) * noise * random_.normal();
      const double flow = load_.step(pulse_flow_ + noise_flow_,
                                     interpolate_field(&VoiceState::leak) +
                                         interpolate_field(&VoiceState::opening) * openness);
      const double derivative = flow - integrator_pole * std::exchange(previous_flow_, flow);
      source_.derivative[sample_index_] = static_cast<float>(derivative);
      output[n] =
          static_cast<float>(tract_.step(derivative) + interpolate_field(&VoiceState::frication) *
                                                           noise * frication_.step(random_));
    }
  }

  /// Up to the current sample, `derivative` holds the tract's input.
  [[nodiscard]] GlottalSource& get_source() { return source_; }

 private:
  void set_target(const VoiceState& target, Index ramp_length) {
    std::swap(previous_state_, target_state_);
    target_state_ = target;
    tract_.set_target(target, ramp_length);
    load_.set_target(target, ramp_length);
    frication_.set_target(target.frication_peak, ramp_length);
  }

  double sample_rate_;
  double modulation_depth_;
  double noise_pole_;
  Random random_;
  GlottalSource source_;
  TractFilter tract_;
  GlottalLoad load_;
  FricationNoise frication_;
  VoiceState previous_state_;
  VoiceState target_state_;
  Index sample_index_ = 0;
  double pulse_flow_ = 0;
  double noise_flow_ = 0;
  double previous_flow_ = 0;
};

}  // namespace glottis
