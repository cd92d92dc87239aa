#pragma once

#include <optional>

#include "io/sound_length.hpp"

/// The parts of `find_sound_layout` for the formats that are a sequence of frames or pages.
namespace glottis {

/// The offset after any ID3 and APE tags at `offset`.
ByteCount skip_tags(ByteReader& file, ByteCount offset);

/// MPEG audio or ADTS AAC in `range`, or nothing. With `may_start_late`, other bytes may precede
/// the first frame.
std::optional<SoundLayout> parse_mpeg_frames(ByteReader& file, ByteRange range,
                                             bool may_start_late);

SoundLayout parse_ogg_pages(ByteReader& file, ByteCount start);

SoundLayout parse_flac_frames(ByteReader& file, ByteCount start);

/// A patch that writes `value` as an integer of `width` bytes.
BytePatch make_integer_patch(ByteCount offset, std::uint64_t value, std::size_t width,
                             std::endian order = std::endian::big);

}  // namespace glottis
