#pragma once

#include "analysis/summary_analysis.hpp"
#include "flow/cepstral_peak.hpp"
#include "flow/perturbation.hpp"
#include "glottis/armax/voice_report.hpp"

namespace glottis {

struct VoiceAccumulator {
  void add(const VoiceAccumulator& next);
  [[nodiscard]] VoiceReport summarise() const;

  Perturbation perturbation;
  CepstralPeak cepstral_peak;
  DecimatingSampler<double> pitches;
  DecimatingSampler<SourceCycle> cycles;
};

struct VoiceAnalysis : SummaryAnalysis<VoiceAccumulator> {
  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kCycles, stages);
  }
  /// Over the part of `times` that is in the chunk's output range.
  static VoiceAccumulator map(AnalysisContext& context, TimeRange times = {});
};

}  // namespace glottis
