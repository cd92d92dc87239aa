#include <algorithm>
#include <cmath>
#include <optional>

#include "glottis/bayes/model.hpp"
#include "glottis/core/error.hpp"
#include "glottis/core/optimise.hpp"
#include "glottis/core/simd.hpp"

namespace glottis {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kMinBandwidthHz = 3;
constexpr double kMaxBandwidthHz = 1500;
constexpr double kMinSeparationHz = 30;  // To each other, and to the ends of the band.

// A basis G as orthonormal columns Q and a triangle, G = Q·Lᵀ, by Gram–Schmidt done twice.
struct Basis {
  explicit Basis(MatrixXd functions)
      : q(std::move(functions)), l(MatrixXd::Zero(q.cols(), q.cols())) {
    VectorXd projections(q.cols());
    for (Index k = 0; k < q.cols(); ++k) {
      for (int pass = 0; pass < 2; ++pass) {
        simd::remove_projections(q.data(), q.rows(), k, q.col(k).data(), projections.data());
        l.row(k).head(k) += projections.head(k);
      }
      l(k, k) = q.col(k).norm() + 1e-300;
      q.col(k) *= 1 / l(k, k);
    }
  }

  // Replaces `x` by its component orthogonal to the basis, and returns its projections on Q.
  VectorXd project_out(Eigen::Ref<VectorXd> x) const {
    VectorXd projections(q.cols());
    simd::remove_projections(q.data(), q.rows(), q.cols(), x.data(), projections.data());
    return projections;
  }

  [[nodiscard]] VectorXd solve_amplitudes(const VectorXd& projections) const {
    return solve_transposed(l, projections);
  }

  MatrixXd q;
  MatrixXd l;
};

// The trend's columns, then a cosine and a sine for each formant. `parameters` holds the Q
// frequencies, then the Q bandwidths.
MatrixXd make_basis_functions(Index size, double sample_rate, const VectorXd& parameters,
                              Index trend_terms) {
  const Index formant_count = parameters.size() / 2;
  MatrixXd g(size, trend_terms + 2 * formant_count);
  const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(size, -1, 1);
  for (Index k = 0; k < trend_terms; ++k) {
    const auto n = static_cast<double>(k);
    if (k == 0) g.col(k).setOnes();
    if (k == 1) g.col(k) = x;
    if (k >= 2)
      g.col(k) = ((2 * n - 1) * x * g.col(k - 1).array() - (n - 1) * g.col(k - 2).array()) / n;
  }
  for (Index j = 0; j < formant_count; ++j) {
    const std::complex<double> root = to_root(
        {.frequency = parameters[j], .bandwidth = parameters[formant_count + j]}, sample_rate);
    std::complex<double> phasor = 1;
    for (Index n = 0; n < size; ++n, phasor *= root) {
      g(n, trend_terms + 2 * j) = phasor.real();
      g(n, trend_terms + 2 * j + 1) = phasor.imag();
    }
  }
  return g;
}

// Whitens AR(1) noise with a pole at `noise_pole` (Prais and Winsten 1954).
MatrixXd whiten(const MatrixXd& columns, double noise_pole) {
  MatrixXd result = columns;
  result.row(0) *= std::sqrt(1 - square(noise_pole));
  result.bottomRows(columns.rows() - 1) -= noise_pole * columns.topRows(columns.rows() - 1);
  return result;
}

// One period at one parameter vector, with its amplitudes projected out.
struct Projection {
  Projection(const Eigen::ArrayXd& period, double sample_rate, const VectorXd& parameters,
             Index trend_terms, double noise_pole)
      : functions(make_basis_functions(period.size(), sample_rate, parameters, trend_terms)),
        basis(whiten(functions, noise_pole)),
        residual(whiten(period, noise_pole)),
        amplitudes(basis.solve_amplitudes(basis.project_out(residual))),
        residual_energy(residual.squaredNorm() + 1e-20 * period.square().sum() + 1e-300),
        degrees_of_freedom(static_cast<double>(period.size() - functions.cols())),
        jacobian(period.size(), parameters.size()),
        jacobian_projections(functions.cols(), parameters.size()) {
    const Index formant_count = parameters.size() / 2;
    const Eigen::ArrayXd time =
        Eigen::ArrayXd::LinSpaced(period.size(), 0, static_cast<double>(period.size() - 1)) /
        sample_rate;
    for (Index j = 0; j < formant_count; ++j) {
      const Index column = trend_terms + 2 * j;
      const auto cosine = functions.col(column).array();
      const auto sine = functions.col(column + 1).array();
      jacobian.col(j) =
          2 * kPi * time * (amplitudes[column + 1] * cosine - amplitudes[column] * sine);
      jacobian.col(formant_count + j) =
          -kPi * time * (amplitudes[column] * cosine + amplitudes[column + 1] * sine);
    }
    jacobian = whiten(jacobian, noise_pole);
    for (Index k = 0; k < parameters.size(); ++k)
      jacobian_projections.col(k) = basis.project_out(jacobian.col(k));
  }

