#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <vector>

#include "glottis/armax/lf_parameters.hpp"
#include "glottis/armax/solver.hpp"

/// Analysis by synthesis, on a cycle's harmonics. There the LF pulse has a closed form that does
/// not alias, and each harmonic can be weighted by its own noise.
namespace glottis {

namespace detail {

/// Adds the prior to normal equations whose first four unknowns are steps from `current`, and whose
/// last row is the right-hand side. `variance` is that of the data's residuals.
inline void add_prior(Eigen::MatrixXd& gram, const LfPrior& prior, const LfParameters& current,
                      double variance) {
  const Eigen::Array4d weights = variance / prior.sd.array().square();
  const Eigen::Array4d offset = prior.mean.values - current.values;
  const Index last = gram.rows() - 1;
  gram.diagonal().head<4>().array() += weights;
  gram.row(last).head<4>().array() += weights * offset;
  gram(last, last) += (weights * offset.square()).sum();
  gram.diagonal() *= 1 + 1e-14;
}

}  // namespace detail

/// The band, in Hz, in which a pulse is compared with the flow derivative. Empirical.
inline constexpr double kPulseFitBandwidthHz = 3000;

struct PulseFit {
  LfParameters lf;
  double strength = 0;   ///< Ee.
  double explained = 0;  ///< The fraction of the flow derivative's power, from 0 to 1.
};

/// How well one LF cycle explains a flow derivative below `kPulseFitBandwidthHz`. Interharmonic
/// power counts as unexplained.
inline PulseFit match_pulse(const Harmonics& derivative, const LfParameters& lf) {
  const Index count = derivative.count_below(kPulseFitBandwidthHz);
  const Eigen::ArrayXcd pulse = lf.harmonics(derivative.f0, count);
  const double inner_product =
      std::max((derivative.values.head(count) * pulse.conjugate()).real().sum(), 0.0);
  const double gain = inner_product / pulse.abs2().sum();
  // A harmonic's window is 1.5 of the 4 bins between harmonics wide, so the other 2.5 add 5/3 of
  // it.
  const double power =
      derivative.values.head(count).abs2().sum() + derivative.noise.head(count).sum() * 5 / 3;
  return {.lf = lf,
          .strength = gain * derivative.level,
          .explained = gain * inner_product / (power + 1e-300)};
}

/// Fits an LF cycle to a flow derivative by Gauss–Newton steps from the prior.
inline PulseFit fit_pulse(const Harmonics& derivative, const LfPrior& prior) {
  const Index count = derivative.count_below(kPulseFitBandwidthHz);
  constexpr int kMaxIterations = 3;
  // The residual is correlated ripple, so it counts as this many independent errors (empirical),
  // not as one for each harmonic.
  constexpr double kIndependentErrorCount = 4;
  PulseFit best = match_pulse(derivative, prior.mean);
  Eigen::MatrixXd columns(2 * count, 6);
  for (int iteration = 0; iteration < kMaxIterations && best.strength > 0; ++iteration) {
    const auto series = best.lf.compute_harmonics_and_jacobian(derivative.f0, count);
    const double gain = best.strength / derivative.level;
    for (Index k = 0; k < 4; ++k) columns.col(k) = gain * as_parts(series.col(k + 1).eval());
    columns.col(4) = as_parts(series.col(0).eval());
    columns.col(5) = as_parts(derivative.values).head(2 * count);
    Eigen::MatrixXd gram = compute_lower_gram(columns);
    detail::add_prior(gram, prior, best.lf,
                      gram(5, 5) * (1 - best.explained) / kIndependentErrorCount + 1e-20);
    if (!factor_cholesky(gram)) break;
    const Eigen::VectorXd step = solve_transposed(gram, gram.row(5).head(5));
    const PulseFit next = match_pulse(derivative, best.lf.apply_step(step.head<4>()));
    if (next.explained <= best.explained) break;
    best = next;
  }
  return best;
}

/// An initial estimate that depends on neither the network nor the GCI time: the shape and timing
/// whose phase best matches the speech's, once the minimum phase is removed from both (after
/// Degottex et al. 2011).
inline LfPrior initialise_from_phase(const Harmonics& speech) {
  // The search grid is empirical. Te is a fraction of the period.
  constexpr Index kMaxHarmonicCount = 8;
  constexpr int kShapeCount = 12;
  constexpr double kFirstTe = 0.3;
  constexpr double kTeStep = 0.055;
  constexpr int kShiftsPerPeriod = 64;
  const Index count = std::min(speech.count(), kMaxHarmonicCount);
  MinimumPhase minimum_phase;
  const auto compute_excess_phase = [&](const Eigen::ArrayXcd& series) -> Eigen::ArrayXcd {
    const Eigen::ArrayXf phases = minimum_phase
                                      .compute_log_spectrum(MinimumPhase::interpolate_over_bins(
                                          0.5 * (series.abs2() + 1e-14).log(), speech.f0))
                                      .imag();
    return Eigen::ArrayXcd::NullaryExpr(count, [&](Index h) {
      return std::polar(
          1.0, std::arg(series[h]) -
                   interpolate_at(
                       phases, MinimumPhase::compute_bin(speech.f0 * static_cast<double>(h + 1))));
    });
  };
  const Eigen::ArrayXcd target = compute_excess_phase(speech.values);
  LfPrior best{.sd = {0.1, 0.05, 0.6, 0.2}};
  double best_match = -HUGE_VAL;
  for (int shape = 0; shape < kShapeCount; ++shape) {
    const double te = kFirstTe + kTeStep * shape;
    LfParameters lf =
        LfParameters::from_shape({.tp = 0.72 * te, .te = te, .ta = 0.05}, 0).bounded();
    const Eigen::ArrayXcd ratio =
        target * compute_excess_phase(lf.harmonics(speech.f0, speech.count())).conjugate();
    for (int step = -kShiftsPerPeriod / 2; step < kShiftsPerPeriod / 2; ++step) {
      const double match =
          (ratio * compute_delay_phasors(-2 * kPi * step / kShiftsPerPeriod, count)).real().sum();
      lf.values[3] = 1000 * step / (kShiftsPerPeriod * speech.f0);
      if (match > best_match) std::tie(best_match, best.mean) = std::pair{match, lf.bounded()};
    }
  }
  return best;
}

struct JointFit {
  /// The relative error below which a fit is exact. Empirical.
  static constexpr double kMaxExactError = 0.02;

