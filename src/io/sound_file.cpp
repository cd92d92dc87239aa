#include "glottis/io/sound_file.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "glottis/io/paths.hpp"
#include "io/flow_tag.hpp"
#include "io/sound_decoder.hpp"

namespace glottis {
namespace {

constexpr Index kReadBlockSize = 16384;  // Samples of all channels together.

int get_output_format(const std::filesystem::path& path) {
  const std::string extension = get_lower_extension(path);
  if (extension == ".wav") return SF_FORMAT_WAV | SF_FORMAT_FLOAT;
  if (extension == ".flac") return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
  if (extension == ".aiff" || extension == ".aif") return SF_FORMAT_AIFF | SF_FORMAT_PCM_24;
  throw Error(path.string() + ": a sound's name must end in .wav, .flac or .aiff");
}

// libsndfile stops at the length in a header, which a recorder may have estimated.
void check_end_of_stream() {
  std::array<char, 16384> trailer{};  // Tags may follow the samples.
  require(read_standard_input(trailer) < trailer.size(),
          "it goes on past the length in its header; pipe raw samples and set `rate`");
}

}  // namespace

struct SoundReader::Handle {
  SoundDecoder& get_decoder() {
    if (!decoder) throw Error("the sound has no open decoder");
    return *decoder;
  }

  Index read(float* out, Index count) {
    if (source) count = std::min(count, source->size - position);
    const Index actual = get_decoder().read(out, count);
    position += actual;
    if (actual < count) {
      require(!source, "the file is truncated or damaged: decoding ends at sample {} of {}",
              position, source ? source->size : 0);
      check_end_of_stream();
    }
    return actual;
  }

  // Reads at most `count` samples of each channel into `block`.
  Index read_block(Index count) {
    block.resize(kReadBlockSize);
    return read(block.data(), std::min(count, kReadBlockSize / info.channels));
  }

  void decode_to(Index target) {
    if (target < position) {
      require(source != nullptr, "cannot seek backward in a stream");
      position = 0;
      decoder.emplace(*source);
    }
    while (position < target && read_block(target - position) > 0) {
    }
  }

  void store_format() {
    info = get_decoder().get_info();
    has_fast_seek = source && info.seekable != 0 && info.frames != SF_COUNT_MAX &&
                    get_decoder().get_sample_size() > 0;
  }

  std::shared_ptr<const SoundSource> source;  // Null for a stream.
  std::optional<SoundDecoder> decoder;
  SF_INFO info{};
  bool has_fast_seek = false;
  Index position = 0;
  std::vector<float> block;
};

SoundReader::SoundReader() : handle_(std::make_unique<Handle>()) {}

SoundReader::SoundReader(const std::filesystem::path& path) : SoundReader() {
  handle_->source = open_sound_source(path, handle_->decoder);
  handle_->store_format();
}

SoundReader SoundReader::standard_input(int raw_rate) {
  SoundReader reader;
  const SF_INFO raw_format{.samplerate = raw_rate,
                           .channels = 1,
                           .format = SF_FORMAT_RAW | SF_FORMAT_PCM_16 | SF_ENDIAN_LITTLE};
  reader.handle_->decoder.emplace(raw_rate > 0 ? raw_format : SF_INFO{});
  reader.handle_->store_format();
  check_sample_rate(reader.rate());
  return reader;
}

SoundReader::SoundReader(SoundReader&&) noexcept = default;
SoundReader& SoundReader::operator=(SoundReader&&) noexcept = default;
SoundReader::~SoundReader() = default;

SoundReader SoundReader::reopen() const {
  require(handle_->source != nullptr, "cannot reopen a stream");
  SoundReader reader;
  reader.handle_->source = handle_->source;
  reader.handle_->decoder.emplace(*handle_->source);
  reader.handle_->store_format();
  return reader;
}

int SoundReader::rate() const { return handle_->info.samplerate; }
int SoundReader::channels() const { return handle_->info.channels; }
Index SoundReader::size() const { return handle_->source ? handle_->source->size : 0; }
Index SoundReader::position() const { return handle_->position; }
bool SoundReader::has_fast_seek() const { return handle_->has_fast_seek; }
const SoundSource* SoundReader::get_source() const { return handle_->source.get(); }

void SoundReader::seek(Index position) {
  Handle& handle = *handle_;
  if (position == handle.position) return;
  // A seek in a FLAC file costs as much as decoding a few blocks.
  const bool is_near = position > handle.position && position - handle.position < kReadBlockSize;
  if (is_near || !has_fast_seek()) return handle.decode_to(position);
  require(handle.get_decoder().seek(position),
          "the file is truncated or damaged: cannot seek to sample {} of {}", position, size());
  handle.position = position;
}

Index SoundReader::read_interleaved(std::span<float> out) {
  return handle_->read(out.data(), std::ssize(out) / channels());
}

Index SoundReader::read_channel(int channel, std::span<float> out) {
  require(channel >= 1 && channel <= channels(),
          "there is no channel {}; the file has {}, counted from 1", channel, channels());
  if (channels() == 1) return read_interleaved(out);
  const Index stride = channels();
  Index total = 0;
  while (const Index count = handle_->read_block(std::ssize(out) - total)) {
    for (Index n = 0; n < count; ++n) out[total + n] = handle_->block[n * stride + channel - 1];
    total += count;
  }
  return total;
}

void check_sound_extension(const std::filesystem::path& path) { get_output_format(path); }

struct SoundWriter::Handle {
  Handle(const std::filesystem::path& path, OverwritePolicy overwrite)
      : name(path.string()), output(path, overwrite) {}

