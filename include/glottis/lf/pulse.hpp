#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <span>
#include <utility>

#include "glottis/core/error.hpp"
#include "glottis/core/numbers.hpp"

namespace glottis {

/// The timing of one glottal cycle in the LF model (Fant, Liljencrants and Lin 1985), as fractions
/// of the period.
struct LfShape {
  double tp = 0.484363;  ///< Peak flow.
  double te = 0.650015;  ///< Closure: the flow falls fastest here.
  double ta = 0.038;     ///< The time constant of the return phase.

  /// The usual shape for Rd from 0.3 (pressed) to 2.7 (breathy), after Fant (1995).
  static LfShape from_rd(double rd) {
    require(rd >= 0.3 && rd <= 2.7, "Rd must be from 0.3 to 2.7, got {}", rd);
    const double ra = (4.8 * rd - 1) / 100;
    const double rk = (22.4 + 11.8 * rd) / 100;
    const double rg = rk / (4 * (0.11 * rd / (0.5 + 1.2 * rk) - ra));
    return {.tp = 1 / (2 * rg), .te = (1 + rk) / (2 * rg), .ta = ra};
  }

  [[nodiscard]] double rd() const {
    const double rk = te / tp - 1;
    return (0.5 + 1.2 * rk) * (rk * tp / 2 + ta) / 0.11;
  }

  [[nodiscard]] bool is_valid() const { return tp < te && te < 2 * tp && ta > 0 && ta < 1 - te; }
};

/// One cycle of the LF model, with period 1 and a steepest fall of 1.
class LfPulse {
 public:
  explicit LfPulse(LfShape shape) : shape_(shape), omega_(kPi / shape.tp) {
    require(shape.is_valid(),
            "an LF shape needs Tp < Te < 2·Tp and 0 < Ta < 1 − Te, got Tp = {}, Te = {}, Ta = {}",
            shape.tp, shape.te, shape.ta);
    solve_return_rate();
    solve_growth();
  }

  /// The flow's derivative at 0 ≤ t < 1.
  [[nodiscard]] double derivative(double t) const {
    float value = 0;
    sample(t, 1, {&value, 1});
    return value;
  }

  /// The flow at 0 ≤ t ≤ 1. It starts and ends at 0.
  [[nodiscard]] double flow(double t) const {
    return t < shape_.te ? integrate_open_phase(t, growth_) : -integrate_return_phase(t);
  }

  /// out[n] is the derivative at `start` + n·`step`. Sampled pulses alias, so oversample them.
  void sample(double start, double step, std::span<float> out) const {
    const std::complex<double> exponent(growth_, omega_);
    const std::complex<double> rotation = std::exp(exponent * step);
    std::complex<double> phasor =
        -std::exp(exponent * start - growth_ * shape_.te) / std::sin(omega_ * shape_.te);
    auto next = out.begin();
    double t = start;
    while (next != out.end() && t < shape_.te) {
      *next++ = static_cast<float>(phasor.imag());
      t += step;
      phasor *= rotation;
    }
    const double decay_per_step = std::exp(-return_rate_ * step);
    const double scale = 1 / (return_rate_ * shape_.ta);
    double decay = std::exp(-return_rate_ * std::max(t - shape_.te, 0.0));
    for (; next != out.end(); ++next, decay = std::max(decay * decay_per_step, 1e-30)) {
      *next = static_cast<float>((final_decay_ - decay) * scale);
    }
  }

