#pragma once

#include <sndfile.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "glottis/core/numbers.hpp"
#include "io/sound_length.hpp"
#include "platform/random_access_file.hpp"

namespace glottis {

using SndfileHandle = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

/// Calls `open`, one of libsndfile's, and throws `error_message` with the cause if it fails.
SndfileHandle open_sndfile(const std::string& error_message, const std::function<SNDFILE*()>& open);

/// A validated sound. It is immutable, and shared by a reader and those reopened from it.
struct SoundSource {
  std::shared_ptr<const RandomAccessFile> file;  ///< The input, or a spooled or decoded copy.
  FileView view;
  SF_INFO raw_format{};  ///< Zero unless `view` has no header.
  /// Set instead of `view` for the formats that libsndfile recognises only by their names.
  std::filesystem::path path;
  Index size = 0;  ///< Samples in each channel.
  std::optional<MpegFrames> mpeg;
};

/// One libsndfile decoder. libsndfile holds its address, so it cannot be moved.
class SoundDecoder {
 public:
  /// `source` must stay alive while the decoder is used.
  explicit SoundDecoder(const SoundSource& source);
  /// Decodes standard input as a stream. `raw_format` is zero if it has a header.
  explicit SoundDecoder(const SF_INFO& raw_format);
  SoundDecoder(const SoundDecoder&) = delete;
  SoundDecoder& operator=(const SoundDecoder&) = delete;
  ~SoundDecoder() = default;

  [[nodiscard]] const SF_INFO& get_info() const { return info_; }

  /// The bytes in a sample, or 0 if each depends on those before it, as in a lossy format.
  [[nodiscard]] int get_sample_size() const;

  /// The format of the same samples without their header, if `get_sample_size()` is positive.
  [[nodiscard]] SF_INFO get_raw_format() const;

  /// Reads `count` samples of each channel, interleaved, or fewer at the end. Returns their number.
  Index read(float* out, Index count);

  /// Returns whether it succeeded.
  bool seek(Index position);

 private:
  void open_callbacks(const std::string& error_message);
  std::size_t read_view(std::span<char> out);
  Index read_pcm16(float* out, Index count);

  const SoundSource* source_ = nullptr;  // Null for standard input.
  sf_count_t byte_count_ = 0;
  sf_count_t byte_position_ = 0;
  std::string read_error_;  // An exception must not pass through libsndfile.
  std::vector<short> pcm16_;
  SF_INFO info_{};
  SndfileHandle handle_{nullptr, &sf_close};
};

/// Identifies and validates a file, or standard input if `path` is "-", and decodes it with ffmpeg
/// if libsndfile cannot. `decoder` receives a decoder at position 0.
std::shared_ptr<const SoundSource> open_sound_source(const std::filesystem::path& path,
                                                     std::optional<SoundDecoder>& decoder);

}  // namespace glottis
