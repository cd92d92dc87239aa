#pragma once

#include <algorithm>
#include <vector>

#include <cstdint>
#include "glottis/core/eigen.hpp"
#include "glottis/core/error.hpp"
#include "glottis/core/optimise.hpp"
#include "glottis/core/roots.hpp"
#include "glottis/core/signal.hpp"

namespace glottis {

struct ArmaxOrders {
  Index poles = 14;
  Index zeros = 8;  ///< 0 makes it an ARX model.
};

struct TractResonances {
  std::vector<Resonance> formants;
  std::vector<Resonance> antiformants;
};

/// s[n] = −Σ a_i·s[n−i] + Σ b_j·u[n−j] + e[n], with a_0 = 1 (Li et al., Eq. 9).
struct ArmaxModel {
  /// The fit compensates for a small error in the input with a pole and a zero within a bandwidth
  /// of each other, which are not part of the tract.
  enum class Input : std::uint8_t { kExact, kEstimated };

  Eigen::ArrayXd a;
  Eigen::ArrayXd b;
  Index rank = 0;    ///< Below the number of coefficients if the regression is rank-deficient.
  double error = 0;  ///< The power of e divided by that of s.

  /// Surplus orders yield poles and zeros that cancel, or that are too wide to make a peak or a
  /// dip. Those are omitted, so that the rest can be numbered.
  template <class = void>
  [[nodiscard]] TractResonances resonances(double sample_rate, Input input = Input::kExact) const {
    TractResonances result{.formants = compute_resonances(as_span(a), sample_rate),
                           .antiformants = compute_resonances(as_span(b), sample_rate)};
    std::erase_if(result.antiformants, [&](Resonance zero) {
      const auto compute_separation = [&](Resonance pole) {
        const double distance = std::abs(pole.frequency - zero.frequency);
        if (input == Input::kEstimated && zero.bandwidth < 3.5 * pole.bandwidth + 50)
          return distance / std::min(std::max(pole.bandwidth, zero.bandwidth), 200.0);
        // Under 1, the two together change the spectrum by under 3 dB.
        return std::hypot(distance, (pole.bandwidth - zero.bandwidth) / 2) /
               (0.2 * std::min(pole.bandwidth, zero.bandwidth) + 5);
      };
      const auto nearest_pole = std::ranges::min_element(result.formants, {}, compute_separation);
      if (nearest_pole == result.formants.end() || !(compute_separation(*nearest_pole) < 1))
        return false;
      result.formants.erase(nearest_pole);
      return true;
    });
    for (auto* list : {&result.formants, &result.antiformants}) {
      std::erase_if(*list, [](Resonance resonance) {
        return resonance.bandwidth >
                   std::min(300 + 0.08 * resonance.frequency, 2 * resonance.frequency) ||
               resonance.frequency < 120;
      });
    }
    return result;
  }
};

/// Fits the model by least squares to an output `s` and any input `u`, of one length. Their first
/// max(poles, zeros) samples serve only as history. Eq. 17 of Li et al. would regress s[n] on
/// itself; that column is omitted.
template <class = void>
ArmaxModel fit_armax(const Eigen::ArrayXd& s, const Eigen::ArrayXd& u, ArmaxOrders orders = {}) {
  const auto [p, q] = orders;
  require(p >= 0 && p <= 64 && q >= 0 && q <= 64,
          "ARMAX orders must be from 0 to 64, got {} poles and {} zeros", p, q);
  const Index rows = s.size() - std::max(p, q);
  require(s.size() == u.size() && rows > 0,
          "the input and output must have one length, above the order {}, got {} and {} samples",
          std::max(p, q), u.size(), s.size());
  require(s.allFinite(), "the output s has a sample that is not finite");
  require(u.allFinite(), "the input u has a sample that is not finite");
  Eigen::MatrixXd regressors(rows, p + q + 1);
  for (Index i = 1; i <= p; ++i) regressors.col(i - 1) = -s.segment(s.size() - rows - i, rows);
  for (Index j = 0; j <= q; ++j) regressors.col(p + j) = u.segment(u.size() - rows - j, rows);
  const Eigen::VectorXd target = s.tail(rows);
  const LeastSquares fit = solve_least_squares(regressors, target);
  ArmaxModel model{.a = Eigen::ArrayXd::Ones(p + 1),
                   .b = fit.solution.tail(q + 1),
                   .rank = fit.rank,
                   .error = (regressors * fit.solution - target).squaredNorm() /
                            (target.squaredNorm() + 1e-300)};
  model.a.tail(p) = fit.solution.head(p);
  return model;
}

}  // namespace glottis
