#include "analysis/fit_analysis.hpp"

#include "glottis/bayes/segment_fit.hpp"
#include "glottis/pitch/polarity.hpp"

namespace glottis {
namespace {

// `times` and the result are in the recording's time.
FormantFit fit_in_context(AnalysisContext& context, TimeRange times, const FitOptions& options) {
  const Chunk& chunk = context.get_chunk();
  FormantFit fit = fit_segment(context.get_speech().speech, context.get_formants(),
                               context.get_gci_times(), chunk.to_local(times), options);
  fit.start += chunk.get_origin();
  fit.end += chunk.get_origin();
  return fit;
}

}  // namespace

StageOptions make_stage_options(const FitOptions& options) {
  validate_options(options);
  if (const auto& times = options.stretch) {
    require(times->start >= 0 && times->end > times->start &&
                times->end - times->start <= kMaxFitSeconds,
            "the segment to fit must start at 0 or later, and last over 0 and at most {} s, got {} "
            "to {} s",
            kMaxFitSeconds, times->start, times->end);
  }
  require(std::ssize(options.start) <= kMaxFittedFormants,
          "`initial` takes at most {} frequencies, got {}", kMaxFittedFormants,
          options.start.size());
  const auto unsorted = std::ranges::is_sorted_until(options.start);
  if (unsorted != options.start.end())
    throw Error("`initial` must ascend, got {} after {}", *unsorted, unsorted[-1]);
  return {.gci = {.marks = options.closures}};
}

FitRow make_fit_row(const FormantFit& fit) {
  FitRow row{.values = {.start = fit.start, .end = fit.end, .periods = fit.periods},
             .reason = fit.problem};
  if (fit.problem.empty()) row.values.trend_terms = static_cast<double>(fit.model.trend_terms);
  std::ranges::copy(fit.formants, row.values.formants.begin());
  std::ranges::copy(fit.model.formants, row.values.plain_posterior.begin());
  return row;
}

FitAnalysis::FitAnalysis(FitOptions options, const std::optional<ClosureMarks>& marks)
    : options_(std::move(options)) {
  constexpr double kMaxMarkedSegmentSeconds = 0.15;
  if (marks && !marks->times.empty())
    marked_times_ = {.start = std::max(marks->times.front(), 0.0), .end = marks->times.back()};
  const double duration = marked_times_.end - marked_times_.start;
  if (!options_.stretch && duration > 0 && duration < kMaxMarkedSegmentSeconds)
    options_.stretch = marked_times_;
}

SteadySegment FitAnalysis::map(AnalysisContext& context) const {
  constexpr double kSegmentSeconds = 0.08;  // The segment must end before the marks do.
  if (options_.stretch) return {};
  const Chunk& chunk = context.get_chunk();
  const TimeRange start_range = chunk.output_range.intersect(
      {.start = marked_times_.start, .end = marked_times_.end - kSegmentSeconds});
  SteadySegment segment = find_steady_segment(context.get_formants(), chunk.to_local(start_range));
  segment.times = segment.times.shift(chunk.get_origin());
  return segment;
}

std::vector<FormantFit> FitAnalysis::reduce(State& state, const SteadySegment& partial) {
  if (partial.cost < state.cost) state = partial;
  return {};
}

std::vector<FormantFit> FitAnalysis::finish(State& state, const Recording& recording) const {
  if (!options_.stretch && state.cost == HUGE_VAL)
    return {{.problem = describe_failure(FitFailure::kNoVowelInSound)}};
  const TimeRange times = options_.stretch.value_or(state.times);
  const Chunk chunk = make_chunk_around(times, get_overlap_seconds(recording.stages),
                                        recording.info.sample_rate, recording.info.sample_count);
  AnalysisContext context(recording.read_chunk(chunk), chunk, recording.info, recording.stages);
  FormantFit fit = fit_in_context(context, times, options_);
  const PitchedSpeech& voice = context.get_speech();
  if (fit.problem.empty() && compute_polarity_evidence(voice, Excitation(voice.speech)) < 0)
    fit.flow *= -1;
  return {std::move(fit)};
}

FitRow IntervalFitAccumulator::summarise() const {
  return cost == HUGE_VAL ? FitRow{.reason = describe_failure(FitFailure::kNoVowelInInterval)}
                          : row;
}

double IntervalFitAnalysis::get_overlap_seconds(const StageOptions& stages) {
  constexpr double kMaxSegmentSeconds = 0.2;  // A segment may end after the output range.
  return compute_overlap_seconds(Stage::kFormants, stages) + kMaxSegmentSeconds;
}

IntervalFitAccumulator IntervalFitAnalysis::map(AnalysisContext& context, TimeRange times) const {
  const Chunk& chunk = context.get_chunk();
  const TimeRange local_times = chunk.to_local(times);
  const auto find_frame = [frames = context.get_formants()](double time) {
    return std::ranges::lower_bound(frames, time, {}, &FormantFrame::time);
  };
  const SteadySegment segment =
      find_steady_segment({find_frame(local_times.start), find_frame(local_times.end)},
                          chunk.to_local(chunk.output_range));
  if (segment.cost == HUGE_VAL) return {};
  return {.cost = segment.cost,
          .row = make_fit_row(fit_in_context(
              context, segment.times.intersect(local_times).shift(chunk.get_origin()), options_))};
}

FormantFit fit_formants(SignalView sound, const FitOptions& options) {
  return run_analysis(sound, FitAnalysis(options, options.closures), make_stage_options(options))
      .front();
}

}  // namespace glottis
