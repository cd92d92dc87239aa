#pragma once

#include <span>
#include <vector>

#include <cstdint>
#include "glottis/lp/predictor.hpp"

namespace glottis {

enum class Prediction : std::uint8_t { kForward, kForwardBackward };

/// Weighted linear prediction, which minimises Σ w[n]·(x[n] + Σ a_k·x[n−k])², and with
/// `kForwardBackward` also Σ w[n]·(x[n] + Σ a_k·x[n+k])² (Gowda et al. 2021, Eqs. 6 to 10). Every
/// least-squares estimator in the library is this one with its own weights and range of n.
class WeightedLp {
 public:
  /// `noise_floor` is white noise added to the fit, as a fraction of the frame's weighted power. It
  /// keeps a signal with fewer poles than `order` solvable.
  template <class = void>
  WeightedLp(Index order, double noise_floor)
      : identity_(make_flat_predictor(order)),
        noise_floor_(noise_floor),
        products_(order + 1, order + 1),
        backward_products_(order + 1, order + 1) {}

  /// Predicts x[0] … x[weights.size() − 1]. `x` needs `order` samples before those, and for
  /// backward prediction as many after. Silence gives A(z) = 1.
  template <class = void>
  Predictor operator()(const double* x, std::span<const double> weights,
                       Prediction direction = Prediction::kForward) {
    const Index order = identity_.size() - 1;
    simd::weighted_covariance(x, weights.data(), std::ssize(weights), order, products_.data());
    if (direction == Prediction::kForwardBackward) {
      // x[n+i] is x[(n+p) − (p−i)]: the forward sums, p samples later and in reverse.
      simd::weighted_covariance(x + order, weights.data(), std::ssize(weights), order,
                                backward_products_.data());
      products_ += backward_products_.reverse();
    }
    Predictor a = identity_;
    solve_covariance(products_.data(), order, noise_floor_, a.data());
    return a;
  }

 private:
  Predictor identity_;
  double noise_floor_;
  Eigen::MatrixXd products_;
  Eigen::MatrixXd backward_products_;
};

}  // namespace glottis
