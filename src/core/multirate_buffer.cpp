#include "glottis/core/multirate_buffer.hpp"

namespace glottis {

MultirateBuffer::MultirateBuffer(int sample_rate)
    : sample_rate_(validate_sample_rate(sample_rate)),
      resampler_16k_(sample_rate, kRate16k),
      resampler_8k_(kRate16k, kRate8k) {
  reset();
}

void MultirateBuffer::reset() {
  resampler_16k_.reset();
  resampler_8k_.reset();
  samples_16k_.reset(2 * kMargin);
  samples_8k_.reset(kMargin);
  input_count_ = 0;
  first_change_.reset();
  ended_ = false;
}

void MultirateBuffer::reserve(Index sample_count) {
  const Index size_8k = divide_ceil(sample_count * kRate8k, sample_rate_) + 2 * kMargin + 1;
  samples_16k_.reserve(2 * size_8k);
  samples_8k_.reserve(size_8k);
}

void MultirateBuffer::check(std::span<const float> block) const {
  require(!ended_, "the recording has ended; call reset() to start another");
  check_samples({.samples = block, .rate = sample_rate_}, input_count_);
}

void MultirateBuffer::push(std::span<const float> block, bool is_last) {
  check(block);
  record_first_change(block);
  input_count_ += std::ssize(block);
  const Index previous_end = samples_16k_.end();
  resampler_16k_.push(block, is_last, samples_16k_);
  resampler_8k_.push(samples_16k_.rows(previous_end, samples_16k_.end()), is_last, samples_8k_);
  if (is_last) {
    samples_16k_.append_zeros(2 * kMargin);
    samples_8k_.append_zeros(kMargin);
    ended_ = true;
  }
}

void MultirateBuffer::discard_before(Index position) {
  samples_16k_.discard_before(2 * (position - kMargin));
  samples_8k_.discard_before(position - kMargin);
}

void MultirateBuffer::record_first_change(std::span<const float> block) {
  if (first_change_ || block.empty()) return;
  if (input_count_ == 0) first_sample_ = block.front();
  const auto change = std::ranges::find_if(block, [&](float x) { return x != first_sample_; });
  if (change != block.end())
    first_change_ = (input_count_ + (change - block.begin())) * kRate8k / sample_rate_;
}

}  // namespace glottis
