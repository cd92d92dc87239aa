#include "io/sound_frames.hpp"

#include <array>

#include "glottis/core/error.hpp"

namespace glottis {
namespace {

using std::string_view_literals::operator""sv;

constexpr unsigned extract_bits(std::uint64_t word, unsigned shift, unsigned width) {
  return static_cast<unsigned>(word >> shift) & ((1U << width) - 1);
}

// MPEG audio (ISO 11172-3, 13818-3) and ADTS (ISO 13818-7)

constexpr int kAdtsLayer = 0;
constexpr ByteCount kMinMpegFrameSize = 24;
constexpr ByteCount kMaxMpegFrameSize = 2881;
constexpr int kMpegDecoderDelay = 529;  // Samples.

struct MpegFormat {
  int layer = 0;
  int sample_rate = 0;
  int channel_count = 0;

  bool operator==(const MpegFormat&) const = default;
  [[nodiscard]] bool is_mpeg1() const { return sample_rate >= 32000; }
  [[nodiscard]] int get_samples_per_frame() const {
    return std::array{1024, 384, 1152, is_mpeg1() ? 1152 : 576}[layer];
  }
};

struct MpegHeader {
  MpegFormat format;
  ByteCount frame_size = 0;
};

std::optional<MpegHeader> parse_adts_header(std::uint64_t word) {
  constexpr std::array kSampleRates{96000, 88200, 64000, 48000, 44100, 32000, 24000,
                                    22050, 16000, 12000, 11025, 8000,  7350};
  const unsigned rate_index = extract_bits(word, 26, 4);
  const unsigned frame_size = extract_bits(word, 5, 13);
  if (extract_bits(word, 36, 1) == 0 || rate_index >= kSampleRates.size() || frame_size < 7)
    return std::nullopt;
  return MpegHeader{.format = {.layer = kAdtsLayer,
                               .sample_rate = kSampleRates[rate_index],
                               .channel_count = static_cast<int>(extract_bits(word, 22, 3))},
                    .frame_size = frame_size};
}

// Parses 6 bytes. In the free format, which has no bit rate, a frame has `free_frame_size` bytes.
std::optional<MpegHeader> parse_mpeg_header(std::uint64_t word, ByteCount free_frame_size) {
  using BitRates = std::array<int, 15>;  // In kbit/s.
  static constexpr std::array kBitRates{
      BitRates{0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
      BitRates{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
      BitRates{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
      BitRates{0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
      BitRates{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};
  if (extract_bits(word, 37, 11) != 0x7FF) return std::nullopt;
  const int layer = (4 - static_cast<int>(extract_bits(word, 33, 2))) % 4;
  if (layer == kAdtsLayer) return parse_adts_header(word);
  const int rate_divisor = std::array{4, 0, 2, 1}[extract_bits(word, 35, 2)];
  const int base_rate = std::array{44100, 48000, 32000, 0}[extract_bits(word, 26, 2)];
  const unsigned bit_rate_index = extract_bits(word, 28, 4);
  if (rate_divisor == 0 || base_rate == 0 || bit_rate_index == 15) return std::nullopt;
  const MpegFormat format{.layer = layer,
                          .sample_rate = base_rate / rate_divisor,
                          .channel_count = extract_bits(word, 22, 2) == 3 ? 1 : 2};
  const ByteCount padding = extract_bits(word, 25, 1);
  if (bit_rate_index == 0) {
    if (free_frame_size == 0 || layer != 3) return std::nullopt;
    return MpegHeader{.format = format, .frame_size = free_frame_size + padding};
  }
  const int bit_rate =
      kBitRates[format.is_mpeg1() ? layer - 1 : std::min(layer, 2) + 2][bit_rate_index] * 1000;
  const ByteCount slot_size = layer == 1 ? 4 : 1;
  const ByteCount slot_count = static_cast<ByteCount>(format.get_samples_per_frame()) / 8 /
                               slot_size * bit_rate / format.sample_rate;
  return MpegHeader{.format = format, .frame_size = (slot_count + padding) * slot_size};
}

// The Xing or Info tag that an encoder may write in place of the first frame's audio.
struct XingTag {
  ByteCount frame_count_offset = 0;
  std::int64_t frame_count = 0;  // 0 if it is not stated.
  ByteCount stream_size = 0;     // 0 if it is not stated.
  int encoder_delay = 0;
};

class MpegParser {
 public:
  MpegParser(ByteReader& file, ByteRange range)
      : file_(file), start_(range.start), end_(range.get_end()) {
    // A free-format frame ends at the next header that differs at most in its padding bit.
    constexpr std::uint64_t kPaddingBit = 2;
    const std::uint64_t first = file.read_integer(start_, 3);
    if (extract_bits(first, 4, 4) != 0 || !parse_mpeg_header(file.read_integer(start_, 6), 1))
      return;
    const auto next = file.find(
        "\xFF", start_ + kMinMpegFrameSize, start_ + 2 * kMaxMpegFrameSize,
        [&](ByteCount offset) { return (file.read_integer(offset, 3) ^ first) <= kPaddingBit; });
    if (next) free_frame_size_ = *next - start_ - extract_bits(first, 1, 1);
  }

  std::optional<SoundLayout> parse(bool may_start_late) {
    constexpr ByteCount kMaxLeadingSize = 65536;
    const auto first = find_frames(start_, start_ + (may_start_late ? kMaxLeadingSize : 1));
    if (!first) return std::nullopt;
    const MpegHeader header = read_header(*first).value_or(MpegHeader{});
    format_ = header.format;
    check_leading_bytes(*first);
    const std::optional<XingTag> tag = read_xing_tag(*first);
    if (tag && tag->frame_count > 0) stated_frame_count_ = tag->frame_count + 1;
    const ByteCount size = count_frames(*first) - *first;
    SoundLayout layout{.container = "MPEG audio",
                       .view = {.range = {.start = *first, .size = size}}};
    if (format_.layer == kAdtsLayer) {
      layout.container = "AAC";
      layout.ffmpeg_demuxer = "aac";
      return layout;
    }
    // Unless an ID3 tag comes first, libsndfile looks for a Sound Designer II resource fork in the
    // working directory, and fails if that has an .AppleDouble directory.
    layout.view.prefix = "ID3\3\0\0\0\0\0\12\0\0\0\0\0\0\0\0\0\0"sv;
    const int frame_samples = format_.get_samples_per_frame();
    layout.mpeg = {.frame_count = frame_count_,
                   .samples_per_frame = frame_samples,
                   .skipped_sample_count = tag ? frame_samples : 0,
                   .has_length_tag = stated_frame_count_ > 0};
    if (!tag || stated_frame_count_ == 0) {
      // libsndfile stops at the length that it estimates from the file's size and the first
      // frame's. The padding makes that an overestimate, and is never decoded.
      layout.view.padding_size = (frame_count_ + 1) * 2 * kMaxMpegFrameSize;
      return layout;
    }
    layout.mpeg->skipped_sample_count += tag->encoder_delay + kMpegDecoderDelay;
    // Some encoders count the tag's own frame.
    if (frame_count_ + 1 == stated_frame_count_ && tag->stream_size == size) {
      layout.view.patch = make_integer_patch(tag->frame_count_offset, frame_count_ - 1, 4);
    } else {
      require(frame_count_ >= stated_frame_count_, "{}", kTruncatedMessage);
    }
    return layout;
  }

 private:
  std::optional<MpegHeader> read_header(ByteCount offset) {
    return parse_mpeg_header(file_.read_integer(offset, 6), free_frame_size_);
  }

  // One header may be a coincidence. Consecutive frames of one format are not.
  bool starts_frames(ByteCount offset) {
    constexpr int kRequiredFrameCount = 3;
    std::optional<MpegFormat> format;
    for (int n = 0; n < kRequiredFrameCount; ++n) {
      const std::optional<MpegHeader> header = read_header(offset);
      if (!header || offset >= end_ || header->format != format.value_or(header->format))
        return false;
      format = header->format;
      offset += header->frame_size;
      if (offset == end_ || (offset + 128 == end_ && file_.matches(offset, "TAG"))) break;
    }
    return true;
  }

  std::optional<ByteCount> find_frames(ByteCount start, ByteCount end) {
    return file_.find("\xFF", start, std::min(end, end_),
                      [&](ByteCount offset) { return starts_frames(offset); });
  }

  // A tag's padding or the end of a cut frame may precede the first frame. A whole frame followed
  // by other bytes, or a zeroed block followed by the end of a frame, means that frames were lost.
  void check_leading_bytes(ByteCount first) {
    constexpr std::size_t kSectorSize = 512;
    const std::optional<MpegHeader> header = read_header(start_);
    const bool has_frame =
        header && header->format == format_ && start_ + header->frame_size <= first;
    const std::string_view bytes = file_.read_bytes(start_, first - start_);
    const bool has_zeroed_block =
        bytes.contains(std::string(kSectorSize, '\0')) && !bytes.ends_with("\0\0\0\0"sv);
    require(!has_frame && !has_zeroed_block,
            "the file is damaged at its start: no valid frames before byte {}", first);
  }

  std::optional<XingTag> read_xing_tag(ByteCount frame) {
    const bool is_mono = format_.channel_count == 1;
    const int side_information_size = format_.is_mpeg1() ? (is_mono ? 17 : 32) : (is_mono ? 9 : 17);
    ByteCount offset = frame + 4 + side_information_size;
    if (format_.layer != 3 || !(file_.matches(offset, "Xing") || file_.matches(offset, "Info")))
      return std::nullopt;
    const std::uint64_t flags = file_.read_integer(offset + 4, 4);
    offset += 8;
    XingTag tag{.frame_count_offset = offset};
    const auto read_optional_field = [&](unsigned bit, ByteCount size) -> std::uint64_t {
      if (extract_bits(flags, bit, 1) == 0) return 0;
      return file_.read_integer(std::exchange(offset, offset + size), 4);
    };
    tag.frame_count = static_cast<std::int64_t>(read_optional_field(0, 4));
    tag.stream_size = read_optional_field(1, 4);
    read_optional_field(2, 100);  // The seek table.
    read_optional_field(3, 4);    // The quality.
    // LAME's extension starts with the encoder's name.
    if (file_.read_integer(offset, 1) != 0)
      tag.encoder_delay = static_cast<int>(file_.read_integer(offset + 21, 2) >> 4U);
    return tag;
  }

  [[nodiscard]] double get_seconds() const {
    return static_cast<double>(frame_count_) * format_.get_samples_per_frame() /
           format_.sample_rate;
  }

  // Returns the end of the last whole frame.
  ByteCount count_frames(ByteCount offset) {
    constexpr ByteCount kMaxTrailingSize = 16384;
    constexpr int kMaxUncountedFrames = 2;
    ByteCount frames_end = offset;
    while (offset < end_) {
      const std::optional<MpegHeader> header = read_header(offset);
      if (header && header->format == format_) {
        offset += header->frame_size;
        if (offset > end_) break;
        frames_end = offset;
        ++frame_count_;
        require(
            stated_frame_count_ == 0 || frame_count_ <= stated_frame_count_ + kMaxUncountedFrames,
            "{}", kConcatenatedMessage);
        continue;
      }
      offset = skip_tags(file_, offset);
      const std::optional<ByteCount> next = find_frames(offset, end_);
      if (!next && offset + kMaxTrailingSize >= end_) break;
      if (stated_frame_count_ > 0 && frame_count_ >= stated_frame_count_) {
        require(!next, "{}", kConcatenatedMessage);
        break;
      }
      require(next && *next < offset + kMinMpegFrameSize,
              "the file is damaged at {:.2f} s: no valid frames from byte {} to byte {}",
              get_seconds(), offset, next.value_or(end_));
      offset = next.value_or(end_);
      const MpegFormat format = read_header(offset).value_or(MpegHeader{}).format;
      require(format == format_,
              "the format changes at {:.2f} s (sample rate {} to {} Hz, channel count {} to {}); "
              "files were probably concatenated",
              get_seconds(), format_.sample_rate, format.sample_rate, format_.channel_count,
              format.channel_count);
    }
    return frames_end;
  }

  ByteReader& file_;
  ByteCount start_;
  ByteCount end_;
  ByteCount free_frame_size_ = 0;
  MpegFormat format_;
  std::int64_t frame_count_ = 0;
  std::int64_t stated_frame_count_ = 0;  // Both include the tag's frame.
};

// Ogg (RFC 3533)

// Table n advances the CRC of one byte over n more, so that 8 bytes take one step.
constexpr auto kOggCrcTables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte << 24U;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = crc << 1U ^ (crc >> 31U) * 0x04C11DB7U;
      table[byte] = crc;
    }
  }
  return tables;
}();

std::uint32_t update_ogg_crc(std::uint32_t crc, std::string_view bytes) {
  const auto look_up = [&](std::size_t table, std::size_t index, std::uint32_t state = 0) {
    return kOggCrcTables[table][(static_cast<unsigned char>(bytes[index]) ^ state) & 0xFFU];
  };
  std::size_t n = 0;
  for (; n + 8 <= bytes.size(); n += 8) {
    crc = look_up(7, n, crc >> 24U) ^ look_up(6, n + 1, crc >> 16U) ^ look_up(5, n + 2, crc >> 8U) ^
          look_up(4, n + 3, crc) ^ look_up(3, n + 4) ^ look_up(2, n + 5) ^ look_up(1, n + 6) ^
          look_up(0, n + 7);
  }
  for (; n < bytes.size(); ++n) crc = crc << 8U ^ look_up(0, n, crc >> 24U);
  return crc;
}

struct OggPage {
  ByteRange body;
  bool starts_stream = false;
  bool ends_stream = false;
  bool has_audio = false;
  std::uint64_t serial_number = 0;
  std::uint64_t sequence_number = 0;
};

OggPage read_ogg_page(ByteReader& file, ByteCount offset) {
  constexpr ByteCount kHeaderSize = 27;
  constexpr ByteCount kCrcOffset = 22;
  constexpr auto kLittle = std::endian::little;
  const std::size_t segment_count = file.read_integer(offset + 26, 1);
  ByteRange body{.start = offset + kHeaderSize + segment_count};
  for (const unsigned char size : file.read_bytes(offset + kHeaderSize, segment_count))
    body.size += size;
  require(body.get_end() <= file.get_size(), "the file is truncated: its last Ogg page is missing");
  const std::string_view bytes = file.read_bytes(offset, body.get_end() - offset);
  std::uint32_t crc = update_ogg_crc(0, bytes.substr(0, kCrcOffset));
  crc = update_ogg_crc(update_ogg_crc(crc, "\0\0\0\0"sv), bytes.substr(kCrcOffset + 4));
  require(file.matches(offset, "OggS") && crc == file.read_integer(offset + kCrcOffset, 4, kLittle),
          "the file is damaged: the Ogg page at byte {} fails its checksum", offset);
  const std::uint64_t flags = file.read_integer(offset + 5, 1);
  const auto granule_position =
      static_cast<std::int64_t>(file.read_integer(offset + 6, 8, kLittle));
  return {.body = body,
          .starts_stream = extract_bits(flags, 1, 1) != 0,
          .ends_stream = extract_bits(flags, 2, 1) != 0,
          .has_audio = granule_position > 0,
          .serial_number = file.read_integer(offset + 14, 4, kLittle),
          .sequence_number = file.read_integer(offset + 18, 4, kLittle)};
}

// FLAC (RFC 9639)

// The index of the first sample of the frame at `offset`, if a valid header is there.
std::optional<std::uint64_t> read_flac_frame_position(ByteReader& file, ByteCount offset,
                                                      std::uint64_t block_size) {
  const std::uint64_t word = file.read_integer(offset, 4);
  const unsigned block_code = extract_bits(word, 12, 4);
  const unsigned rate_code = extract_bits(word, 8, 4);
  if (word >> 17U != 0x7FFC || block_code == 0 || rate_code == 15 ||
      extract_bits(word, 4, 4) > 10 || extract_bits(word, 0, 1) != 0)
    return std::nullopt;
  // The number is coded like a UTF-8 character.
  const std::string_view header = file.read_bytes(offset, 16);
  const int prefix_length = std::countl_one(static_cast<unsigned char>(header[4]));
  if (prefix_length == 1 || prefix_length == 8) return std::nullopt;
  std::uint64_t number = extract_bits(header[4], 0, 7 - prefix_length);
  std::size_t size = 5;
  for (int n = 1; n < prefix_length; ++n)
    number = number << 6U | extract_bits(header[size++], 0, 6);
  if (block_code == 6 || block_code == 7) size += block_code - 5;
  if (rate_code >= 12) size += rate_code == 12 ? 1 : 2;
  unsigned crc = 0;
  for (const unsigned char byte : header.substr(0, size + 1)) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc << 1U ^ (crc >> 7U) * 0x107U;
  }
  if (crc != 0) return std::nullopt;
  const bool counts_samples = extract_bits(word, 16, 1) != 0;
  return counts_samples ? number : number * block_size;
}

}  // namespace

ByteCount skip_tags(ByteReader& file, ByteCount offset) {
  while (true) {
    if (file.matches(offset, "ID3")) {
      const bool has_footer = extract_bits(file.read_integer(offset + 5, 1), 4, 1) != 0;
      ByteCount size = 0;
      for (const char digit : file.read_bytes(offset + 6, 4))
        size = size << 7U | extract_bits(digit, 0, 7);
      offset += size + (has_footer ? 20 : 10);
    } else if (file.matches(offset, "TAG")) {
      offset += 128;
    } else if (file.matches(offset, "APETAGEX")) {
      offset += 32 + file.read_integer(offset + 12, 4, std::endian::little);
    } else {
      return offset;
    }
  }
}

std::optional<SoundLayout> parse_mpeg_frames(ByteReader& file, ByteRange range,
                                             bool may_start_late) {
  return MpegParser(file, range).parse(may_start_late);
}

SoundLayout parse_ogg_pages(ByteReader& file, ByteCount start) {
  OggPage previous = read_ogg_page(file, start);
  bool needs_ffmpeg = !file.matches(previous.body.start, "\x01vorbis") &&
                      !file.matches(previous.body.start, "OpusHead");
  ByteCount offset = previous.body.get_end();
  bool has_audio = false;
  bool is_at_start = true;
  // Multiplexed streams all start before any other page. ffmpeg selects the audio among them.
  std::int64_t open_stream_count = previous.ends_stream ? 0 : 1;
  while (open_stream_count > 0) {
    const OggPage page = read_ogg_page(file, offset);
    is_at_start = is_at_start && page.starts_stream;
    require(is_at_start || !page.starts_stream, "{}", kConcatenatedMessage);
    needs_ffmpeg = needs_ffmpeg || page.starts_stream;
    open_stream_count += int{page.starts_stream} - int{page.ends_stream};
    if (page.serial_number == previous.serial_number) {
      // A capture of a broadcast starts its audio at any sequence number.
      require(!has_audio || page.sequence_number == previous.sequence_number + 1,
              "the file is damaged: Ogg pages are missing before byte {}", offset);
      has_audio = has_audio || page.has_audio;
      previous = page;
    }
    offset = page.body.get_end();
  }
  // Some muxers write empty pages after the end of a stream.
  const auto has_more_sound = [&](ByteCount page) {
    return file.read_integer(page + 26, 2) > 0x100;
  };
  require(!file.find("OggS\0"sv, offset, file.get_size(), has_more_sound), "{}",
          kConcatenatedMessage);
  return {.container = "Ogg",
          .ffmpeg_demuxer = needs_ffmpeg ? "ogg" : "",
          .view = {.range = {.start = start, .size = offset - start}}};
}

SoundLayout parse_flac_frames(ByteReader& file, ByteCount start) {
  constexpr ByteCount kSearchSize = 65536;
  constexpr ByteCount kProbeCount = 32;
  constexpr std::uint64_t kSampleCountMask = (std::uint64_t{1} << 36U) - 1;
  const ByteCount size = file.count_from(start);
  const std::uint64_t block_size = file.read_integer(start + 10, 2);
  const std::uint64_t count_field = file.read_integer(start + 21, 5);
  const std::uint64_t sample_count = count_field & kSampleCountMask;

  // The sample indices in a few frame headers show whether a large file needs a full search.
  std::optional<std::uint64_t> position;
  bool is_ascending = true;
  const auto visit_frame = [&](ByteCount offset) {
    const auto next = read_flac_frame_position(file, offset, block_size);
    if (!next) return false;
    is_ascending = is_ascending && next > position;
    position = next;
    return true;
  };
  const bool is_large = size > 2 * kProbeCount * kSearchSize;
  for (ByteCount n = 1; is_large && n < kProbeCount; ++n) {
    const ByteCount offset = start + size / kProbeCount * n;
    file.find("\xFF", offset, offset + kSearchSize, visit_frame);
  }
  file.find("\xFF", file.get_size() - std::min(size, kSearchSize), file.get_size(),
            [&](ByteCount offset) {
              visit_frame(offset);
              return false;
            });
  const bool has_uncounted_frames = position >= sample_count;
  if (!is_large || !is_ascending || has_uncounted_frames ||
      position.value_or(0) + block_size < sample_count) {
    const auto starts_stream = [&](ByteCount offset) {
      constexpr std::uint64_t kStreamInfoHeader = 34;
      return extract_bits(file.read_integer(offset + 4, 4), 0, 31) == kStreamInfoHeader;
    };
    require(!file.find("fLaC", start + 1, file.get_size(), starts_stream), "{}",
            kConcatenatedMessage);
  }
  SoundLayout layout{.container = "FLAC", .view = {.range = {.start = start, .size = size}}};
  // A count of 0 means unknown, and makes the decoder read to the end.
  if (has_uncounted_frames)
    layout.view.patch = make_integer_patch(start + 21, count_field - sample_count, 5);
  return layout;
}

BytePatch make_integer_patch(ByteCount offset, std::uint64_t value, std::size_t width,
                             std::endian order) {
  BytePatch patch{.offset = offset};
  for (std::size_t n = 0; n < width; ++n) patch.bytes += static_cast<char>(value >> (8 * n));
  if (order == std::endian::big) std::ranges::reverse(patch.bytes);
  return patch;
}

}  // namespace glottis
