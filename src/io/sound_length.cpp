#include "io/sound_length.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "glottis/core/error.hpp"
#include "io/sound_frames.hpp"

namespace glottis {
namespace {

// A header field that holds the size of the samples, plus `bias`.
struct SizeField {
  ByteCount offset = 0;
  std::size_t width = 4;
  std::endian order = std::endian::big;
  ByteCount bias = 0;
};

// A program that writes to a pipe cannot seek back to its header, and leaves a size near a limit.
bool is_placeholder_size(ByteCount size) {
  return size >= INT64_MAX / 2 || (size >= 0x7EFF0000 && size <= 0x80000100) ||
         (size >= 0xFFFF0000 && size <= 0x100000100);
}

// Editors leave a few stray bytes after the samples, and recorders fill their last block with
// zeros.
bool is_ignorable_trailer(ByteReader& file, ByteCount offset, ByteCount samples_size) {
  constexpr ByteCount kMaxSize = 16384;
  const ByteCount size = file.count_from(offset);
  return size <= std::clamp<ByteCount>(samples_size / 50, 512, kMaxSize) ||
         (size <= kMaxSize &&
          file.read_bytes(offset, size).find_first_not_of('\0') == std::string_view::npos);
}

// The true size of the samples at `start`. `skip_metadata` maps their end to the end of the
// metadata that follows them.
ByteCount find_samples_size(ByteReader& file, ByteCount start, const SizeField& field,
                            const auto& skip_metadata) {
  require(start <= file.get_size(), "{}", kTruncatedMessage);
  const ByteCount available = file.count_from(start);
  const ByteCount stated = file.read_integer(field.offset, field.width, field.order);
  ByteCount size = stated - std::min(stated, field.bias);
  // A recorder that crashed leaves a size of 0.
  if (size == 0 || is_placeholder_size(stated))
    return size <= available && skip_metadata(start + size) >= file.get_size() ? size : available;
  require(size <= available + 1, "{}", kTruncatedMessage);  // Some count an unwritten padding byte.
  // Some write a size over 4 GiB modulo 2^32.
  if (field.width == 4 && size < available) size += (available - size) >> 32U << 32U;
  require(is_ignorable_trailer(file, skip_metadata(start + size), size), "{}",
          kConcatenatedMessage);
  return size;
}

// A layout whose header states the true size of `samples`, or as much of it as fits.
SoundLayout make_sized_layout(ByteReader& file, std::string_view container, ByteCount start,
                              ByteRange samples, const SizeField& field) {
  constexpr ByteCount kMaxSignedSize = 0x7F000000;
  constexpr ByteCount kMaxUnsignedSize = 0xFF000000;
  SoundLayout layout{.container = container,
                     .view = {.range = {.start = start, .size = file.count_from(start)}}};
  // libsndfile takes the size in an AU header for a signed integer.
  if (field.width == 4 && samples.size > (container == "AU" ? kMaxSignedSize : kMaxUnsignedSize)) {
    layout.oversized_samples = samples;
    samples.size = kMaxSignedSize;
    layout.view.range.size = samples.get_end() - start;
  }
  layout.view.patch =
      make_integer_patch(field.offset, samples.size + field.bias, field.width, field.order);
  return layout;
}

// A container that is a sequence of chunks, each an identifier, a size and a body.
struct ChunkSyntax {
  std::string_view signature;
  std::string_view container;
  std::endian order = std::endian::little;
  ByteCount first_chunk_offset = 12;
  ByteCount id_size = 4;
  std::size_t size_width = 4;
  ByteCount alignment = 2;
  ByteCount size_bias = 0;  // What a chunk's size counts besides its body.
};

constexpr auto kChunkSyntaxes = std::to_array<ChunkSyntax>({
    {.signature = "RIFF", .container = "WAV"},
    {.signature = "RIFX", .container = "WAV", .order = std::endian::big},
    {.signature = "RF64", .container = "RF64"},
    {.signature = "FORM", .container = "AIFF", .order = std::endian::big},
    {.signature = "caff",
     .container = "CAF",
     .order = std::endian::big,
     .first_chunk_offset = 8,
     .size_width = 8,
     .alignment = 1},
    {.signature = "riff",
     .container = "Wave64",
     .first_chunk_offset = 40,
     .id_size = 16,
     .size_width = 8,
     .alignment = 8,
     .size_bias = 24},
});

class ChunkParser {
 public:
  ChunkParser(ByteReader& file, ByteCount start, const ChunkSyntax& syntax)
      : file_(file), start_(start), syntax_(syntax) {}

