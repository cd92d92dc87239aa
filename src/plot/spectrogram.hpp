#pragma once

#include "glottis/core/signal.hpp"
#include "plot/chart.hpp"

namespace glottis {

/// A wide-band spectrogram up to `max_frequency` Hz, of a sound at 16 kHz that starts at `start`
/// seconds.
Backdrop plot_spectrogram(SignalView sound, double start, double max_frequency);

}  // namespace glottis
