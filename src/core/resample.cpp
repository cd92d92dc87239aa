#include "glottis/core/resample.hpp"

#include <algorithm>
#include <numeric>

namespace glottis {

Resampler::Resampler(int input_sample_rate, int output_sample_rate) {
  require(input_sample_rate > 0 && output_sample_rate > 0,
          "sample rates must be positive, got {} Hz and {} Hz", input_sample_rate,
          output_sample_rate);
  const int divisor = std::gcd(input_sample_rate, output_sample_rate);
  up_ = output_sample_rate / divisor;
  down_ = input_sample_rate / divisor;
  if (up_ != down_) design_filters();
  reset();
}

void Resampler::reset() {
  input_.reset(tap_count_ / 2);
  output_count_ = 0;
}

void Resampler::push(std::span<const float> block, bool is_last, SlidingBuffer<float>& output) {
  if (up_ == down_) return output.append(block);
  input_.append(block);
  if (is_last) input_.append_zeros(tap_count_ / 2);
  const Index ready_count =
      divide_ceil(std::max<Index>(input_.end() - tap_count_ / 2, 0) * up_, down_);
  const Index count = ready_count - output_count_;
  simd::polyphase({.filters = filters_.data(),
                   .taps = tap_count_,
                   .phases = phase_count_,
                   .up = up_,
                   .down = down_},
                  input_.row(get_first_input_index()), output_count_ * down_ % up_,
                  output.extend(count), count);
  output_count_ = ready_count;
  input_.discard_before(get_first_input_index());
}

void Resampler::design_filters() {
  // When downsampling, the transition straddles the new Nyquist frequency: that halves the
  // filter, and keeps the band's top flat for all-pole fits. When upsampling, it must end below
  // the first image.
  const bool is_upsampling = up_ > down_;
  const double ratio = static_cast<double>(up_) / static_cast<double>(down_);
  const double cutoff = is_upsampling ? 0.935 : ratio;
  tap_count_ = is_upsampling ? 80 : 16 * static_cast<Index>(std::ceil(36 / ratio / 16));
  // Unusual rate ratios have too many phases to store. The nearest of 4096 is within 70 dB.
  phase_count_ = std::min<Index>(up_, std::max<Index>(static_cast<Index>(4096 * cutoff), 1));
  filters_.resize((phase_count_ + 1) * tap_count_);
  const float half = static_cast<float>(tap_count_) / 2;
  const Eigen::ArrayXf positions = Eigen::ArrayXf::LinSpaced(tap_count_, 1 - half, half);
  Eigen::ArrayXf distance(tap_count_);
  for (Index phase = 0; phase <= phase_count_; ++phase) {
    distance =
        (positions - static_cast<float>(phase) / static_cast<float>(phase_count_)).abs().max(1e-6F);
    auto filter = Eigen::ArrayXf::Map(&filters_[phase * tap_count_], tap_count_);
    // The exponential of a semicircle is as good a window as Kaiser's, with no Bessel function.
    filter = (7.4F * (1 - (distance / half).square()).max(0.0F).sqrt()).exp() *
             (static_cast<float>(kPi * cutoff) * distance).sin() / distance;
    filter /= filter.sum();  // Per phase, or a DC offset would become a tone.
  }
}

Signal resample(SignalView sound, int sample_rate) {
  SlidingBuffer<float> output;
  Resampler(sound.rate, sample_rate).push(sound.samples, true, output);
  return {.samples = as_array(output.rows(0, output.end())), .rate = sample_rate};
}

}  // namespace glottis