  LfParameters lf;
  ArmaxModel tract;  ///< Its `error` is the weighted RMS relative error of a harmonic.
  double cost = 0;   ///< Ranks the fits of one cycle, whatever their orders.

  /// Whether the error is so small that the signal alone determines the source and the tract.
  [[nodiscard]] bool is_exact() const { return tract.error < kMaxExactError; }
};

/// Fits the LF source and a pole-zero tract together, and chooses the orders.
///
/// Each step solves the ARMAX equation A·S = B·U, with U linear in its four parameters. Weighting
/// by the last step's 1/|A| turns its error into the error in the speech (Steiglitz and McBride
/// 1965).
class JointFitter {
 public:
  static constexpr int kStarts = 21;

  JointFitter(const Harmonics& speech, LfPrior prior)
      : speech_(speech),
        prior_(std::move(prior)),
        delays_(speech.compute_unit_delays()),
        final_sds_(compute_sds(kFinalTolerance)) {}

  /// Fits from one of `kStarts` initial points around the prior, since the cost has local minima.
  /// Returns nullopt on failure.
  std::optional<JointFit> fit_from_start(int start_index) {
    // In standard deviations of the prior, for each of the four `LfParameters`.
    constexpr std::array<std::array<double, 4>, 7> kOffsets{{{0, 0, 0, 0},
                                                             {-2, 0, 1, 0},
                                                             {2, 0, 1, 0},
                                                             {0, 0, 0, 3},
                                                             {0, 0, 0, -3},
                                                             {-5, -1, 0, 0},
                                                             {-3, 1, 2, -2}}};
    const Eigen::Array4d offset =
        Eigen::Array4d::Map(kOffsets[start_index % 7].data()) *
        prior_.sd.array().max(Eigen::Array4d(0.05, 0.03, 0.5, start_index < 7 ? 0.04 : 0.12));
    JointFit fit{.lf = LfParameters{prior_.mean.values + offset.matrix()}.bounded()};
    // This is |A| if the tract has no zeros, so it serves as the first weight.
    denominator_ =
        (fit.lf.harmonics(speech_.f0, speech_.count()).abs2() / (speech_.values.abs2() + 1e-20))
            .sqrt();
    numerator_ = Eigen::ArrayXcd::Ones(speech_.count());
    variance_ = kFixedSourceVariance;
    // A loose tolerance at fixed orders finds the basin of a minimum; a tight one with free orders
    // converges to it. Surplus poles can model the return phase, so some starts use few poles.
    constexpr std::array<ArmaxOrders, 3> kCoarseOrders{
        {{.poles = 12, .zeros = 4}, {.poles = 10, .zeros = 0}, {.poles = 8, .zeros = 4}}};
    for (int iteration = 0; iteration < kCoarseSteps; ++iteration) {
      if (!take_step(fit,
                     compute_sds(std::max(kFinalTolerance, kInitialTolerance / (1 << iteration))),
                     kCoarseOrders[start_index % 3]))
        return std::nullopt;
      if (iteration >= kFirstAbortStep && fit.tract.error > kMaxCoarseError) return fit;
    }
    return refine_fit(fit, kFineSteps);
  }