  MatrixXd functions;
  Basis basis;
  VectorXd residual;
  VectorXd amplitudes;
  double residual_energy;
  double degrees_of_freedom;
  MatrixXd jacobian;              // Of the model, with its component in the basis projected out.
  MatrixXd jacobian_projections;  // That component's coordinates in Q.
};

// The cost −ln p = Σ (degrees_of_freedom/2)·ln(residual_energy), with its gradient and its
// Gauss–Newton Hessian.
struct CostEvaluation {
  VectorXd parameters;
  double cost = 0;
  VectorXd negative_gradient;
  MatrixXd hessian;  // The lower triangle.
};

// x with L·x = b, for a lower triangle L.
VectorXd solve_lower(const MatrixXd& l, VectorXd b) {
  for (Index k = 0; k < b.size(); ++k) b[k] = (b[k] - l.row(k).head(k).dot(b.head(k))) / l(k, k);
  return b;
}

class PeriodModelFitter {
 public:
  PeriodModelFitter(std::span<const Eigen::ArrayXd> periods, double sample_rate, Index trend_terms,
                    double noise_pole)
      : periods_(periods),
        sample_rate_(sample_rate),
        trend_terms_(trend_terms),
        noise_pole_(noise_pole) {}

  [[nodiscard]] PeriodModelFit fit(const VectorXd& start) const {
    CostEvaluation current = evaluate_cost(clamp_parameters(start));
    // Marquardt's customary initial damping; the limit and the two factors are empirical.
    constexpr double kInitialDamping = 1e-3;
    constexpr double kDampingDecrease = 0.2;
    constexpr double kDampingIncrease = 10;
    constexpr int kMaxIterations = 100;
    // In posterior variances: a step under a thirtieth of a standard deviation has converged.
    constexpr double kSquaredStepTolerance = 1e-3;
    double damping = kInitialDamping;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      MatrixXd factor = current.hessian;
      factor.diagonal() *= 1 + damping;
      if (!factor_cholesky(factor))
        return make_failure("the periods hold fewer formants than were sought");
      const VectorXd scaled = solve_lower(factor, current.negative_gradient);
      const VectorXd next = clamp_parameters(current.parameters + solve_transposed(factor, scaled));
      if (std::abs((next - current.parameters).dot(current.negative_gradient)) <
          kSquaredStepTolerance)
        return make_posterior(current);
      CostEvaluation candidate = evaluate_cost(next);
      damping *= candidate.cost < current.cost ? kDampingDecrease : kDampingIncrease;
      if (candidate.cost < current.cost) current = std::move(candidate);
    }
    return make_failure("the fit did not converge");
  }

  static PeriodModelFit make_failure(const char* error_message) {
    return {.problem = error_message};
  }

 private:
  // Decay must be positive, or growing sinusoids would fit the open phase.
  [[nodiscard]] VectorXd clamp_parameters(VectorXd parameters, double margin = 0) const {
    const Index formant_count = parameters.size() / 2;
    const double separation = kMinSeparationHz + margin;
    for (Index j = 0; j < formant_count; ++j) {
      parameters[j] =
          std::min(std::max(parameters[j], (j > 0 ? parameters[j - 1] : 0) + separation),
                   sample_rate_ / 2 - separation * static_cast<double>(formant_count - j));
      parameters[formant_count + j] = std::clamp(
          parameters[formant_count + j], kMinBandwidthHz + margin, kMaxBandwidthHz - margin);
    }
    return parameters;
  }

  [[nodiscard]] CostEvaluation evaluate_cost(const VectorXd& parameters) const {
    CostEvaluation result{.parameters = parameters,
                          .cost = 0,
                          .negative_gradient = VectorXd::Zero(parameters.size()),
                          .hessian = MatrixXd::Zero(parameters.size(), parameters.size())};
    for (const Eigen::ArrayXd& period : periods_) {
      const Projection p(period, sample_rate_, parameters, trend_terms_, noise_pole_);
      result.cost += p.degrees_of_freedom / 2 * std::log(p.residual_energy);
      for (Index k = 0; k < parameters.size(); ++k)
        result.negative_gradient[k] +=
            p.degrees_of_freedom / p.residual_energy * p.jacobian.col(k).dot(p.residual);
      result.hessian += p.degrees_of_freedom / p.residual_energy * compute_lower_gram(p.jacobian);
    }
    return result;
  }

