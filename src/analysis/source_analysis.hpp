#pragma once

#include "glottis/analysis/analysis.hpp"

namespace glottis {

StageOptions make_stage_options(const SourceOptions& options);

/// One row for each glottal cycle.
struct SourceAnalysis {
  using Row = SourceCycle;
  using State = std::monostate;

  /// An analysis that also writes the flow of `sound` to `flow`.
  static SourceAnalysis collect_flow(SignalView sound, Signal& flow);

  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kCycles, stages);
  }
  GlottalAnalysis map(AnalysisContext& context) const;
  std::vector<Row> reduce(State& state, GlottalAnalysis partial) const;
  static std::vector<Row> finish(State& /*state*/, const Recording& /*recording*/) { return {}; }

  /// Receives each chunk's flow, in order. If it is null, the flow is not computed.
  std::function<void(std::span<const float>)> write_flow = nullptr;
};

/// The cycles of the chunk's output range, in the recording's time.
std::vector<SourceCycle> select_output_cycles(AnalysisContext& context);

}  // namespace glottis
