#pragma once

#include <string_view>

#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/core/windows.hpp"
#include "lp/closed_phase.hpp"

namespace glottis {

/// The default formant network's input for each frame. The power spectrum identifies which peak is
/// which formant. It has no phase, so at high F0 it locates a peak between harmonics poorly; the
/// closed-phase all-pole spectrum supplies that position.
class FormantFeatures {
  static constexpr Index kWindowSize = 480;
  static constexpr Index kFineBins = 128;   // 31 Hz apart, to 4 kHz.
  static constexpr Index kCoarseBins = 48;  // 62 Hz apart, to 7 kHz.
  static constexpr Index kAllPoleBins = 107;

 public:
  static constexpr std::string_view kName = "spectrum-closed-phase-1";
  static constexpr Index kFeatureCount =
      kFineBins + kCoarseBins + kAllPoleBins + LevelHistory::kSize;
  static constexpr Index kHop = MultirateBuffer::kFrameHop;
  static constexpr Index kLookaheadSamples = ClosedPhaseLp::kLookaheadSamples;
  static constexpr Index kHistoryFrames = LevelHistory::kHistoryFrames;

  void begin_rows(std::span<const float*> centres, float* rows, Index stride) {
    closed_phase_(centres, fits_.data());
    for (Index k = 0; k < std::ssize(centres); ++k)
      inverse_power_(fits_[k], rows + k * stride + kFineBins + kCoarseBins);
  }

  void operator()(const MultirateBuffer& speech, Index frame, float* out) {
    const float log_peak =
        extract_frame(speech.get_samples_16k(frame * kHop) - kWindowSize / 2, 0.9F, samples_);
    const float* power = spectrum_(samples_.data()).data() + 1;
    std::copy_n(power, kFineBins, out);
    for (Index k = 0; k < kCoarseBins; ++k) {
      out[kFineBins + k] = 0.5F * (power[kFineBins + 2 * k] + power[kFineBins + 2 * k + 1]);
    }
    const float log_power = to_log_shape(out, kFineBins + kCoarseBins) + 2 * log_peak;
    out += kFineBins + kCoarseBins;
    to_log_shape(out, kAllPoleBins);
    levels_.write_features(frame, log_power, out + kAllPoleBins);
  }

 private:
  Eigen::ArrayXf samples_{kWindowSize};
  PowerSpectrum spectrum_{hann(kWindowSize), 512};
  ClosedPhaseLp closed_phase_;
  std::array<Predictor, simd::kMaxLaneCount> fits_;
  InversePower inverse_power_{ClosedPhaseLp::kOrder, kAllPoleBins, 36.0 / kRate8k};
  LevelHistory levels_;
};

}  // namespace glottis
