#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/byte_reader.hpp"

/// libsndfile decodes what there is of a truncated file, stops where a header says to, skips
/// damaged frames, and reports none of these. This parser finds the true extent of a sound first.
namespace glottis {

inline constexpr std::string_view kTruncatedMessage =
    "the file is truncated: it holds less sound than its header says";
inline constexpr std::string_view kConcatenatedMessage =
    "the file holds more than its header says: it was not closed properly, or files were "
    "concatenated";

struct ByteRange {
  ByteCount start = 0;
  ByteCount size = 0;

  [[nodiscard]] ByteCount get_end() const { return start + size; }
};

/// Bytes that replace those at an offset in the file.
struct BytePatch {
  ByteCount offset = 0;
  std::string bytes;
};

/// What a decoder is given instead of the file: a prefix, a patched range of the file, and zeros.
struct FileView {
  std::string_view prefix;
  ByteRange range;
  BytePatch patch;
  ByteCount padding_size = 0;
};

/// The frames of an MPEG audio stream, such as an MP3 file.
struct MpegFrames {
  std::int64_t frame_count = 0;  ///< Including a frame that holds a Xing or Info tag.
  int samples_per_frame = 0;
  /// The samples before our time 0: the tag's frame, and the delays that the tag declares.
  int skipped_sample_count = 0;
  /// Whether the tag states the length. If not, the decoder only estimates it.
  bool has_length_tag = false;
};

struct SoundLayout {
  /// The container's name. It is empty for those that the parser leaves to libsndfile.
  std::string_view container;
  /// The name of ffmpeg's demuxer, if libsndfile cannot decode the file.
  std::string_view ffmpeg_demuxer;
  FileView view;
  /// The samples, if the header's size field is too narrow for them. `view` then holds a prefix.
  std::optional<ByteRange> oversized_samples;
  std::optional<MpegFrames> mpeg;
};

/// Identifies a file by its content. Throws if it is truncated, damaged or concatenated. With
/// `has_mpeg_extension`, the first MPEG frame need not be at the start.
SoundLayout find_sound_layout(ByteReader& file, bool has_mpeg_extension);

}  // namespace glottis
