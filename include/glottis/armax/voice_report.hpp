#pragma once

#include "glottis/armax/source.hpp"

namespace glottis {

/// docs/voice.md defines each measure. With no voicing they are all absent.
struct VoiceReport {
  double f0 = kAbsent;       ///< The median over voiced frames.
  double jitter = kAbsent;   ///< Percent.
  double shimmer = kAbsent;  ///< Percent.
  double hnr = kAbsent;      ///< dB.
  double cpp = kAbsent;      ///< dB.
  double cpps = kAbsent;     ///< dB.
  Index cycles = 0;
  double fitted = kAbsent;  ///< The fraction of cycles that the LF model explains.
  /// The medians over those cycles; absent if they are under a quarter of all. `fit` is over all.
  SourceCycle source;
};

/// Pitch, perturbation, noise and the glottal source of a recording, in one report.
GLOTTIS_API VoiceReport report_voice(SignalView sound, const SourceOptions& options = {});

}  // namespace glottis
