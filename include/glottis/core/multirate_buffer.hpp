#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "glottis/core/export.hpp"
#include "glottis/core/frames.hpp"
#include "glottis/core/resample.hpp"

namespace glottis {

/// The highest frequency that resampling from `sample_rate` to 16 kHz leaves unchanged.
inline double get_usable_bandwidth(int sample_rate) {
  return 0.43 * std::min(sample_rate, kRate16k);
}

/// A recording that arrives in blocks, buffered at 16 kHz and at 8 kHz. It is silent before its
/// start and after its end. Positions count samples at 8 kHz.
class GLOTTIS_API MultirateBuffer {
 public:
  static constexpr Index kFrameHop = kRate8k / kFrameRate;
  /// The maximum distance, in samples at 8 kHz, that a caller reads from its position.
  static constexpr Index kMargin = 512;

  explicit MultirateBuffer(int sample_rate);

  void reset();

  /// Allocates the storage for `sample_count` input samples at once.
  void reserve(Index sample_count);

  void check(std::span<const float> block) const;

  void push(std::span<const float> block, bool is_last);

  /// The number of frames, `hop` apart, that have `lookahead` samples available after them.
  [[nodiscard]] Index count_ready_frames(Index hop, Index lookahead) const {
    return divide_ceil(ended_ ? size() : std::max<Index>(size() - lookahead, 0), hop);
  }

  void discard_before(Index position);

  [[nodiscard]] const float* get_samples_16k(Index position) const {
    return samples_16k_.row(2 * position);
  }
  /// The whole recording. No samples may have been discarded.
  [[nodiscard]] std::span<const float> get_samples_16k() const {
    return samples_16k_.rows(0, 2 * size());
  }
  [[nodiscard]] const float* get_samples_8k(Index position) const {
    return samples_8k_.row(position);
  }
  /// The recording's length in samples at 8 kHz, so far.
  [[nodiscard]] Index size() const { return samples_8k_.end() - (ended_ ? kMargin : 0); }
  /// Whether every sample until 10 ms past `position` is the same. With the zero padding outside
  /// the recording, such a constant forms a step that resembles a click.
  [[nodiscard]] bool is_constant_until(Index position) const {
    return !first_change_ || *first_change_ > position + kFrameHop;
  }
  [[nodiscard]] bool ended() const { return ended_; }
  /// The sample rate of the input.
  [[nodiscard]] int get_sample_rate() const { return sample_rate_; }

 private:
  static int validate_sample_rate(int sample_rate) {
    check_sample_rate(sample_rate);
    return sample_rate;
  }

  void record_first_change(std::span<const float> block);

  int sample_rate_;
  Resampler resampler_16k_;
  Resampler resampler_8k_;
  SlidingBuffer<float> samples_16k_;
  SlidingBuffer<float> samples_8k_;
  Index input_count_ = 0;
  float first_sample_ = 0;
  std::optional<Index> first_change_;
  bool ended_ = false;
};

/// Feeds a whole recording to `push(block, is_last)`, in blocks that keep the work in the cache.
template <class Push>
void push_in_blocks(SignalView sound, Push push) {
  const std::size_t block_size = 96 * sound.rate / kFrameRate;
  for (; sound.samples.size() > block_size; sound.samples = sound.samples.subspan(block_size)) {
    push(sound.samples.first(block_size), false);
  }
  push(sound.samples, true);
}

}  // namespace glottis