  // Returns nothing if there is no chunk of samples.
  std::optional<SoundLayout> parse() {
    const std::string_view container = syntax_.container;
    const std::optional<ByteCount> chunk = find_chunk(container == "AIFF" ? "SSND" : "data");
    if (!chunk) return std::nullopt;
    ByteCount prefix_size = 0;  // Of the body, before the samples.
    if (container == "AIFF") prefix_size = 8 + file_.read_integer(get_body_offset(*chunk), 4);
    if (container == "CAF") prefix_size = 4;
    SizeField field{.offset = *chunk + syntax_.id_size,
                    .width = syntax_.size_width,
                    .order = syntax_.order,
                    .bias = syntax_.size_bias + prefix_size};
    if (const auto sizes = container == "RF64" ? find_chunk("ds64") : std::nullopt) {
      field.offset = get_body_offset(*sizes) + 8;
      field.width = 8;
    }
    ByteRange samples{.start = get_body_offset(*chunk) + prefix_size};
    samples.size = find_samples_size(file_, samples.start, field,
                                     [&](ByteCount offset) { return skip_metadata(offset); });
    SoundLayout layout = make_sized_layout(file_, container, start_, samples, field);

    if (const auto description = container == "CAF" ? find_chunk("desc") : std::nullopt) {
      constexpr auto kCodecs = std::to_array<std::string_view>({"lpcm", "ulaw", "alaw", "alac"});
      if (!std::ranges::contains(kCodecs, file_.read_bytes(get_body_offset(*description) + 8, 4)))
        layout.ffmpeg_demuxer = "caf";
    } else if (const auto format = container == "WAV" ? find_chunk("fmt ") : std::nullopt) {
      // libsndfile's codecs: PCM, float, G.711, GSM, four kinds of ADPCM, and the extensible
      // format.
      constexpr auto kCodecs =
          std::to_array<std::uint64_t>({1, 3, 6, 7, 0x31, 2, 0x11, 0x38, 0x40, 0xFFFE});
      const std::uint64_t codec = file_.read_integer(get_body_offset(*format), 2, syntax_.order);
      if (codec == 0x50 || codec == 0x55) {  // MPEG layers 1 and 2, and layer 3.
        samples.size = std::min(samples.size, file_.count_from(samples.start));
        return parse_mpeg_frames(file_, samples, true);
      }
      if (!std::ranges::contains(kCodecs, codec)) layout.ffmpeg_demuxer = "wav";
    }
    return layout;
  }

 private:
  [[nodiscard]] ByteCount get_body_offset(ByteCount chunk) const {
    return chunk + syntax_.id_size + syntax_.size_width;
  }

  [[nodiscard]] ByteCount align_offset(ByteCount offset) const {
    return offset + (syntax_.alignment - (offset - start_) % syntax_.alignment) % syntax_.alignment;
  }

  // The end of the chunk at `offset`, if a whole chunk is there.
  std::optional<ByteCount> find_chunk_end(ByteCount offset) {
    const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
    const bool is_guid = syntax_.id_size > 4;
    if (!is_guid && !std::ranges::all_of(file_.read_bytes(offset, 4), is_printable))
      return std::nullopt;
    const ByteCount size =
        file_.read_integer(offset + syntax_.id_size, syntax_.size_width, syntax_.order);
    const ByteCount body = get_body_offset(offset);
    if (size < syntax_.size_bias || body > file_.get_size() ||
        size - syntax_.size_bias > file_.count_from(body))
      return std::nullopt;
    return body + size - syntax_.size_bias;
  }

  // Some writers omit the padding after a chunk.
  ByteCount skip_padding(ByteCount offset) {
    const bool is_padded = file_.read_integer(offset, 1) == 0 ||
                           !(file_.matches(offset, "data") || find_chunk_end(offset));
    return is_padded ? align_offset(offset) : offset;
  }

  std::optional<ByteCount> find_chunk(std::string_view id) {
    ByteCount offset = start_ + syntax_.first_chunk_offset;
    while (!file_.matches(offset, id)) {
      const std::optional<ByteCount> end = find_chunk_end(offset);
      if (!end) return std::nullopt;
      offset = skip_padding(*end);
    }
    return offset;
  }

  ByteCount skip_metadata(ByteCount offset) {
    while (true) {
      require(!file_.matches(offset, syntax_.signature), "{}", kConcatenatedMessage);
      if (const ByteCount next = skip_padding(offset); next != offset) {
        offset = next;
      } else if (const std::optional<ByteCount> end = find_chunk_end(offset)) {
        offset = *end;
      } else {
        return skip_tags(file_, offset);
      }
    }
  }

