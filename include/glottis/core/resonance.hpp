#pragma once

#include <cmath>
#include <complex>
#include <vector>

#include "glottis/core/numbers.hpp"

namespace glottis {

/// A conjugate pair of poles or of zeros, in Hz.
struct Resonance {
  double frequency = kAbsent;
  double bandwidth = kAbsent;
};

inline std::complex<double> to_root(Resonance resonance, double sample_rate) {
  return std::polar(std::exp(-kPi * resonance.bandwidth / sample_rate),
                    2 * kPi * resonance.frequency / sample_rate);
}

/// The poles above a tract's first `lower_pole_count`, from `start_frequency` in Hz upward. They
/// divide the rest of the band evenly, about `spacing` apart, which keeps the spectrum flat, like a
/// uniform tube's.
inline std::vector<Resonance> extrapolate_tube_poles(double start_frequency, Index lower_pole_count,
                                                     double spacing, double sample_rate) {
  std::vector<Resonance> poles;
  const double count =
      std::round(sample_rate / 2 / spacing) - static_cast<double>(lower_pole_count);
  for (int k = 0; k < count && start_frequency < sample_rate / 2; ++k) {
    // Alternating between the two ends bounds the intermediate gain of a cascade of resonators.
    const double position = k % 2 == 0 ? count - 0.5 - k / 2.0 : k / 2.0;
    const double frequency =
        start_frequency + position * (sample_rate / 2 - start_frequency) / count;
    poles.push_back({.frequency = frequency, .bandwidth = 0.06 * frequency});
  }
  return poles;
}

/// A root outside the unit circle counts as its reflection, 1/z*, which has the same spectrum.
inline Resonance from_root(std::complex<double> root, double sample_rate) {
  return {.frequency = sample_rate * std::abs(std::arg(root)) / (2 * kPi),
          .bandwidth = sample_rate * std::abs(std::log(std::norm(root))) / (2 * kPi)};
}

}  // namespace glottis
