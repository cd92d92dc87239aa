#include "glottis/core/signal.hpp"

namespace glottis {

void check_sample_rate(int sample_rate) {
  require(sample_rate >= kMinSampleRate && sample_rate <= kMaxSampleRate,
          "the sample rate is {} Hz; it must be from {} to {} Hz", sample_rate, kMinSampleRate,
          kMaxSampleRate);
}

void check_samples(SignalView sound, Index first_index) {
  if (can_be_analysed(sound.samples)) return;
  Index index = 0;
  while (std::abs(sound.samples[index]) <= kMaxSampleMagnitude) ++index;
  throw Error("sample {} (at {} ms) is {}", first_index + index,
              (first_index + index) * 1000 / sound.rate,
              std::isfinite(sound.samples[index]) ? "larger than 1e30" : "not finite");
}

}  // namespace glottis
