#pragma once

#include <span>
#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/core/simd.hpp"
#include "glottis/core/sliding_buffer.hpp"

namespace glottis {

/// Changes the sample rate with a polyphase windowed sinc, block by block and with no shift in
/// time. The band up to 87% of the lower Nyquist frequency is flat, and free of aliases and images
/// to 70 dB.
class GLOTTIS_API Resampler {
 public:
  Resampler(int input_sample_rate, int output_sample_rate);

  void reset();

  /// Appends to `output` all the samples that the input so far determines. If `is_last` is set,
  /// that is every sample that lies before the input's end.
  void push(std::span<const float> block, bool is_last, SlidingBuffer<float>& output);

 private:
  [[nodiscard]] Index get_first_input_index() const {
    return output_count_ * down_ / up_ - tap_count_ / 2 + 1;
  }

  void design_filters();

  Index up_ = 1;
  Index down_ = 1;
  Index tap_count_ = 0;
  Index phase_count_ = 0;
  AlignedVector<float> filters_;
  SlidingBuffer<float> input_;
  Index output_count_ = 0;
};

GLOTTIS_API Signal resample(SignalView sound, int sample_rate);

}  // namespace glottis
