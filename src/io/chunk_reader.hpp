#pragma once

#include <algorithm>
#include <vector>

#include "glottis/core/chunk.hpp"
#include "glottis/io/sound_file.hpp"

namespace glottis {

/// Reads one channel of a file chunk by chunk. It buffers the overlap, so that consecutive chunks
/// never seek backward, which in a lossy file means decoding from the start.
class ChunkReader {
 public:
  ChunkReader(SoundReader& reader, int channel) : reader_(reader), channel_(channel) {}

  /// Checked samples, valid until the next call.
  SignalView read(const Chunk& chunk) {
    const Index offset = chunk.first_sample - first_sample_;
    if (offset >= 0 && offset <= std::ssize(samples_)) {
      samples_.erase(samples_.begin(), samples_.begin() + offset);
    } else {
      samples_.clear();
    }
    first_sample_ = chunk.first_sample;
    const Index reused_count = std::min(std::ssize(samples_), chunk.end_sample - first_sample_);
    samples_.resize(chunk.end_sample - first_sample_);
    reader_.seek(first_sample_ + reused_count);
    samples_.resize(reused_count +
                    reader_.read_channel(channel_, std::span(samples_).subspan(reused_count)));
    const SignalView sound{.samples = samples_, .rate = reader_.rate()};
    check_samples(sound, first_sample_);
    return sound;
  }

 private:
  SoundReader& reader_;
  int channel_;
  Index first_sample_ = 0;
  std::vector<float> samples_;
};

}  // namespace glottis
