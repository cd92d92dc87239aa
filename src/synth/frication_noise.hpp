#pragma once

#include <algorithm>
#include <cmath>

#include "glottis/core/random.hpp"
#include "synth/ramped_biquad.hpp"

namespace glottis {

/// Band-pass noise with one time-varying peak, and an RMS of about 1.
class FricationNoise {
 public:
  explicit FricationNoise(double sample_rate) : sample_rate_(sample_rate) {}

  void set_target(Resonance peak, Index ramp_length) {
    peak.frequency = std::min(peak.frequency, 0.47 * sample_rate_);
    const Biquad poles = Biquad::resonator(peak, sample_rate_);
    const double gain = std::sqrt((1 - poles.a2) / 2);
    filter_.set_target({.b0 = gain, .b1 = 0, .b2 = -gain, .a1 = poles.a1, .a2 = poles.a2},
                       ramp_length);
  }

  double step(Random& random) { return filter_.step(random.normal()); }

 private:
  double sample_rate_;
  RampedBiquad filter_;
};

}  // namespace glottis
