#include "glottis/analysis/analysis.hpp"
#include "glottis/core/interrupt.hpp"

namespace glottis {

void AnalysisRunner::run(SignalView sound, const StageOptions& stages) {
  check_sample_rate(sound.rate);
  check_samples(sound);
  run({.info = {.sample_rate = sound.rate, .sample_count = sound.size()},
       .stages = stages,
       .read_chunk = [&](const Chunk& chunk) { return chunk.slice_signal(sound); }});
}

void AnalysisRunner::run(const Recording& recording) {
  const std::vector<Step> steps = std::exchange(steps_, {});
  double overlap_seconds = 0;
  for (const Step& step : steps)
    overlap_seconds = std::max(overlap_seconds, step.get_overlap_seconds(recording.stages));
  const ChunkLayout layout(recording.info.sample_rate, recording.info.sample_count,
                           overlap_seconds);
  for (Index index = 0; index < layout.size(); ++index) {
    poll_interrupt();
    AnalysisContext context(recording.read_chunk(layout[index]), layout[index], recording.info,
                            recording.stages);
    for (const Step& step : steps) step.process(context);
  }
  for (const Step& step : steps) step.finish(recording);
}

}  // namespace glottis
