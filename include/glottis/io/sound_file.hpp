#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "glottis/core/export.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/platform/output_file.hpp"

namespace glottis {

struct ChannelChoice {
  int channel = 1;  ///< Counted from 1.
  /// Another channel that holds a different sound, such as a second talker; or 0.
  int competitor = 0;

  /// The warning for a user if there is a `competitor`.
  [[nodiscard]] std::string notice() const {
    return "channels " + std::to_string(channel) + " and " + std::to_string(competitor) +
           " hold different sounds; only channel " + std::to_string(channel) +
           " was analysed (`channel` picks another)";
  }
};

struct SoundSource;

/// Reads the formats of libsndfile and, through the ffmpeg program, AAC, MP4 and WebM. Errors give
/// the cause but not the path.
class GLOTTIS_API SoundReader {
 public:
  /// Throws if the file is missing, is not a sound, or is truncated, damaged or concatenated. The
  /// path "-" is standard input, which is copied to a temporary file once in a process.
  explicit SoundReader(const std::filesystem::path& path);
  /// Streams standard input, without seeking; `size()` is 0. With a `raw_rate`, the stream has no
  /// header and is one channel of 16-bit little-endian samples at that rate.
  static SoundReader standard_input(int raw_rate = 0);
  SoundReader(SoundReader&& other) noexcept;
  SoundReader& operator=(SoundReader&& other) noexcept;
  ~SoundReader();

  /// Another reader of the same sound, at position 0. It shares the open file and any decoded data,
  /// and validates nothing again. Any thread may call it.
  [[nodiscard]] SoundReader reopen() const;

  [[nodiscard]] int rate() const;
  [[nodiscard]] int channels() const;
  /// The number of samples in each channel.
  [[nodiscard]] Index size() const;
  [[nodiscard]] double duration() const { return static_cast<double>(size()) / rate(); }

  /// Whether `seek` takes constant time. Otherwise it decodes up to the new position, because the
  /// samples of a lossy format depend on the decoder's state.
  [[nodiscard]] bool has_fast_seek() const;

  [[nodiscard]] Index position() const;
  void seek(Index position);

  /// Both return the number of samples read from each channel, which is short only at the end.
  Index read_interleaved(std::span<float> out);
  /// Channels count from 1.
  Index read_channel(int channel, std::span<float> out);

  /// For the library's own use. Null for a stream.
  [[nodiscard]] const SoundSource* get_source() const;

 private:
  SoundReader();

  struct Handle;
  std::unique_ptr<Handle> handle_;
};

/// Throws unless a `SoundWriter` supports the extension of `path`.
GLOTTIS_API void check_sound_extension(const std::filesystem::path& path);

enum class SoundContent : std::uint8_t {
  kAudio,
  kGlottalFlow,  ///< Tagged in its header, so that `find_sounds` skips it in a directory.
};

/// Writes one channel as 24-bit FLAC, 24-bit AIFF or float WAV, according to the extension of
/// `path`. The file does not exist before `commit`.
class GLOTTIS_API SoundWriter {
 public:
  SoundWriter(const std::filesystem::path& path, int sample_rate, OverwritePolicy overwrite,
              SoundContent content = SoundContent::kAudio);
  SoundWriter(SoundWriter&& other) noexcept;
  SoundWriter& operator=(SoundWriter&& other) noexcept;
  ~SoundWriter();

  void write(std::span<const float> samples);
  void commit();

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

inline void write_sound(const std::filesystem::path& path, SignalView sound,
                        OverwritePolicy overwrite = OverwritePolicy::kReplace) {
  SoundWriter writer(path, sound.rate, overwrite);
  writer.write(sound.samples);
  writer.commit();
}

}  // namespace glottis
