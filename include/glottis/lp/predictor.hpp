#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "glottis/core/eigen.hpp"
#include "glottis/core/error.hpp"
#include "glottis/core/simd.hpp"
#include "glottis/lp/normal_equations.hpp"

namespace glottis {

inline constexpr Index kMaxLpOrder = 64;

/// The coefficients 1, a1 … ap of A(z) = 1 + Σ a_k·z⁻ᵏ. They need no heap allocation.
using Predictor = Eigen::Array<double, Eigen::Dynamic, 1, 0, kMaxLpOrder + 1, 1>;

inline void check_lp_order(Index order) {
  require(order >= 1 && order <= kMaxLpOrder, "the LP order must be from 1 to {}, got {}",
          kMaxLpOrder, order);
}

/// A(z) = 1.
template <class = void>
Predictor make_flat_predictor(Index order) {
  check_lp_order(order);
  Predictor a = Predictor::Zero(order + 1);
  a[0] = 1;
  return a;
}

struct LevinsonResult {
  Predictor predictor;
  double error = 0;  ///< The prediction error's power.
};

/// Solves the Toeplitz normal equations of the autocorrelation r0 … rp.
template <class = void>
LevinsonResult levinson(std::span<const double> r) {
  const Index order = std::ssize(r) - 1;
  LevinsonResult fit{.predictor = make_flat_predictor(order)};
  solve_toeplitz(r.data(), order, fit.predictor.data(), fit.error);
  return fit;
}

/// The autocorrelation method on a windowed frame. `noise_floor` is white noise added to the fit,
/// as a fraction of the frame's power.
template <class = void>
Predictor autocorrelation_lp(std::span<const float> frame, Index order, double noise_floor) {
  check_lp_order(order);
  std::array<double, kMaxLpOrder + 1> r{};
  for (Index lag = 0; lag <= order && lag < std::ssize(frame); ++lag) {
    r[lag] = simd::dot(frame.data(), frame.data() + lag, std::ssize(frame) - lag);
  }
  r[0] *= 1 + noise_floor;
  return levinson({r.begin(), r.begin() + order + 1}).predictor;
}

/// out[n] = Σ_k a_k·x[n−k]. `x` needs as many samples before it as the predictor's order.
template <class = void>
void inverse_filter(const Predictor& a, const float* x, std::span<float> out) {
  std::array<float, kMaxLpOrder + 1> taps{};
  std::ranges::reverse_copy(a, taps.begin());
  simd::correlate(taps.data(), a.size(), x - (a.size() - 1), 1, out.data(), std::ssize(out));
}

/// |A|² at `count` frequencies, `spacing` cycles a sample apart from 0.
class InversePower {
 public:
  template <class = void>
  InversePower(Index order, Index count, double spacing)
      : basis_(2 * count, order + 1), response_(2 * count) {
    for (Index bin = 0; bin < count; ++bin) {
      const auto rotation = std::polar(1.0, 2 * kPi * spacing * static_cast<double>(bin));
      std::complex<double> phase = 1;
      for (Index k = 0; k <= order; ++k, phase *= rotation) {
        basis_(2 * bin, k) = static_cast<float>(phase.real());
        basis_(2 * bin + 1, k) = static_cast<float>(phase.imag());
      }
    }
  }

  template <class = void>
  void operator()(const Predictor& a, float* out) {
    std::array<float, kMaxLpOrder + 1> taps{};
    std::ranges::copy(a, taps.begin());
    simd::correlate(taps.data(), basis_.cols(), basis_.data(), basis_.rows(), response_.data(),
                    response_.size());
    simd::squared_magnitude(reinterpret_cast<const std::complex<float>*>(response_.data()),
                            response_.size() / 2, out);
  }

 private:
  Eigen::ArrayXXf basis_;
  Eigen::ArrayXf response_;
};

}  // namespace glottis
