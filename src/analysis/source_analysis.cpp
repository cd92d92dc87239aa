#include "analysis/source_analysis.hpp"

namespace glottis {

StageOptions make_stage_options(const SourceOptions& options) {
  return {.models = {.source = options.model},
          .gci = {.marks = options.closures},
          .source_method = options.method,
          .inverse_filtering = options.inverse_filtering};
}

std::vector<SourceCycle> select_output_cycles(AnalysisContext& context) {
  std::vector<SourceCycle> cycles;
  for (SourceCycle cycle : context.get_cycles()) {
    cycle.time += context.get_chunk().get_origin();
    if (context.get_chunk().output_range.contains(cycle.time)) cycles.push_back(cycle);
  }
  return cycles;
}

SourceAnalysis SourceAnalysis::collect_flow(SignalView sound, Signal& flow) {
  flow = {.samples = Eigen::ArrayXf(sound.size()), .rate = sound.rate};
  return {.write_flow = [next = flow.samples.data()](std::span<const float> samples) mutable {
    next = std::ranges::copy(samples, next).out;
  }};
}

GlottalAnalysis SourceAnalysis::map(AnalysisContext& context) const {
  return {.cycles = select_output_cycles(context),
          .flow = write_flow ? context.get_flow() : Signal()};
}

std::vector<SourceCycle> SourceAnalysis::reduce(State& /*state*/, GlottalAnalysis partial) const {
  if (write_flow) write_flow(as_span(partial.flow.samples));
  return std::move(partial.cycles);
}

GlottalAnalysis analyse_source(SignalView sound, const SourceOptions& options) {
  GlottalAnalysis result;
  result.cycles = run_analysis(sound, SourceAnalysis::collect_flow(sound, result.flow),
                               make_stage_options(options));
  return result;
}

}  // namespace glottis
