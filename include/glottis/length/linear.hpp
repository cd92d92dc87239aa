#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/error.hpp"
#include "glottis/core/optimise.hpp"
#include "glottis/platform/output_file.hpp"
#include "glottis/tract/tube.hpp"

/// The estimators of Lammert and Narayanan (2013): L = c/4Φ, with Φ = Σ βn·Fn/(2n − 1).
namespace glottis {

using FourFormants = std::array<double, 4>;

struct GLOTTIS_API LinearLength {
  FourFormants coefficients{};  ///< β. A formant whose coefficient is 0 may be absent.
  double rmse = 0;              ///< The RMS error for one frame, in cm.

  /// The length in cm; absent if a formant with a non-zero coefficient is absent, or Φ is not
  /// positive.
  double operator()(const FourFormants& formants) const {
    double phi = 0;
    for (std::size_t n = 0; n < formants.size(); ++n) {
      if (coefficients[n] != 0)
        phi += coefficients[n] * formants[n] / static_cast<double>(2 * n + 1);
    }
    return phi > 0 ? kSoundSpeed / (4 * phi) : kAbsent;
  }

  /// As JSON; docs/length.md gives the format.
  void save(const std::filesystem::path& path,
            OverwritePolicy overwrite = OverwritePolicy::kReplace) const;
  static LinearLength load(const std::filesystem::path& path);
};

/// The published coefficients, each with the error that its authors measured on real speech.
inline constexpr LinearLength kF4Alone{.coefficients = {0, 0, 0, 1}, .rmse = 2.028};
inline constexpr LinearLength kMeanOfF3AndF4{.coefficients = {0, 0, 0.5, 0.5}, .rmse = 2.257};
inline constexpr LinearLength kDispersion{.coefficients = {-1.0 / 6, 0, 0, 7.0 / 6}, .rmse = 4.046};
inline constexpr LinearLength kRegressionOnMri{.coefficients = {0.035, -0.006, 0.451, 0.540},
                                               .rmse = 1.201};
/// They did not test this one on speech, so it has the error of the most similar estimator,
/// `kF4Alone`.
inline constexpr LinearLength kRegressionOnTubes{.coefficients = {0.095, 0.112, 0.130, 0.657},
                                                 .rmse = 2.028};

inline constexpr std::array<std::pair<std::string_view, LinearLength>, 5> kPublishedEstimators{
    {{"f4", kF4Alone},
     {"f3-f4", kMeanOfF3AndF4},
     {"dispersion", kDispersion},
     {"regression", kRegressionOnTubes},
     {"regression-mri", kRegressionOnMri}}};

/// Returns no estimator for "default".
inline std::optional<LinearLength> find_published_estimator(std::string_view name) {
  for (const auto& [published_name, estimator] : kPublishedEstimators) {
    if (published_name == name) return estimator;
  }
  if (name == "default") return std::nullopt;
  throw Error("`method`: there is no length estimator named '{}'", name);
}

struct MeasuredTract {
  FourFormants formants{};
  double length_cm = 0;
};

inline double compute_rms_error(const LinearLength& estimator,
                                std::span<const MeasuredTract> tracts) {
  double sum = 0;
  for (const auto& [formants, length] : tracts) sum += square(estimator(formants) - length);
  return std::sqrt(sum / static_cast<double>(tracts.size()));
}

/// Eq. 6 of Lammert and Narayanan (2013), on the first `formant_count` formants of each row, which
/// must all be present.
template <class = void>
LinearLength fit_linear_length(std::span<const MeasuredTract> tracts, Index formant_count = 4) {
  require(formant_count >= 1 && formant_count <= 4, "formant_count must be from 1 to 4, got {}",
          formant_count);
  const Index row_count = std::ssize(tracts);
  require(row_count > formant_count, "the fit needs {} complete rows, got {}", formant_count + 1,
          row_count);
  Eigen::MatrixXd design(row_count, formant_count);
  Eigen::VectorXd phi(row_count);
  for (Index row = 0; row < row_count; ++row) {
    const auto& [formants, length_cm] = tracts[row];
    for (Index n = 0; n < formant_count; ++n) {
      require(std::isfinite(formants[n]) && formants[n] > 0,
              "tracts[{}]: F{} must be positive and finite, got {}", row, n + 1, formants[n]);
      design(row, n) = formants[n] / static_cast<double>(2 * n + 1);
    }
    phi[row] = kSoundSpeed / (4 * length_cm);
    require(std::isfinite(phi[row]) && phi[row] > 0,
            "tracts[{}]: length_cm must be positive and finite, got {}", row, length_cm);
  }
  const LeastSquares fit = solve_least_squares(design, phi);
  require(fit.rank == formant_count,
          "design matrix is rank-deficient (rank {}, {} coefficients); add rows with different "
          "formant values",
          fit.rank, formant_count);
  LinearLength estimator;
  std::ranges::copy(fit.solution, estimator.coefficients.begin());
  // Each fitted coefficient removes one degree of freedom.
  estimator.rmse =
      compute_rms_error(estimator, tracts) *
      std::sqrt(static_cast<double>(row_count) / static_cast<double>(row_count - formant_count));
  require(
      is_present(estimator.rmse),
      "the fitted estimator gives a length that is not positive for at least one of the {} rows",
      row_count);
  return estimator;
}

struct TractTable {
  std::vector<MeasuredTract> tracts;  ///< The rows with no missing value.
  Index formants = 3;                 ///< 4 if most rows have F4.
  Index rows = 0;
};

/// Reads a table with the columns f1, f2, f3, length_cm and optionally f4.
GLOTTIS_API TractTable read_tracts(const std::filesystem::path& table,
                                   const std::string& encoding = {});

}  // namespace glottis
