#pragma once

#include <cstdlib>
#include <string_view>

#include "io/sound_length.hpp"

namespace glottis::test {

/// Parses `bytes` as a sound file, and aborts if the layout reaches outside them.
inline void check_sound_layout(std::string_view bytes) {
  ByteReader file(bytes.size(), [&](ByteCount offset, std::span<char> out) {
    return bytes.copy(out.data(), out.size(), offset);
  });
  const SoundLayout layout = find_sound_layout(file, /*has_mpeg_extension=*/bytes.size() % 2 == 0);
  const ByteRange& range = layout.view.range;
  if (range.start > bytes.size() || range.size > bytes.size() - range.start) std::abort();
  if (layout.mpeg && layout.mpeg->frame_count <= 0) std::abort();
}

}  // namespace glottis::test
