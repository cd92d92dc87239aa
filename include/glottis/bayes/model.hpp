#pragma once

#include <span>
#include <string>
#include <vector>

#include "glottis/core/eigen.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/resonance.hpp"

/// The model of Van Soom and de Boer (2019), "A new approach to the formant measuring problem".
/// Each period of a steady vowel is a Legendre trend, plus damped sinusoids that all periods share,
/// plus white noise (Eq. 2). Each period's amplitudes and noise level are integrated out (Eq. 6).
namespace glottis {

/// A value and its standard deviation.
struct Estimate {
  double value = kAbsent;
  double sd = kAbsent;
};

struct FormantPosterior {
  Estimate frequency;
  Estimate bandwidth;  ///< The decay rate over π. One dB a millisecond is 36.65 Hz.
  Estimate amplitude;  ///< At the start of a period, on average.
};

/// The Gaussian approximation to the posterior, at its peak.
struct PeriodModelFit {
  std::string
      problem;  ///< Why the fit failed, or empty. After a failure the other fields are empty.
  std::vector<FormantPosterior> formants;
  Index trend_terms = 0;
  /// Comparable between fits of the same periods. It depends on priors that Van Soom and de Boer
  /// leave unspecified: amplitudes up to each period's norm, and any ordered frequencies and
  /// bandwidths in range.
  double log_evidence = kAbsent;
  /// The concatenated periods are the sum of these three.
  Eigen::ArrayXd trend;
  Eigen::ArrayXd ringing;
  Eigen::ArrayXd residual;
};

/// Finds the peak by Levenberg–Marquardt from `start`, whose size is the paper's Q. `trend_terms`
/// is its P. Each period starts at a glottal closure. The paper's noise is white; a `noise_pole`
/// above 0 makes it AR(1) with that pole, which is the same as fitting pre-emphasised sound.
GLOTTIS_API PeriodModelFit fit_period_model(std::span<const Eigen::ArrayXd> periods,
                                            double sample_rate, std::span<const Resonance> start,
                                            Index trend_terms, double noise_pole = 0);

}  // namespace glottis
