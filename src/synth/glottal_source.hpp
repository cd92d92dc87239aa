#pragma once

#include <vector>

#include "glottis/core/random.hpp"
#include "glottis/synth/synthesise.hpp"

namespace glottis {

/// The LF pulse train of an utterance, before source-filter interaction.
struct GlottalSource {
  Eigen::ArrayXf derivative;  ///< The band-limited flow derivative.
  Eigen::ArrayXf openness;    ///< The flow divided by its cycle's peak.
  std::vector<GlottalCycle> cycles;
};

GlottalSource make_glottal_source(const VoiceScript& script, int sample_rate, Index sample_count,
                                  Random& random);

}  // namespace glottis
