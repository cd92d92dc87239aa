#pragma once

#include "glottis/io/sound_file.hpp"

namespace glottis {

/// The seconds to add to a time counted from a TextGrid's start to get the time in `reader`'s
/// samples. It is 0 unless the sound is an MP3 and `grid_duration` is the length that Praat's
/// decoder gives it, which starts at another sample than ours.
double find_time_offset(const SoundReader& reader, double grid_duration);

}  // namespace glottis
