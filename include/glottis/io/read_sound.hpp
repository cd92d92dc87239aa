#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "glottis/core/export.hpp"
#include "glottis/io/sound_file.hpp"

namespace glottis {

/// Selects the first channel, other than `reserved_channel`, whose speech band is within
/// `tolerance_db` of the strongest. If that channel is clipped or has a dropout and another holds
/// the same sound intact, it selects the other. With ascending `times` in seconds, only those times
/// are compared. Channels are never mixed, because opposite phases would cancel.
GLOTTIS_API ChannelChoice choose_channel(SoundReader& reader, int reserved_channel = 0,
                                         std::span<const double> times = {},
                                         double tolerance_db = 6);

struct ReadOptions {
  int channel = 0;  ///< Counted from 1. With 0, `choose_channel` selects one.
  /// Called if a channel that was not selected holds a different sound.
  std::function<void(const std::string&)> notice = nullptr;
  double max_seconds = HUGE_VAL;  ///< A longer sound is refused before it is read.
};

/// Reads one whole channel of a file, or of standard input if `path` is "-". Errors name the file
/// and the cause.
GLOTTIS_API Signal read_sound(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace glottis
