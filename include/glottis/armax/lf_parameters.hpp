#pragma once

#include <algorithm>

#include "glottis/core/eigen.hpp"
#include "glottis/core/optimise.hpp"
#include "glottis/flow/harmonics.hpp"
#include "glottis/lf/pulse.hpp"

namespace glottis {

/// An LF cycle as four numbers that an optimiser can vary independently.
struct LfParameters {
  static constexpr double kMaxTeOffsetMs = 4;

  /// Te; Tp/Te; ln Ta; and the time from the cycle's closure to Te, in ms.
  Eigen::Vector4d values;

  static LfParameters from_shape(const LfShape& shape, double te_offset_ms) {
    return {{shape.te, shape.tp / shape.te, std::log(shape.ta), te_offset_ms}};
  }

  [[nodiscard]] LfParameters bounded() const {
    const double te = std::clamp(values[0], 0.12, 0.95);
    return {{te, std::clamp(values[1], 0.53, 0.93),
             std::clamp(values[2], std::log(0.002), std::log(0.9 * (1 - te))),
             std::clamp(values[3], -kMaxTeOffsetMs, kMaxTeOffsetMs)}};
  }

  [[nodiscard]] LfShape shape() const {
    return {.tp = values[0] * values[1], .te = values[0], .ta = std::exp(values[2])};
  }

  /// The flow derivative's Fourier series with Ee = 1, timed from the cycle's closure.
  template <class = void>
  [[nodiscard]] Eigen::ArrayXcd harmonics(double f0, Index count) const {
    Eigen::ArrayXcd series(count);
    LfPulse(shape()).harmonics(as_span(series));
    return series * compute_delay_phasors(2 * kPi * f0 * values[3] / 1000, count);
  }

  /// The series in the first column, and its derivative with respect to each parameter in the other
  /// four.
  template <class = void>
  [[nodiscard]] Eigen::Array<std::complex<double>, Eigen::Dynamic, 5>
  compute_harmonics_and_jacobian(double f0, Index count) const {
    constexpr double kStep = 1e-4;
    Eigen::Array<std::complex<double>, Eigen::Dynamic, 5> columns(count, 5);
    columns.col(0) = harmonics(f0, count);
    for (Index k = 0; k < 3; ++k) {
      const LfParameters perturbed{values + kStep * Eigen::Vector4d::Unit(k)};
      columns.col(k + 1) = (perturbed.harmonics(f0, count) - columns.col(0)) / kStep;
    }
    columns.col(4) = columns.col(0) *
                     Eigen::ArrayXd::LinSpaced(count, 1, static_cast<double>(count)) *
                     std::complex(0.0, -2 * kPi * f0 / 1000);
    return columns;
  }

  /// Adds `step`, scaled down to the trust region of the linearised model.
  template <class = void>
  [[nodiscard]] LfParameters apply_step(const Eigen::Vector4d& step) const {
    const double step_ratio =
        (step.array().abs() / Eigen::Array4d(0.07, 0.06, 0.5, 0.15)).maxCoeff();
    return LfParameters{values + step / std::max(step_ratio, 1.0)}.bounded();
  }
};

/// The shape near `start` that minimises `cost`.
template <class Cost>
LfShape search_shapes(const LfShape& start, int evaluation_budget, Cost cost) {
  const auto to_shape = [](const Eigen::Vector3d& x) {
    return LfParameters{{x[0], x[1], x[2], 0}}.bounded().shape();
  };
  const Minimum<3> best = nelder_mead<3>(
      [&](const Eigen::Vector3d& x) { return cost(to_shape(x)); },
      LfParameters::from_shape(start, 0).values.head<3>(), {-0.08, 0.04, 0.4}, evaluation_budget);
  return to_shape(best.point);
}

/// A Gaussian prior on a cycle's `LfParameters`, with independent components.
struct LfPrior {
  LfParameters mean;
  Eigen::Vector4d sd;
};

}  // namespace glottis