  /// Fits from a neighbouring cycle's result, which is much faster.
  JointFit fit_from_neighbour(JointFit fit) {
    fit.lf.values[3] = align_te_offset(fit);
    evaluate_fit(fit, final_sds_);
    return refine_fit(fit, kNeighbourSteps);
  }

 private:
  // These tuning values are empirical; Li et al. do not specify this fit.
  //
  // The tolerated error of a harmonic, as a fraction of its amplitude. It halves at each coarse
  // step.
  static constexpr double kInitialTolerance = 0.2;
  static constexpr double kFinalTolerance = 0.004;
  // Iteration limits: at fixed orders, then at free orders, and from a neighbour's fit.
  static constexpr int kCoarseSteps = 8;
  static constexpr int kFineSteps = 8;
  static constexpr int kNeighbourSteps = 3;
  // From step `kFirstAbortStep` on, a start whose relative error exceeds `kMaxCoarseError` stops.
  static constexpr int kFirstAbortStep = 3;
  static constexpr double kMaxCoarseError = 0.25;
  // Only a fit with a smaller relative error is refined at free orders.
  static constexpr double kMaxRefinableError = 0.15;
  // Refinement stops when no `LfParameters` value changes by more, each in its own unit.
  static constexpr double kParameterTolerance = 0.002;
  // A residual variance so large that the prior holds the source fixed for one step.
  static constexpr double kFixedSourceVariance = 1e12;
  // Bounds on the rounding noise's power, relative to the frame's squared peak. The minimum is the
  // limit of normal equations in double precision.
  static constexpr double kMinRoundingPower = 3e-13;
  static constexpr double kMaxRoundingPower = 1e-10;
  // Added to the normalised residual variance, so that the cost does not reward fitting rounding
  // noise.
  static constexpr double kVarianceFloor = 1e-3;
  // The band, in Hz, in which a neighbour's timing is aligned.
  static constexpr double kAlignmentBandwidthHz = 2000;
  // With at most this many equations, the coarse orders are too high and the orders are free.
  static constexpr Index kMaxFreeOrderEquations = 32;
  static constexpr Index kMaxUnknownsPercent = 70;  // Of the number of equations.
  static constexpr Index kMinPoles = 6;
  static constexpr Index kMaxPoles = 16;
  static constexpr Index kMaxZeros = 6;

  // Column indices in the normal equations, after the four LF parameters.
  static constexpr Index kFirstZero = 4;
  static constexpr Index kFirstPole = kFirstZero + kMaxZeros + 1;
  static constexpr Index kTarget = kFirstPole + kMaxPoles;