  /// The derivative's Fourier coefficients 1, 2, …, with time counted from Te.
  void harmonics(std::span<std::complex<double>> out) const {
    const auto invert = [](std::complex<double> z) { return std::conj(z) / std::norm(z); };
    const double sine = std::sin(omega_ * shape_.te);
    const double cotangent = omega_ * std::cos(omega_ * shape_.te) / sine;
    const double onset = omega_ * std::exp(-growth_ * shape_.te) / sine;
    const std::complex<double> rotation = std::polar(1.0, 2 * kPi * shape_.te);
    std::complex<double> phase = 1;
    std::complex<double> s = 0;
    for (std::complex<double>& value : out) {
      phase *= rotation;
      s += std::complex(0.0, 2 * kPi);
      const std::complex<double> open_phase =
          (growth_ - s - cotangent + onset * phase) * invert(square(growth_ - s) + square(omega_));
      const std::complex<double> return_phase =
          (1.0 - final_decay_ * phase) * invert(return_rate_ + s) -
          final_decay_ * (1.0 - phase) * invert(s);
      value = -open_phase - return_phase / (return_rate_ * shape_.ta);
    }
  }

  [[nodiscard]] const LfShape& shape() const { return shape_; }
  /// λ, the growth rate of the open phase.
  [[nodiscard]] double growth() const { return growth_; }
  /// μ, the decay rate of the return phase.
  [[nodiscard]] double return_rate() const { return return_rate_; }

 private:
  // μ·Ta = 1 − exp(−μ·D). From μ = 1/Ta, Newton's method descends to the root and never reaches the
  // trivial one at 0.
  void solve_return_rate() {
    const double return_duration = 1 - shape_.te;
    return_rate_ = 1 / shape_.ta;
    for (int iteration = 0; iteration < 100; ++iteration) {
      const double decay = std::exp(-return_rate_ * return_duration);
      const double step =
          (return_rate_ * shape_.ta - 1 + decay) / (shape_.ta - return_duration * decay);
      return_rate_ -= step;
      if (std::abs(step) < 1e-12 * return_rate_) break;
    }
    final_decay_ = std::exp(-return_rate_ * return_duration);
  }

  // The growth that makes the net flow zero. The net flow falls as the growth rises.
  void solve_growth() {
    const double return_flow = integrate_return_phase(shape_.te);
    const auto compute_net_flow = [&](double growth) {
      return integrate_open_phase(shape_.te, growth) + return_flow;
    };
    double low = -1;
    double high = 4;
    double flow_at_low = compute_net_flow(low);
    double flow_at_high = compute_net_flow(high);
    while (flow_at_low < 0 && low > -500) flow_at_low = compute_net_flow(low *= 2);
    while (flow_at_high > 0 && high < 1e6) flow_at_high = compute_net_flow(high *= 2);
    // False position, halving the value at the retained end (the Illinois method).
    for (int iteration = 0, side = 0; iteration < 200; ++iteration) {
      growth_ = (low * flow_at_high - high * flow_at_low) / (flow_at_high - flow_at_low);
      const double net = compute_net_flow(growth_);
      if (std::abs(net) < 1e-14) break;
      const int new_side = net > 0 ? -1 : 1;
      (net > 0 ? low : high) = growth_;
      (net > 0 ? flow_at_low : flow_at_high) = net;
      if (std::exchange(side, new_side) == new_side) (net > 0 ? flow_at_high : flow_at_low) /= 2;
    }
  }

  // The derivative's integral from 0 to t ≤ Te.
  [[nodiscard]] double integrate_open_phase(double t, double growth) const {
    const double oscillation = growth * std::sin(omega_ * t) - omega_ * std::cos(omega_ * t);
    return -(std::exp(growth * (t - shape_.te)) * oscillation +
             omega_ * std::exp(-growth * shape_.te)) /
           ((square(growth) + square(omega_)) * std::sin(omega_ * shape_.te));
  }

  // The derivative's integral from t ≥ Te to 1.
  [[nodiscard]] double integrate_return_phase(double t) const {
    const double decay = std::exp(-return_rate_ * (t - shape_.te));
    return ((1 - t) * final_decay_ - (decay - final_decay_) / return_rate_) /
           (return_rate_ * shape_.ta);
  }

  LfShape shape_;
  double omega_;
  double growth_ = 0;
  double return_rate_ = 0;
  double final_decay_ = 0;
};

}  // namespace glottis
