#pragma once

#include <algorithm>
#include <vector>

#include "glottis/core/roots.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/lp/methods.hpp"
#include "glottis/lp/weighted.hpp"

namespace glottis {

inline std::vector<Resonance> compute_resonances(const Predictor& a, double sample_rate) {
  return compute_resonances(std::span(a.data(), a.size()), sample_rate);
}

/// Fits frames of `size` samples by one of the six methods.
class LpEstimator {
 public:
  template <class = void>
  LpEstimator(LpMethod method, Index order, Index size, double noise_floor = 1e-10)
      : method_(method),
        order_(order),
        size_(size),
        solver_(order, noise_floor),
        window_(hamming(size).cast<double>()),
        samples_(size + 2 * order),
        weights_(size + order) {}

  /// `x` needs `order` samples on each side of the frame. `closed_phase_weights` holds
  /// `qcp_weights` for the frame and `order` samples more; the plain methods do not read it.
  template <class = void>
  Predictor operator()(const float* x, const float* closed_phase_weights) {
    samples_ = Eigen::ArrayXf::Map(x - order_, samples_.size()).cast<double>();
    if (needs_closures(method_)) {
      weights_ = Eigen::ArrayXf::Map(closed_phase_weights, weights_.size()).cast<double>();
    } else {
      weights_.setOnes();
    }
    if (method_ == LpMethod::kLpAcor || method_ == LpMethod::kQcpAcor) {
      // The error is summed over the whole support of the zero-padded, windowed frame's residual.
      samples_.head(order_).setZero();
      samples_.segment(order_, size_) *= window_;
      samples_.tail(order_).setZero();
      return solver_(&samples_[order_], as_span(weights_));
    }
    return fit_covariance(is_forward_backward() ? Prediction::kForwardBackward
                                                : Prediction::kForward);
  }

  /// The fit's poles. Backward prediction models decay as growth and roughly halves bandwidths, so
  /// those come from the nearest pole of the forward fit.
  template <class = void>
  std::vector<Resonance> resonances(const float* x, const float* closed_phase_weights,
                                    double sample_rate) {
    std::vector<Resonance> poles =
        compute_resonances((*this)(x, closed_phase_weights), sample_rate);
    if (!is_forward_backward()) return poles;
    const std::vector<Resonance> forward = forward_resonances(sample_rate);
    for (Resonance& pole : poles) {
      if (!forward.empty()) pole.bandwidth = find_nearest(forward, pole.frequency).bandwidth;
    }
    return poles;
  }

  /// The poles of a forward covariance fit to the most recently fitted frame.
  template <class = void>
  std::vector<Resonance> forward_resonances(double sample_rate) {
    return compute_resonances(fit_covariance(Prediction::kForward), sample_rate);
  }

  static const Resonance& find_nearest(const std::vector<Resonance>& poles, double frequency) {
    return *std::ranges::min_element(
        poles, {}, [=](Resonance pole) { return std::abs(pole.frequency - frequency); });
  }

 private:
  [[nodiscard]] bool is_forward_backward() const {
    return method_ == LpMethod::kLpFbcov || method_ == LpMethod::kQcpFbcov;
  }

  template <class = void>
  Predictor fit_covariance(Prediction direction) {
    return solver_(&samples_[order_], as_span(weights_).first(size_), direction);
  }

  LpMethod method_;
  Index order_;
  Index size_;
  WeightedLp solver_;
  Eigen::ArrayXd window_;
  Eigen::ArrayXd samples_;
  Eigen::ArrayXd weights_;
};

}  // namespace glottis
