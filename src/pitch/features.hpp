#pragma once

#include <string_view>

#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/lp/predictor.hpp"
#include "pitch/correlations.hpp"

namespace glottis {

/// The pitch network's input for each frame: correlations, for low F0; the harmonic spectrum, for
/// high F0 and noise; and the level every 5 ms, which locates voicing boundaries.
class PitchFeatures {
  static constexpr Index kLags = Correlations::kLags;
  static constexpr Index kLeadSamples = 104;  // Centres the correlations at a lag of 10 ms.
  static constexpr Index kWindowSize = 256;
  static constexpr Index kFineBins = 56;   // 31 Hz apart.
  static constexpr Index kBandCount = 14;  // Five bins each.
  static constexpr Index kSubframeCount = 5;

 public:
  static constexpr std::string_view kName = "correlation-harmonics-1";
  static constexpr Index kFeatureCount =
      kLags + kFineBins + kBandCount + kSubframeCount + LevelHistory::kSize;
  static constexpr Index kHop = MultirateBuffer::kFrameHop;
  static constexpr Index kLookaheadSamples = Correlations::kSize - kLeadSamples;
  static constexpr Index kHistoryFrames = LevelHistory::kHistoryFrames;

  static void begin_rows(std::span<const float*> centres, float* rows, Index stride) {
    for (const float*& centre : centres) centre -= kLeadSamples;
    Correlations::write(centres, rows, stride);
  }

  void operator()(const MultirateBuffer& speech, Index frame, float* out) {
    const float* centre = speech.get_samples_8k(frame * kHop);
    out += kLags;

    const float log_peak = extract_frame(centre - kWindowSize / 2, 0.7F, emphasised_);
    const float* power = spectrum_(emphasised_.data()).data() + 1;
    std::copy_n(power, kFineBins, out);
    Eigen::RowVectorXf::Map(out + kFineBins, kBandCount) =
        Eigen::Matrix<float, 5, kBandCount>::Map(power + kFineBins).colwise().mean();
    const float log_power = to_log_shape(out, kFineBins + kBandCount) + 2 * log_peak;
    out += kFineBins + kBandCount;

    const float* subframes = emphasised_.data() + kWindowSize / 2 - kSubframeCount * 20;
    for (Index k = 0; k < kSubframeCount; ++k)
      out[k] = simd::dot(subframes + 40 * k, subframes + 40 * k, 40);
    to_log_shape(out, kSubframeCount);
    levels_.write_features(frame, log_power, out + kSubframeCount);
  }

 private:
  Eigen::ArrayXf emphasised_{kWindowSize};
  PowerSpectrum spectrum_{hann(kWindowSize), kWindowSize};
  LevelHistory levels_;
};

/// The GCI network's input for each 2 ms: the waveform and its LP residual, each scaled by its RMS
/// over the surrounding 32 ms.
class GciFeatures {
  static constexpr Index kOrder = 10;
  static constexpr Index kWindowSize = 256;
  static constexpr Index kRowsPerFit = 5;

 public:
  static constexpr std::string_view kName = "residual-waveform-1";
  static constexpr Index kHop = 16;
  static constexpr Index kFeatureCount = 2 * kHop + 1 + LevelHistory::kSize;
  static constexpr Index kLookaheadSamples = kWindowSize / 2 + kRowsPerFit * kHop / 2;
  static constexpr Index kHistoryFrames = (LevelHistory::kHistoryFrames + 1) * kRowsPerFit;

  /// A `sign` of −1 inverts the signal.
  explicit GciFeatures(float sign = 1) : sign_(sign) {}

  void operator()(const MultirateBuffer& speech, Index row, float* out) {
    if (row % kRowsPerFit == 0) update_frame(speech, row);
    const Index offset = (kWindowSize - kRowsPerFit * kHop) / 2 + row % kRowsPerFit * kHop;
    Eigen::ArrayXf::Map(out, kHop) = residual_.segment<kHop>(offset) * (sign_ * residual_gain_);
    Eigen::ArrayXf::Map(out + kHop, kHop) =
        waveform_.segment<kHop>(offset) * (sign_ * waveform_gain_);
    std::ranges::copy(levels_, out + 2 * kHop);
  }

 private:
  void update_frame(const MultirateBuffer& speech, Index row) {
    const float* first =
        speech.get_samples_8k(row * kHop + kRowsPerFit * kHop / 2) - kWindowSize / 2;
    const float log_emphasised = extract_frame(first - kOrder, 0.9F, emphasised_);
    windowed_ = emphasised_.tail<kWindowSize>() * window_;
    inverse_filter(autocorrelation_lp(as_span(windowed_), kOrder, 1e-4),
                   emphasised_.data() + kOrder, as_span(residual_));
    const float log_waveform = extract_frame(first, 0.0F, waveform_);

    residual_gain_ = compute_inverse_rms(residual_);
    waveform_gain_ = compute_inverse_rms(waveform_);
    const float log_level = log_waveform - std::log(waveform_gain_);
    levels_[0] = std::clamp(log_emphasised - std::log(residual_gain_) - log_level + 2, -4.0F, 4.0F);
    history_.write_features(row / kRowsPerFit, 2 * log_level, &levels_[1]);
  }

  float compute_inverse_rms(const Eigen::ArrayXf& samples) {
    windowed_ = samples * window_;
    return 1 /
           std::sqrt(simd::dot(windowed_.data(), samples.data(), kWindowSize) * 2 / kWindowSize +
                     1e-8F);
  }

  float sign_;
  Eigen::ArrayXf window_ = hann(kWindowSize);
  Eigen::ArrayXf emphasised_{kOrder + kWindowSize};
  Eigen::ArrayXf windowed_{kWindowSize};
  Eigen::ArrayXf residual_{kWindowSize};
  Eigen::ArrayXf waveform_{kWindowSize};
  float residual_gain_ = 0;
  float waveform_gain_ = 0;
  LevelHistory history_;
  std::array<float, 1 + LevelHistory::kSize> levels_{};
};

}  // namespace glottis
