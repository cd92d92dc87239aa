#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glottis/bayes/model.hpp"
#include "glottis/pitch/closures.hpp"

namespace glottis {

inline constexpr Index kMaxFittedFormants = 5;
inline constexpr double kMaxFitSeconds = 10;

struct FitOptions {
  /// Every whole period in this segment is fitted. Without one, the steadiest six periods are.
  std::optional<TimeRange> stretch;
  std::optional<ClosureMarks> closures;
  /// The model's orders. Each is chosen by its evidence unless it is given.
  std::optional<Index> formants;
  std::optional<Index> trend_terms;
  std::vector<double> start;  ///< Initial frequencies, ascending, instead of the tracker's.

  void declare(OptionList& options) {
    options.add("formants", formants, {.min = 1, .max = kMaxFittedFormants},
                "How many to fit (default: by evidence)");
    options.add("trend_terms", trend_terms, {.min = 0, .max = 30},
                "How many in each period (default: by evidence)");
    options.add("initial", start, {.min = 1, .max = 7999},
                "Frequencies to start from (default: the tracker's)");
  }
};

struct FormantFit {
  std::string problem;  ///< Why there are no formants, or empty.
  double start = kAbsent;
  double end = kAbsent;
  Index periods = 0;
  /// With error bars that allow for the glottal source, which the model leaves out.
  std::vector<FormantPosterior> formants;
  /// The model at the orders chosen, with its plain posterior and the parts of the fit, at 16 kHz.
  PeriodModelFit model;
  /// The trend's integral over each period: Van Soom and de Boer's estimate of the glottal flow.
  Eigen::ArrayXd flow;
};

/// Formants, bandwidths and amplitudes of a few periods of steady vowel, with error bars.
GLOTTIS_API FormantFit fit_formants(SignalView sound, const FitOptions& options = {});

}  // namespace glottis