  // The standard deviation of each harmonic about the model: its noise, a fraction of its
  // amplitude, and the aliases that a source has if it was sampled without oversampling.
  [[nodiscard]] Eigen::ArrayXd compute_sds(double tolerance) const {
    const Eigen::ArrayXd frequencies = speech_.frequencies();
    const Eigen::ArrayXd relative_error =
        tolerance + (frequencies / (kRate16k - frequencies)).square();
    // When the period is a whole number of samples, rounding noise is periodic too, and shows only
    // as the level of the highest harmonics.
    const double rounding =
        std::clamp(speech_.values.tail(divide_ceil(speech_.count(), 6)).abs2().mean(),
                   kMinRoundingPower, kMaxRoundingPower);
    return (speech_.noise.max(rounding) + relative_error.square() * speech_.values.abs2()).sqrt();
  }

  // Schwarz's criterion with a doubled penalty, as the errors are not independent.
  [[nodiscard]] double compute_cost(double variance, Index unknowns) const {
    const auto equations = static_cast<double>(2 * speech_.count());
    return equations * std::log(variance + kVarianceFloor) +
           2 * static_cast<double>(unknowns) * std::log(equations);
  }

  JointFit refine_fit(JointFit fit, int steps) {
    JointFit best = fit;
    for (bool is_changing = true; is_changing && steps > 0 && best.tract.error < kMaxRefinableError;
         --steps) {
      const Eigen::Vector4d before = fit.lf.values;
      if (!take_step(fit, final_sds_, std::nullopt)) break;
      if (fit.cost < best.cost) best = fit;
      is_changing = (fit.lf.values - before).cwiseAbs().maxCoeff() > kParameterTolerance;
    }
    return best;
  }

  // The GCI timing error differs between cycles, so a neighbour's timing needs a shift.
  [[nodiscard]] double align_te_offset(const JointFit& fit) const {
    const Index count = speech_.count_below(kAlignmentBandwidthHz);
    const Eigen::ArrayXcd delays = delays_.head(count);
    const Eigen::ArrayXcd ratio =
        speech_.values.head(count) * evaluate_response(fit.tract.a, delays) *
        (evaluate_response(fit.tract.b, delays) * fit.lf.harmonics(speech_.f0, count)).conjugate();
    const Eigen::ArrayXd omega = speech_.frequencies().head(count) * (2 * kPi / 1000);
    // The phases wrap, so a grid search precedes the linear fit.
    const Eigen::ArrayXcd directions = ratio / (ratio.abs2().sqrt() + 1e-300);
    const Index steps = 4 * count;
    std::pair<double, double> best{-HUGE_VAL, 0};
    for (Index step = -steps / 2; step < steps / 2; ++step) {
      const double angle = 2 * kPi * static_cast<double>(step) / static_cast<double>(steps);
      best =
          std::max(best, {(directions * compute_delay_phasors(angle, count)).real().sum(), angle});
    }
    const double delay_ms =
        best.second / omega[0] +
        ((directions * compute_delay_phasors(best.second, count)).arg() * omega).sum() /
            omega.square().sum();
    return std::clamp(fit.lf.values[3] - delay_ms, -LfParameters::kMaxTeOffsetMs,
                      LfParameters::kMaxTeOffsetMs);
  }

  void evaluate_fit(JointFit& fit, const Eigen::ArrayXd& sds) {
    const Eigen::ArrayXcd denominator = evaluate_response(fit.tract.a, delays_);
    numerator_ = evaluate_response(fit.tract.b, delays_);
    denominator_ = denominator.abs2().sqrt() + 1e-30;
    const Eigen::ArrayXd squared_errors =
        ((speech_.values * denominator -
          fit.lf.harmonics(speech_.f0, speech_.count()) * numerator_) /
         denominator_)
            .abs2();
    const auto equations = static_cast<double>(2 * speech_.count());
    const double degrees_of_freedom =
        std::max(equations - static_cast<double>(fit.tract.rank), 1.0);
    variance_ = (squared_errors / sds.square()).sum() / degrees_of_freedom;
    const Eigen::ArrayXd weights = final_sds_.square().inverse();
    fit.cost = compute_cost((squared_errors * weights).sum() / degrees_of_freedom, fit.tract.rank);
    fit.tract.error =
        std::sqrt((weights * squared_errors).sum() / (weights * speech_.values.abs2()).sum() *
                  equations / degrees_of_freedom);
    if (!(fit.tract.error < 1)) fit.tract.error = 1;
  }