  std::string name;
  OutputFile output;
  std::size_t sample_count = 0;
  bool has_full_scale = false;
  SndfileHandle file{nullptr, &sf_close};
};

SoundWriter::SoundWriter(const std::filesystem::path& path, int sample_rate,
                         OverwritePolicy overwrite, SoundContent content) {
  SF_INFO info{.samplerate = sample_rate, .channels = 1, .format = get_output_format(path)};
  handle_ = std::make_unique<Handle>(path, overwrite);
  handle_->has_full_scale = (info.format & SF_FORMAT_SUBMASK) != SF_FORMAT_FLOAT;
  try {
    handle_->file = open_sndfile(handle_->name + ": cannot write the sound", [&] {
      return sf_open_fd(handle_->output.descriptor(), SFM_WRITE, &info, SF_FALSE);
    });
  } catch (const Error& error) {
    throw OutputError(error.what());
  }
  SNDFILE* file = handle_->file.get();
  // The peak chunk holds the time of writing, and the same sound must give the same bytes.
  sf_command(file, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  sf_command(file, SFC_SET_CLIPPING, nullptr, SF_TRUE);
  if (content == SoundContent::kGlottalFlow)
    sf_set_string(file, SF_STR_COMMENT, std::string(kGlottalFlowTag).c_str());
  sf_command(file, SFC_UPDATE_HEADER_NOW, nullptr, 0);
}

SoundWriter::SoundWriter(SoundWriter&&) noexcept = default;
SoundWriter& SoundWriter::operator=(SoundWriter&&) noexcept = default;
SoundWriter::~SoundWriter() = default;

void SoundWriter::write(std::span<const float> samples) {
  const Index count = std::ssize(samples);
  handle_->sample_count += samples.size();
  // WAV and AIFF count their bytes in 32 bits, and libsndfile would let that wrap.
  require(handle_->sample_count <= 1'000'000'000, "{}: a sound may have at most a billion samples",
          handle_->name);
  require(!handle_->has_full_scale || simd::all_within(samples.data(), count, 1),
          "{}: the sound goes over full scale, which only a .wav file holds", handle_->name);
  if (sf_write_float(handle_->file.get(), samples.data(), count) != count)
    throw OutputError(handle_->name + ": " + sf_strerror(handle_->file.get()));
}

void SoundWriter::commit() {
  if (const int code = sf_close(handle_->file.release()))
    throw OutputError(handle_->name + ": " + sf_error_number(code));
  handle_->output.commit();
}

}  // namespace glottis
