#pragma once

#include "io/sound_length.hpp"
#include "platform/random_access_file.hpp"

namespace glottis {

/// Decodes the first audio stream of `file` to a temporary float WAV file with the ffmpeg program.
/// Throws if ffmpeg is not installed or reports any error.
RandomAccessFile decode_with_ffmpeg(const RandomAccessFile& file, const SoundLayout& layout);

}  // namespace glottis
