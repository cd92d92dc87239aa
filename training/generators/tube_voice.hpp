#pragma once

#include <vector>

#include "generators/random_speaker.hpp"
#include "glottis/synth/synthesise.hpp"

/// Steady sounds from an aerodynamic model, with no LF pulse and no formant list: lung pressure
/// drives flow through vibrating folds into a tube (Sondhi and Schroeter 1987). They keep the
/// networks from overfitting to the LF synthesiser.
namespace glottis {

struct TubeVoice {
  Signal sound;
  Signal flow_derivative;           ///< Aligned with the sound.
  std::vector<Resonance> formants;  ///< F1 to F4 of an oral sound; none for a nasal.
  bool nasal = false;
  std::vector<double> antiformants;  ///< The deep zeros under 4 kHz.
  std::vector<GlottalCycle> cycles;  ///< Only `closure()` and `period` are meaningful.
};

/// A vowel, or with probability `nasal_probability` a nasal, at 16 kHz.
TubeVoice sample_tube_voice(const RandomSpeaker& speaker, double duration, double nasal_probability,
                            Random& random);

}  // namespace glottis
