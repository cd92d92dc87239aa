#include "analysis/voice_analysis.hpp"

#include "analysis/source_analysis.hpp"

namespace glottis {

VoiceAccumulator VoiceAnalysis::map(AnalysisContext& context, TimeRange times) {
  const Chunk& chunk = context.get_chunk();
  times = times.intersect(chunk.output_range);
  const TimeRange local_times = chunk.to_local(times);
  VoiceAccumulator result;
  result.perturbation.add(context.get_speech().speech, context.get_gci_times(), local_times);
  result.cepstral_peak.add(context.get_speech(), local_times);
  for (const PitchFrame& frame : context.get_pitch()) {
    if (frame.voiced() && local_times.contains(frame.time + 1e-9)) result.pitches.add(frame.f0);
  }
  for (const SourceCycle& cycle : context.get_cycles()) {
    if (times.contains(cycle.time + chunk.get_origin())) result.cycles.add(cycle);
  }
  return result;
}

void VoiceAccumulator::add(const VoiceAccumulator& next) {
  perturbation.add(next.perturbation);
  cepstral_peak.add(next.cepstral_peak);
  for (const double f0 : next.pitches.get_items()) pitches.add(f0);
  for (const SourceCycle& cycle : next.cycles.get_items()) cycles.add(cycle);
}

VoiceReport VoiceAccumulator::summarise() const {
  // Below this fraction, the cycles that fit do so by chance.
  constexpr double kMinFittedFraction = 0.25;
  std::vector<SourceCycle> fitted = cycles.get_items();
  std::erase_if(fitted, [](const SourceCycle& cycle) { return !is_present(cycle.te); });
  VoiceReport report{.f0 = median(pitches.get_items()),
                     .jitter = perturbation.jitter(),
                     .shimmer = perturbation.shimmer(),
                     .hnr = perturbation.hnr(),
                     .cpp = cepstral_peak.plain(),
                     .cpps = cepstral_peak.smoothed(),
                     .cycles = cycles.get_input_count(),
                     .fitted = static_cast<double>(fitted.size()) /
                               static_cast<double>(cycles.get_items().size())};
  if (report.fitted < kMinFittedFraction) fitted.clear();
  const auto set_median = [&](auto field, const std::vector<SourceCycle>& selection) {
    std::vector<double> values(selection.size());
    std::ranges::transform(selection, values.begin(), field);
    // A value that most cycles lack, such as an antiformant, does not describe the voice.
    field(report.source) = 2 * std::ranges::count_if(values, is_present) > std::ssize(values)
                               ? median(values)
                               : kAbsent;
  };
  using C = SourceCycle;
  for (const auto member : {&C::f0, &C::tp, &C::te, &C::ta, &C::ee, &C::rd})
    set_median(std::mem_fn(member), fitted);
  using M = FlowMeasures;
  for (const auto member : {&M::naq, &M::qoq, &M::h1h2, &M::hrf})
    set_median([=](auto& cycle) -> auto& { return cycle.flow.*member; }, fitted);
  for (std::size_t k = 0; k < report.source.formants.size(); ++k)
    set_median([=](auto& cycle) -> auto& { return cycle.formants[k].frequency; }, fitted);
  for (std::size_t k = 0; k < report.source.antiformants.size(); ++k)
    set_median([=](auto& cycle) -> auto& { return cycle.antiformants[k].frequency; }, fitted);
  set_median(std::mem_fn(&C::fit), cycles.get_items());
  return report;
}

VoiceReport report_voice(SignalView sound, const SourceOptions& options) {
  return run_analysis(sound, VoiceAnalysis(), make_stage_options(options)).front();
}

}  // namespace glottis
