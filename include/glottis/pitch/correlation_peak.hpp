#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "glottis/core/export.hpp"
#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/spectrum.hpp"

namespace glottis {

struct CorrelationPeak {
  double lag = 0;                     ///< In samples, interpolated.
  double normalised_correlation = 0;  ///< At `lag`; 0 if there is no peak.
};

/// Hill-climbs from `expected_lag` to the nearest peak, within `search_radius`, of the correlation
/// between x[0 … size) and the samples after.
GLOTTIS_API CorrelationPeak find_correlation_peak(const float* x, Index size, double expected_lag,
                                                  double search_radius);

/// Matches the waveform around `gci_time` to that around the next GCI, about `interval` seconds
/// later (at most 20 ms).
GLOTTIS_API CorrelationPeak match_next_cycle(const MultirateBuffer& speech, double gci_time,
                                             double interval);

}  // namespace glottis
