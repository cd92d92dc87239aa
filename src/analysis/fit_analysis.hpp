#pragma once

#include "analysis/summary_analysis.hpp"
#include "glottis/bayes/fit.hpp"
#include "glottis/bayes/steady_segment.hpp"

namespace glottis {

/// Throws if `options` are invalid.
StageOptions make_stage_options(const FitOptions& options);

/// A `FormantFit` without its waveforms.
struct FitRow {
  struct Values {
    double start = kAbsent;
    double end = kAbsent;
    Index periods = 0;
    double trend_terms = kAbsent;
    std::array<FormantPosterior, kMaxFittedFormants> formants;
    std::array<FormantPosterior, kMaxFittedFormants> plain_posterior;
  };

  void shift(double seconds) {
    values.start += seconds;
    values.end += seconds;
  }

  Values values;
  std::string reason;
};

FitRow make_fit_row(const FormantFit& fit);

/// One fit for a recording. The chunks only search for the steadiest segment, which `finish` fits.
class FitAnalysis {
 public:
  using Row = FormantFit;
  using State = SteadySegment;

  /// `marks` restrict the search, and a few marked periods are themselves the segment.
  FitAnalysis(FitOptions options, const std::optional<ClosureMarks>& marks);

  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kFormants, stages);
  }
  SteadySegment map(AnalysisContext& context) const;
  static std::vector<Row> reduce(State& state, const SteadySegment& partial);
  std::vector<Row> finish(State& state, const Recording& recording) const;

 private:
  FitOptions options_;
  TimeRange marked_times_;
};

/// An interval that spans chunks keeps the fit of its steadiest segment.
struct IntervalFitAccumulator {
  void add(const IntervalFitAccumulator& next) {
    if (next.cost < cost) *this = next;
  }
  [[nodiscard]] FitRow summarise() const;

  double cost = HUGE_VAL;
  FitRow row;
};

class IntervalFitAnalysis : public SummaryAnalysis<IntervalFitAccumulator> {
 public:
  explicit IntervalFitAnalysis(FitOptions options) : options_(std::move(options)) {}

  static double get_overlap_seconds(const StageOptions& stages);
  /// Fits the steadiest segment of `times` that starts in the chunk's output range.
  IntervalFitAccumulator map(AnalysisContext& context, TimeRange times) const;

 private:
  FitOptions options_;
};

}  // namespace glottis
