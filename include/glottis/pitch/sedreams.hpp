#pragma once

#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/pitch/polarity.hpp"

namespace glottis {

/// SEDREAMS (Drugman and Dutoit 2009): the smoothed waveform locates each GCI approximately, and
/// the residual's peak locates it exactly. Drugman and Dutoit search forward from each minimum,
/// which depends on the recording's phase response, so this searches around the mean phase of the
/// peaks. `sign` is the polarity, or 0 to detect it.
GLOTTIS_API std::vector<double> detect_sedreams_gci_times(const PitchedSpeech& voice,
                                                          float sign = 0);

}  // namespace glottis
