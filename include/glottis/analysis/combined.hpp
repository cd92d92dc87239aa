#pragma once

#include <optional>
#include <vector>

#include "glottis/analysis/context.hpp"
#include "glottis/armax/voice_report.hpp"
#include "glottis/length/length.hpp"

namespace glottis {

/// Which results `analyse` computes.
struct CombinedOptions {
  bool pitch = false;
  bool formants = false;
  bool closures = false;
  bool source = false;
  bool voice = false;
  bool length = false;
  StageOptions stages;
};

/// A result that was not requested is empty.
struct CombinedResult {
  std::vector<PitchFrame> pitch;
  std::vector<FormantFrame> formants;
  std::vector<double> closures;
  GlottalAnalysis source;
  std::optional<VoiceReport> voice;
  std::optional<TractLength> length;
};

/// Several analyses of one sound, with each network run once.
GLOTTIS_API CombinedResult analyse(SignalView sound, const CombinedOptions& options);

}  // namespace glottis
