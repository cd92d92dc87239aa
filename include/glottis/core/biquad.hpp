#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "glottis/core/resonance.hpp"

namespace glottis {

/// (b0 + b1·z⁻¹ + b2·z⁻²) / (1 + a1·z⁻¹ + a2·z⁻²)
struct Biquad {
  double b0 = 1;
  double b1 = 0;
  double b2 = 0;
  double a1 = 0;
  double a2 = 0;

  /// A pair of poles, with a gain of 1 at 0 Hz.
  static Biquad resonator(Resonance pole, double sample_rate) {
    const double radius = std::exp(-kPi * pole.bandwidth / sample_rate);
    const double a1 = -2 * radius * std::cos(2 * kPi * pole.frequency / sample_rate);
    return {.b0 = 1 + a1 + square(radius), .b1 = 0, .b2 = 0, .a1 = a1, .a2 = square(radius)};
  }

  /// A pair of poles and a pair of zeros, with a gain of 1 at 0 Hz.
  static Biquad pole_zero(Resonance pole, Resonance zero, double sample_rate) {
    const Biquad poles = resonator(pole, sample_rate);
    const Biquad zeros = resonator(zero, sample_rate);
    const double gain = poles.b0 / zeros.b0;
    return {
        .b0 = gain, .b1 = gain * zeros.a1, .b2 = gain * zeros.a2, .a1 = poles.a1, .a2 = poles.a2};
  }

  /// The analogue (high·s² + band·s/q + low)/(s² + s/q + 1) around `frequency`, by the bilinear
  /// transform. The three gains give every common equaliser shape.
  static Biquad equaliser(double frequency, double q, double low, double band, double high,
                          double sample_rate) {
    const double k = std::tan(kPi * frequency / sample_rate);
    const double scale = 1 / (1 + k / q + k * k);
    return {.b0 = (high + band * k / q + low * k * k) * scale,
            .b1 = 2 * (low * k * k - high) * scale,
            .b2 = (high - band * k / q + low * k * k) * scale,
            .a1 = 2 * (k * k - 1) * scale,
            .a2 = (1 - k / q + k * k) * scale};
  }

  static Biquad high_pass(double frequency, double q, double sample_rate) {
    return equaliser(frequency, q, 0, 0, 1, sample_rate);
  }

  static Biquad low_pass(double frequency, double q, double sample_rate) {
    return equaliser(frequency, q, 1, 0, 0, sample_rate);
  }
};

/// A biquad's state. Direct form I holds only signal values, so the coefficients may change between
/// samples.
struct BiquadState {
  double x1 = 0;
  double x2 = 0;
  double y1 = 0;
  double y2 = 0;

  /// The next output, minus b0 times the next input.
  [[nodiscard]] double carried(const Biquad& filter) const {
    return filter.b1 * x1 + filter.b2 * x2 - filter.a2 * y2 - filter.a1 * y1;
  }

  double step(const Biquad& filter, double x) {
    constexpr double kDenormalOffset = 1e-60;  // Arithmetic on denormals is very slow.
    const double y = carried(filter) + (filter.b0 * x + kDenormalOffset);
    *this = {.x1 = x, .x2 = x1, .y1 = y, .y2 = y1};
    return y;
  }
};

inline void filter_in_place(const Biquad& filter, std::span<float> samples) {
  BiquadState state;
  for (float& sample : samples) sample = static_cast<float>(state.step(filter, sample));
}

/// Filters forward and then backward, which squares the gain and shifts no phase.
inline void filter_zero_phase(const Biquad& section, std::span<float> samples) {
  for (int pass = 0; pass < 2; ++pass) {
    filter_in_place(section, samples);
    std::ranges::reverse(samples);
  }
}

}  // namespace glottis
