#pragma once

#include "glottis/core/export.hpp"
#include "glottis/lp/residual.hpp"
#include "glottis/pitch/pitched_speech.hpp"

namespace glottis {

/// Two estimates of a voice's excitation, at 16 kHz.
struct GLOTTIS_API Excitation {
  explicit Excitation(const MultirateBuffer& speech);

  Eigen::ArrayXf residual;
  Eigen::ArrayXf derivative;  ///< An approximation of the flow derivative.
};

/// Positive if closures make the pressure fall, as they do at the lips, and negative if the
/// recording is inverted; 0 with no voicing. It is additive over the chunks of a recording.
///
/// The flow's derivative has a sharp negative peak at each closure and the residual a positive one,
/// so the two are skewed in opposite directions (after Drugman 2013). Each voiced frame contributes
/// between −1 and 1.
GLOTTIS_API double compute_polarity_evidence(const PitchedSpeech& voice,
                                             const Excitation& excitation);

}  // namespace glottis