  [[nodiscard]] PeriodModelFit make_posterior(const CostEvaluation& peak) const {
    if (clamp_parameters(peak.parameters, 0.5) != peak.parameters)
      return make_failure("a formant did not decay, or ran into another");
    MatrixXd factor = peak.hessian;
    if (!factor_cholesky(factor))
      return make_failure("the periods hold fewer formants than were sought");
    const auto compute_variance = [&](const VectorXd& direction) {
      return solve_lower(factor, direction).squaredNorm();
    };
    const Index formant_count = peak.parameters.size() / 2;
    const auto count = static_cast<double>(periods_.size());
    Index total = 0;
    for (const Eigen::ArrayXd& period : periods_) total += period.size();
    PeriodModelFit fit{.formants = std::vector<FormantPosterior>(formant_count),
                       .trend_terms = trend_terms_,
                       .log_evidence = 0,
                       .trend = Eigen::ArrayXd(total),
                       .ringing = Eigen::ArrayXd(total),
                       .residual = Eigen::ArrayXd(total)};
    Eigen::ArrayXd amplitudes = Eigen::ArrayXd::Zero(formant_count);
    Eigen::ArrayXd conditional_variances = amplitudes;
    MatrixXd amplitude_jacobian = MatrixXd::Zero(2 * formant_count, formant_count);
    Index first = 0;
    for (const Eigen::ArrayXd& period : periods_) {
      const Projection p(period, sample_rate_, peak.parameters, trend_terms_, noise_pole_);
      fit.trend.segment(first, period.size()) =
          p.functions.leftCols(trend_terms_).lazyProduct(p.amplitudes.head(trend_terms_));
      fit.residual.segment(first, period.size()) =
          period - p.functions.lazyProduct(p.amplitudes).array();
      fit.ringing.segment(first, period.size()) =
          period - (fit.trend + fit.residual).segment(first, period.size());
      first += period.size();
      fit.log_evidence +=
          log_gamma(p.degrees_of_freedom / 2) -
          p.degrees_of_freedom / 2 * std::log(kPi * p.residual_energy) -
          static_cast<double>(p.functions.cols()) * std::log(2 * period.matrix().norm()) +
          0.5 * std::log(1 - square(noise_pole_));
      for (Index j = 0; j < formant_count; ++j) {
        VectorXd direction = VectorXd::Zero(p.amplitudes.size());
        direction.segment<2>(trend_terms_ + 2 * j) =
            p.amplitudes.segment<2>(trend_terms_ + 2 * j).normalized();
        amplitudes[j] += direction.dot(p.amplitudes) / count;
        const VectorXd along_q = solve_lower(p.basis.l, direction);
        conditional_variances[j] +=
            p.residual_energy / p.degrees_of_freedom * along_q.squaredNorm() / square(count);
        amplitude_jacobian.col(j) -=
            p.jacobian_projections.transpose().lazyProduct(along_q) / count;
      }
    }
    const auto q = static_cast<double>(formant_count);
    fit.log_evidence += q * std::log(2 * kPi / (sample_rate_ / 2 * kMaxBandwidthHz)) +
                        log_gamma(q + 1) - factor.diagonal().array().log().sum();
    const auto estimate = [&](Index k) {
      return Estimate{.value = peak.parameters[k],
                      .sd = std::sqrt(compute_variance(VectorXd::Unit(2 * formant_count, k)))};
    };
    for (Index j = 0; j < formant_count; ++j) {
      fit.formants[j] = {
          .frequency = estimate(j),
          .bandwidth = estimate(formant_count + j),
          .amplitude = {.value = amplitudes[j],
                        .sd = std::sqrt(conditional_variances[j] +
                                        compute_variance(amplitude_jacobian.col(j)))}};
    }
    return fit;
  }

  // std::lgamma writes a global, so threads cannot share it.
  static double log_gamma(double x) {
    int sign = 0;
    return ::lgamma_r(x, &sign);
  }

  std::span<const Eigen::ArrayXd> periods_;
  double sample_rate_;
  Index trend_terms_;
  double noise_pole_;
};

}  // namespace

PeriodModelFit fit_period_model(std::span<const Eigen::ArrayXd> periods, double sample_rate,
                                std::span<const Resonance> start, Index trend_terms,
                                double noise_pole) {
  require(noise_pole >= 0 && noise_pole < 1, "noise_pole must be at least 0 and below 1, got {}",
          noise_pole);
  const Index formant_count = std::ssize(start);
  require(formant_count >= 1 && formant_count <= 12, "start must have 1 to 12 formants, got {}",
          formant_count);
  require(trend_terms >= 0 && trend_terms <= 30, "`trend_terms` must be from 0 to 30, got {}",
          trend_terms);
  require(sample_rate >= 1000 && sample_rate <= 1e6,
          "sample_rate must be from 1000 to 1000000 Hz, got {}", sample_rate);
  VectorXd parameters(2 * formant_count);
  for (Index j = 0; j < formant_count; ++j) {
    parameters[j] = start[j].frequency;
    parameters[formant_count + j] = start[j].bandwidth;
    require(std::isfinite(start[j].frequency) && std::isfinite(start[j].bandwidth),
            "start[{}] must be finite, got frequency {} and bandwidth {}", j, start[j].frequency,
            start[j].bandwidth);
  }
  if (periods.empty()) return PeriodModelFitter::make_failure("there are no periods");
  for (const Eigen::ArrayXd& period : periods) {
    require(period.allFinite(), "periods[{}] has a sample that is not finite",
            &period - periods.data());
    if (period.size() < trend_terms + 2 * formant_count + 4)
      return PeriodModelFitter::make_failure("a period is too short for these orders");
    if (period.square().sum() == 0) return PeriodModelFitter::make_failure("a period is silent");
  }
  return PeriodModelFitter(periods, sample_rate, trend_terms, noise_pole).fit(parameters);
}

}  // namespace glottis