  ByteReader& file_;
  ByteCount start_;
  const ChunkSyntax& syntax_;
};

SoundLayout parse_au_header(ByteReader& file, ByteCount start) {
  const std::endian order = file.matches(start, ".snd") ? std::endian::big : std::endian::little;
  const SizeField field{.offset = start + 8, .order = order};
  ByteRange samples{.start = start + file.read_integer(start + 4, 4, order)};
  samples.size = find_samples_size(file, samples.start, field, std::identity());
  return make_sized_layout(file, "AU", start, samples, field);
}

void check_sphere_header(ByteReader& file, ByteCount start) {
  const std::string header(file.read_bytes(start, 1024));
  require(!header.contains("embedded-"),
          "the SPHERE file is compressed (shorten); convert it with sph2pipe");
  // libsndfile ignores the sample count, and reads to the end of the file.
  const auto read_field = [&](std::string_view name) -> ByteCount {
    std::size_t index = header.find(name);
    if (index != std::string::npos) index = header.find_first_of("0123456789", index + name.size());
    std::uint32_t value = 0;
    if (index != std::string::npos)
      std::from_chars(&header[index], header.data() + header.size(), value);
    return value;
  };
  const ByteCount samples_start = start + read_field("NIST_1A");
  const ByteCount frame_size = std::min<ByteCount>(
      read_field("channel_count -i") * read_field("sample_n_bytes -i"), UINT16_MAX);
  const ByteCount sample_count = read_field("sample_count -i");
  if (frame_size == 0) return;
  const ByteCount actual_count = file.count_from(samples_start) / frame_size;
  require(actual_count >= sample_count,
          "the file is truncated: its sample_count is {}, but each channel holds {} samples",
          sample_count, actual_count);
  require(!file.matches(samples_start + sample_count * frame_size, "NIST_1A"), "{}",
          kConcatenatedMessage);
}

// ffmpeg decodes only the first of two concatenated MP4 files, and reports no error.
void check_mp4_boxes(ByteReader& file, ByteCount offset) {
  bool has_index = false;
  while (offset < file.get_size()) {
    ByteCount size = file.read_integer(offset, 4);
    if (size == 1) size = file.read_integer(offset + 8, 8);
    const std::string type(file.read_bytes(offset + 4, 4));
    require(!has_index || type != "moov", "{}", kConcatenatedMessage);
    has_index = has_index || type == "moov";
    const bool is_truncated = size > file.count_from(offset);
    require(!is_truncated || (type != "mdat" && type != "moov" && type != "moof"), "{}",
            kTruncatedMessage);
    if (size < 8 || is_truncated) break;
    offset += size;
  }
  require(has_index, "the MP4 file has no index (moov box): it is truncated, or was not closed");
}

constexpr std::string_view kEbmlSignature = "\x1A\x45\xDF\xA3";

// The timestamps of a second file would overlap those of the first.
void check_matroska_headers(ByteReader& file, ByteCount start) {
  const auto has_document_type = [&](ByteCount offset) {
    const std::string_view header = file.read_bytes(offset, 64);
    return header.contains("webm") || header.contains("matroska");
  };
  require(!file.find(kEbmlSignature, start + 1, file.get_size(), has_document_type), "{}",
          kConcatenatedMessage);
}

struct FfmpegContainer {
  ByteCount signature_offset = 0;
  std::string_view signature;
  std::string_view container;
  std::string_view demuxer;
};

// None of these demuxers opens another file or a URL.
constexpr auto kFfmpegContainers = std::to_array<FfmpegContainer>({
    {.signature_offset = 4, .signature = "ftyp", .container = "MP4", .demuxer = "mov"},
    {.signature_offset = 4, .signature = "moov", .container = "MP4", .demuxer = "mov"},
    {.signature_offset = 4, .signature = "mdat", .container = "MP4", .demuxer = "mov"},
    {.signature_offset = 4, .signature = "wide", .container = "MP4", .demuxer = "mov"},
    {.signature = kEbmlSignature, .container = "WebM or Matroska", .demuxer = "matroska"},
    {.signature = "\x30\x26\xB2\x75\x8E\x66\xCF\x11", .container = "WMA", .demuxer = "asf"},
    {.signature = "#!AMR", .container = "AMR", .demuxer = "amr"},
});

}  // namespace

SoundLayout find_sound_layout(ByteReader& file, bool has_mpeg_extension) {
  const ByteCount start = file.matches(0, "ID3") ? skip_tags(file, 0) : 0;
  require(start < file.get_size(), "the file is truncated: it holds only an ID3 tag");
  SoundLayout layout{.view = {.range = {.start = start, .size = file.count_from(start)}}};
  for (const ChunkSyntax& syntax : kChunkSyntaxes) {
    if (file.matches(start, syntax.signature))
      return ChunkParser(file, start, syntax).parse().value_or(layout);
  }
  if (file.matches(start, ".snd") || file.matches(start, "dns."))
    return parse_au_header(file, start);
  if (file.matches(start, "OggS")) return parse_ogg_pages(file, start);
  if (file.matches(start, "fLaC")) return parse_flac_frames(file, start);
  if (file.matches(start, "NIST_1A")) {
    check_sphere_header(file, start);
    layout.container = "SPHERE";
    return layout;
  }
  for (const FfmpegContainer& candidate : kFfmpegContainers) {
    if (!file.matches(start + candidate.signature_offset, candidate.signature)) continue;
    if (candidate.demuxer == "mov") check_mp4_boxes(file, start);
    if (candidate.demuxer == "matroska") check_matroska_headers(file, start);
    layout.container = candidate.container;
    layout.ffmpeg_demuxer = candidate.demuxer;
    return layout;
  }
  require(!file.matches(start, "#EXTM3U") && !file.matches(start, "ffconcat"),
          "not a readable sound file: it is a playlist");
  if (auto mpeg = parse_mpeg_frames(file, layout.view.range, has_mpeg_extension || start > 0))
    return *std::move(mpeg);
  // libsndfile would take any bytes that start like a frame header for MPEG audio.
  if (file.read_integer(start, 2) >= 0xFFE0) layout.view.patch = make_integer_patch(start, 0, 1);
  return layout;
}

}  // namespace glottis
