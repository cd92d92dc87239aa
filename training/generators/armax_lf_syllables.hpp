#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "glottis/core/random.hpp"
#include "glottis/synth/synthesise.hpp"

namespace glottis {

/// One of the seven filters in Table 2 of Li et al.
struct ArmaxLfSyllable {
  std::string_view name;
  std::vector<Resonance> formants;
  std::vector<Resonance> antiformants;
};

const std::array<ArmaxLfSyllable, 7>& get_armax_lf_syllables();

/// Samples a pulse shape from the range of Li et al.
LfShape sample_armax_lf_shape(Random& random);

/// Cycles through the 45 F0 values of Li et al., from 80 to 300 Hz.
double get_armax_lf_pitch(Index index);

/// A steady syllable at 16 kHz, with Ee = 1.
Synthesis synthesise_syllable(const ArmaxLfSyllable& syllable, const LfShape& shape, double f0,
                              double duration);

}  // namespace glottis
