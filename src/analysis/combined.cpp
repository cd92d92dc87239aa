#include "glottis/analysis/combined.hpp"

#include "analysis/frame_analyses.hpp"
#include "analysis/length_analysis.hpp"
#include "analysis/source_analysis.hpp"
#include "analysis/voice_analysis.hpp"

namespace glottis {

CombinedResult analyse(SignalView sound, const CombinedOptions& options) {
  CombinedResult result;
  std::vector<VoiceReport> reports;
  std::vector<TractLength> lengths;
  AnalysisRunner runner;
  if (options.pitch) runner.add(PitchAnalysis({}), result.pitch);
  if (options.formants) runner.add(FormantAnalysis({}), result.formants);
  if (options.closures) runner.add(ClosureAnalysis(), result.closures);
  if (options.source)
    runner.add(SourceAnalysis::collect_flow(sound, result.source.flow), result.source.cycles);
  if (options.voice) runner.add(VoiceAnalysis(), reports);
  if (options.length) runner.add(LengthAnalysis({}), lengths);
  runner.run(sound, options.stages);
  if (options.voice) result.voice = reports.front();
  if (options.length) result.length = lengths.front();
  return result;
}

}  // namespace glottis
