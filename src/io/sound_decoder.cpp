#include "io/sound_decoder.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>

#include "glottis/core/signal.hpp"
#include "glottis/io/paths.hpp"
#include "io/sound_ffmpeg.hpp"

namespace glottis {
namespace {

constexpr Index kDecoderBufferSize = 65536;
constexpr int kMaxDurationHours = 1000;

Index count_samples(SoundDecoder& decoder) {
  std::vector<float> buffer(kDecoderBufferSize);
  Index total = 0;
  while (const Index count =
             decoder.read(buffer.data(), kDecoderBufferSize / decoder.get_info().channels))
    total += count;
  return total;
}

SoundLayout find_file_layout(const RandomAccessFile& file, bool has_mpeg_extension) {
  ByteReader bytes(file.get_size(),
                   [&](ByteCount offset, std::span<char> out) { return file.read(offset, out); });
  require(bytes.get_size() > 0, "the file has no bytes");
  return find_sound_layout(bytes, has_mpeg_extension);
}

std::shared_ptr<const SoundSource> validate_source(std::shared_ptr<const RandomAccessFile> file,
                                                   const std::filesystem::path& path,
                                                   std::optional<SoundDecoder>& decoder) {
  const std::string extension = get_lower_extension(path);
  SoundLayout layout = find_file_layout(*file, extension == ".mp3" || extension == ".mp2");
  if (!layout.ffmpeg_demuxer.empty()) {
    file = std::make_shared<RandomAccessFile>(decode_with_ffmpeg(*file, layout));
    layout = find_file_layout(*file, false);
  }
  const auto source = std::make_shared<SoundSource>(
      SoundSource{.file = std::move(file), .view = layout.view, .mpeg = layout.mpeg});
  // Each of these means one encoding. Headerless .au and .snd files may have any, and are refused.
  constexpr auto kHeaderlessExtensions =
      std::to_array<std::string_view>({".gsm", ".sd2", ".vox", ".vox6", ".vox8"});
  if (layout.container.empty() && std::ranges::contains(kHeaderlessExtensions, extension))
    source->path = std::filesystem::absolute(path);

  const SF_INFO info = decoder.emplace(*source).get_info();
  check_sample_rate(info.samplerate);
  source->size = info.frames;
  if (layout.oversized_samples) {
    require(decoder->get_sample_size() > 0,
            "the file holds {} bytes of compressed sound, more than a {} header can describe",
            layout.oversized_samples->size, layout.container);
    source->raw_format = decoder->get_raw_format();
    source->view = {.range = *layout.oversized_samples};
    source->size = decoder.emplace(*source).get_info().frames;
  } else if (layout.mpeg && !layout.mpeg->has_length_tag) {
    source->size = layout.mpeg->frame_count * layout.mpeg->samples_per_frame -
                   layout.mpeg->skipped_sample_count;
  } else if (info.frames == SF_COUNT_MAX) {  // A FLAC file written to a pipe has no length.
    source->size = count_samples(*decoder);
    decoder.emplace(*source);
  }
  constexpr ByteCount kMaxEmptyFileSize = 16384;
  require(
      source->size > 0 || !layout.container.empty() || layout.view.range.size <= kMaxEmptyFileSize,
      "{}", kConcatenatedMessage);
  require(source->size <= Index{kMaxDurationHours} * 3600 * info.samplerate,
          "the header says that the sound is over {} hours long", kMaxDurationHours);
  return source;
}

std::shared_ptr<const RandomAccessFile> spool_standard_input() {
  require(!is_standard_input_terminal(), "standard input is a terminal; pipe a sound file to it");
  auto file = std::make_shared<RandomAccessFile>(RandomAccessFile::create_temporary());
  std::vector<char> buffer(kDecoderBufferSize);
  while (const std::size_t count = read_standard_input(buffer))
    file->append({buffer.data(), count});
  require(file->get_size() > 0, "standard input is empty");
  return file;
}

// Standard input can be read only once, so the result or the error is kept for later calls.
std::shared_ptr<const SoundSource> get_standard_input_source() {
  static const auto kResult = []() -> std::pair<std::shared_ptr<const SoundSource>, std::string> {
    try {
      std::optional<SoundDecoder> decoder;
      return {validate_source(spool_standard_input(), kStandardInputPath, decoder), {}};
    } catch (const Error& error) {
      return {nullptr, error.what()};
    }
  }();
  if (!kResult.first) throw Error(kResult.second);
  return kResult.first;
}

}  // namespace

SndfileHandle open_sndfile(const std::string& error_message,
                           const std::function<SNDFILE*()>& open) {
  // libsndfile keeps the cause of a failed open in a global variable.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  SndfileHandle handle(open(), &sf_close);
  if (!handle) throw Error(error_message + " (" + sf_strerror(nullptr) + ")");
  return handle;
}

SoundDecoder::SoundDecoder(const SoundSource& source)
    : source_(&source),
      byte_count_(static_cast<sf_count_t>(source.view.prefix.size() + source.view.range.size +
                                          source.view.padding_size)),
      info_(source.raw_format) {
  const std::string error_message = "not a readable sound file";
  if (source.path.empty()) {
    open_callbacks(error_message);
  } else {
    handle_ =
        open_sndfile(error_message, [&] { return sf_open(source.path.c_str(), SFM_READ, &info_); });
  }
}

SoundDecoder::SoundDecoder(const SF_INFO& raw_format)
    : byte_count_(SF_COUNT_MAX / 2), info_(raw_format) {
  const std::string error_message = "not a stream of sound with a header";
  if (raw_format.format == 0) {
    handle_ = open_sndfile(error_message,
                           [&] { return sf_open_fd(fileno(stdin), SFM_READ, &info_, SF_FALSE); });
    // A recorder cannot know its length, and writes 0 or about 2 or 4 GiB. libsndfile would stop
    // there, so the rest of such a stream is read as raw samples.
    constexpr Index kMinPlaceholderSize = 0x7EFF0000;
    const int type = info_.format & SF_FORMAT_TYPEMASK;
    const int frame_size = get_sample_size() * info_.channels;
    if ((type != SF_FORMAT_WAV && type != SF_FORMAT_WAVEX) || frame_size == 0 ||
        (info_.frames > 0 && info_.frames < kMinPlaceholderSize / frame_size))
      return;
    info_ = get_raw_format();
  }
  open_callbacks(error_message);
}

void SoundDecoder::open_callbacks(const std::string& error_message) {
  static SF_VIRTUAL_IO callbacks{
      .get_filelen = [](void* self) { return static_cast<SoundDecoder*>(self)->byte_count_; },
      .seek = [](sf_count_t offset, int origin, void* self) -> sf_count_t {
        SoundDecoder& decoder = *static_cast<SoundDecoder*>(self);
        const sf_count_t base = origin == SEEK_CUR   ? decoder.byte_position_
                                : origin == SEEK_END ? decoder.byte_count_
                                                     : 0;
        if (offset < -base || offset > SF_COUNT_MAX - base) return -1;
        return decoder.byte_position_ = base + offset;
      },
      .read = [](void* out, sf_count_t count, void* self) -> sf_count_t {
        SoundDecoder& decoder = *static_cast<SoundDecoder*>(self);
        count = std::min(count, decoder.byte_count_ - decoder.byte_position_);
        if (count <= 0) return 0;
        try {
          const std::span bytes(static_cast<char*>(out), count);
          count = static_cast<sf_count_t>(decoder.source_ != nullptr ? decoder.read_view(bytes)
                                                                     : read_standard_input(bytes));
          decoder.byte_position_ += count;
          return count;
        } catch (const Error& error) {
          decoder.read_error_ = error.what();
          return 0;
        }
      },
      .write = nullptr,
      .tell = [](void* self) { return static_cast<SoundDecoder*>(self)->byte_position_; }};
  handle_ = open_sndfile(error_message,
                         [&] { return sf_open_virtual(&callbacks, SFM_READ, &info_, this); });
}

std::size_t SoundDecoder::read_view(std::span<char> out) {
  const auto& [prefix, range, patch, padding_size] = source_->view;
  const ByteCount position = byte_position_;
  const std::size_t prefix_count =
      position < prefix.size() ? prefix.copy(out.data(), out.size(), position) : 0;
  out = out.subspan(prefix_count);
  const ByteCount offset = range.start + position - std::min<ByteCount>(position, prefix.size());
  const std::size_t stored_count =
      std::min<ByteCount>(out.size(), range.get_end() - std::min(offset, range.get_end()));
  const std::size_t count = source_->file->read(offset, out.first(stored_count));
  const ByteCount patch_end =
      std::min<ByteCount>(patch.offset + patch.bytes.size(), offset + count);
  for (ByteCount n = std::max(offset, patch.offset); n < patch_end; ++n)
    out[n - offset] = patch.bytes[n - patch.offset];
  if (count < stored_count) return prefix_count + count;
  std::ranges::fill(out.subspan(count), '\0');
  return prefix_count + out.size();
}

int SoundDecoder::get_sample_size() const {
  switch (info_.format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
      return 1;
    case SF_FORMAT_PCM_16:
      return 2;
    case SF_FORMAT_PCM_24:
      return 3;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT:
      return 4;
    case SF_FORMAT_DOUBLE:
      return 8;
    default:
      return 0;
  }
}

SF_INFO SoundDecoder::get_raw_format() const {
  const bool is_swapped = sf_command(handle_.get(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
  const bool is_little = (std::endian::native == std::endian::little) != is_swapped;
  return {.samplerate = info_.samplerate,
          .channels = info_.channels,
          .format = SF_FORMAT_RAW | (info_.format & SF_FORMAT_SUBMASK) |
                    (is_little ? SF_ENDIAN_LITTLE : SF_ENDIAN_BIG)};
}

// libsndfile reads 16-bit samples directly into a caller's shorts, but 8 KB at a time for floats.
Index SoundDecoder::read_pcm16(float* out, Index count) {
  const Index channel_count = info_.channels;
  pcm16_.resize(std::min(count * channel_count, kDecoderBufferSize));
  Index total = 0;
  while (total < count) {
    const Index expected = std::min(count - total, std::ssize(pcm16_) / channel_count);
    const Index actual = sf_readf_short(handle_.get(), pcm16_.data(), expected);
    std::transform(pcm16_.data(), pcm16_.data() + actual * channel_count,
                   out + total * channel_count,
                   [](short value) { return static_cast<float>(value) / 32768; });
    total += actual;
    if (actual < expected || sf_error(handle_.get()) != SF_ERR_NO_ERROR) break;
  }
  return total;
}

Index SoundDecoder::read(float* out, Index count) {
  if (count == 0) return 0;
  const Index actual = (info_.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16
                           ? read_pcm16(out, count)
                           : sf_readf_float(handle_.get(), out, count);
  if (!read_error_.empty()) throw Error(read_error_);
  if (sf_error(handle_.get()) != SF_ERR_NO_ERROR)
    throw Error("the file is truncated or damaged ({})", sf_strerror(handle_.get()));
  return actual;
}

bool SoundDecoder::seek(Index position) {
  return sf_seek(handle_.get(), position, SEEK_SET) == position;
}

std::shared_ptr<const SoundSource> open_sound_source(const std::filesystem::path& path,
                                                     std::optional<SoundDecoder>& decoder) {
  if (path.native() != kStandardInputPath)
    return validate_source(std::make_shared<RandomAccessFile>(RandomAccessFile::open(path)), path,
                           decoder);
  std::shared_ptr<const SoundSource> source = get_standard_input_source();
  decoder.emplace(*source);
  return source;
}

}  // namespace glottis