  [[nodiscard]] Eigen::MatrixXd build_normal_equations(const LfParameters& lf,
                                                       const Eigen::ArrayXd& weights) const {
    const auto series = lf.compute_harmonics_and_jacobian(speech_.f0, speech_.count());
    Eigen::MatrixXd columns(2 * speech_.count(), kTarget + 1);
    for (Index k = 0; k < 4; ++k) {
      columns.col(k) = as_parts((weights * numerator_ * series.col(k + 1)).eval());
    }
    Eigen::ArrayXcd delayed = weights * series.col(0);
    for (Index j = 0; j <= kMaxZeros; ++j, delayed *= delays_)
      columns.col(kFirstZero + j) = as_parts(delayed);
    delayed = weights * speech_.values;
    columns.col(kTarget) = as_parts(delayed);
    for (Index i = 0; i < kMaxPoles; ++i)
      columns.col(kFirstPole + i) = -as_parts(delayed *= delays_);
    return compute_lower_gram(columns);
  }

  // One Cholesky factor gives the residual at every number of poles, since they come last.
  bool take_step(JointFit& fit, const Eigen::ArrayXd& sds,
                 std::optional<ArmaxOrders> fixed_orders) {
    Eigen::MatrixXd gram = build_normal_equations(fit.lf, (denominator_ * sds).inverse());
    detail::add_prior(
        gram, variance_ < kFixedSourceVariance ? prior_ : LfPrior{.mean = fit.lf, .sd = prior_.sd},
        fit.lf, variance_);
    const Index equations = 2 * speech_.count();
    if (equations <= kMaxFreeOrderEquations) fixed_orders.reset();
    const ArmaxOrders min_orders =
        fixed_orders.value_or(ArmaxOrders{.poles = kMinPoles, .zeros = 0});
    const ArmaxOrders max_orders =
        fixed_orders.value_or(ArmaxOrders{.poles = kMaxPoles, .zeros = kMaxZeros});
    double min_cost = HUGE_VAL;
    const LfParameters initial_lf = fit.lf;
    for (Index zeros = min_orders.zeros; zeros <= max_orders.zeros; zeros += 2) {
      std::vector<Index> indices(kTarget + 1);
      std::ranges::iota(indices, 0);
      indices.erase(indices.begin() + kFirstZero + zeros + 1, indices.begin() + kFirstPole);
      Eigen::MatrixXd factor = gram(indices, indices);
      if (!factor_cholesky(factor)) continue;
      const Eigen::VectorXd projections = factor.bottomRows<1>();
      for (Index poles = min_orders.poles; poles <= max_orders.poles; poles += 2) {
        const Index unknowns = kFirstZero + zeros + 1 + poles;
        if (100 * unknowns > kMaxUnknownsPercent * equations) break;
        const double residual = projections.tail(projections.size() - unknowns).squaredNorm();
        const double cost =
            compute_cost(residual / static_cast<double>(equations - unknowns), unknowns);
        if (!(cost < min_cost)) continue;
        min_cost = cost;
        const Eigen::VectorXd x = solve_transposed(factor, projections.head(unknowns));
        if (!x.allFinite()) return false;
        fit = {.lf = initial_lf.apply_step(x.head<4>()),
               .tract = {.a = Eigen::ArrayXd::Ones(poles + 1),
                         .b = x.segment(kFirstZero, zeros + 1),
                         .rank = unknowns,
                         .error = 1}};
        fit.tract.a.tail(poles) = x.tail(poles);
      }
    }
    if (min_cost < HUGE_VAL) evaluate_fit(fit, sds);
    return min_cost < HUGE_VAL;
  }

  const Harmonics& speech_;
  LfPrior prior_;
  Eigen::ArrayXcd delays_;
  Eigen::ArrayXd final_sds_;
  Eigen::ArrayXd denominator_;  // |A| and B at the last step.
  Eigen::ArrayXcd numerator_;
  double variance_ = 1;
};

}  // namespace glottis
