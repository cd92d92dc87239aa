#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "glottis/core/eigen.hpp"
#include "glottis/core/fft.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/core/simd.hpp"

namespace glottis {

/// Fills `out` with x[n] − `emphasis`·x[n−1], minus its mean and scaled to a peak of 1, and returns
/// the logarithm of the peak before scaling. Neither offset nor level then matters, and no square
/// overflows. Silence and a constant give zeros.
inline float extract_frame(const float* x, float emphasis, Eigen::ArrayXf& out) {
  return std::log(simd::emphasise_and_scale(x, emphasis, out.data(), out.size()));
}

/// Power spectra of windowed frames.
class PowerSpectrum {
 public:
  PowerSpectrum(Eigen::ArrayXf window, Index fft_size)
      : window_(std::move(window)), fft_(fft_size), power_(fft_size / 2 + 1) {}

  /// The power in each bin from 0 Hz to the Nyquist frequency; valid until the next call.
  const Eigen::ArrayXf& operator()(const float* frame) {
    simd::multiply(frame, window_.data(), fft_.samples().data(), window_.size());
    fft_.find_power(power_.data());
    return power_;
  }

 private:
  Eigen::ArrayXf window_;
  Fft fft_;
  Eigen::ArrayXf power_;
};

/// Turns powers into a network's inputs: logarithms, floored 70 dB under the peak, minus their
/// mean, in units of about 10 dB. Returns the logarithm of the total power.
inline float to_log_shape(float* powers, Index size) {
  constexpr float kPowerFloor = 1e-20F;
  const float total = simd::sum(powers, size);
  simd::log_above(powers, size, 1e-7F * simd::peak(powers, size) + kPowerFloor);
  simd::centre_and_scale(powers, size, 0.4F);
  return std::log(total + kPowerFloor);
}

/// Features that give a frame's level relative to the frames 1, 2, 4, 8 and 16 earlier. They do not
/// depend on the recording's gain.
class LevelHistory {
 public:
  static constexpr Index kSize = 5;
  static constexpr Index kHistoryFrames = 16;

  void write_features(Index frame, float log_power, float* out) {
    if (frame == 0) levels_.fill(log_power);
    for (Index k = 0; k < kSize; ++k) {
      const float earlier = levels_[(frame + kHistoryFrames - (Index{1} << k)) % kHistoryFrames];
      out[k] = 0.4F * std::clamp(log_power - earlier, -12.0F, 12.0F);
    }
    levels_[frame % kHistoryFrames] = log_power;
  }

 private:
  std::array<float, kHistoryFrames> levels_{};
};

}  // namespace glottis
