#pragma once

#include <Eigen/Core>
#include <span>

#include "glottis/io/sound_file.hpp"

namespace glottis {

/// Magnitude spectra from 200 to 3500 Hz of up to 400 segments spread over a file, concatenated,
/// with one column for each channel. Magnitudes ignore polarity and the delay between two
/// microphones. With ascending `times` in seconds, the segments start at a subset of those.
Eigen::MatrixXf profile_channels(SoundReader& reader, std::span<const double> times);

/// `channel`, or another channel that holds the same sound without its clipping or its dropout.
/// Channels count from 1, and `reserved_channel` is never returned in place of `channel`.
int find_intact_channel(SoundReader& reader, int channel, int reserved_channel = 0);

}  // namespace glottis
