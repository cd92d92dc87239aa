#pragma once

#include <Eigen/Core>
#include <algorithm>

#include "glottis/core/spectrum.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/pitch/pitched_speech.hpp"

namespace glottis {

/// Cepstral peak prominence (Hillenbrand, Cleveland and Erickson 1994), plain and smoothed, summed
/// over the voiced frames of a recording's chunks. docs/voice.md gives the settings, on which
/// values depend.
class CepstralPeak {
 public:
  /// Adds the frames that lie in `output_range`.
  void add(const PitchedSpeech& voice, TimeRange output_range) {
    PowerCepstrum compute_cepstrum;
    for (Index n = 0; n < std::ssize(voice.pitch); ++n) {
      if (!voice.pitch[n].voiced() || !output_range.contains(voice.pitch[n].time + 1e-9)) continue;
      const float* centre = voice.speech.get_samples_8k(n * MultirateBuffer::kFrameHop);
      Eigen::ArrayXf power = compute_cepstrum(centre);
      plain_.add(compute_prominence(power));
      for (const Index shift : {-60, -30, 30, 60}) power += compute_cepstrum(centre + shift);
      const Eigen::ArrayXf raw = power;
      power.segment(2, kQuefrencyCount - 4) =
          0.5F * (raw.head(kQuefrencyCount - 4) + raw.tail(kQuefrencyCount - 4));
      for (Index k = 1; k < 4; ++k)
        power.segment(2, kQuefrencyCount - 4) += raw.segment(k, kQuefrencyCount - 4);
      smoothed_.add(compute_prominence(power));
    }
  }

  void add(const CepstralPeak& other) {
    plain_.add(other.plain_);
    smoothed_.add(other.smoothed_);
  }

  /// In dB.
  [[nodiscard]] double plain() const { return plain_.value(); }
  [[nodiscard]] double smoothed() const { return smoothed_.value(); }

 private:
  // At 8 kHz, so that every recording gives the same band.
  static constexpr Index kWindowSize = 512;
  static constexpr Index kFftSize = 1024;
  static constexpr Index kQuefrencyCount = 256;
  static constexpr Index kMinQuefrency = kRate8k / 1000;
  static constexpr Index kMaxPeakQuefrency = kRate8k / 50;

  struct PowerCepstrum {
    Eigen::ArrayXf operator()(const float* centre) {
      extract_frame(centre - kWindowSize / 2, 0.96F, samples);
      Eigen::ArrayXf levels = spectrum(samples.data());
      simd::log_above(levels.data(), levels.size(), 1e-9F * levels.maxCoeff() + 1e-20F);
      Eigen::ArrayXcf::Map(fft.spectrum().data(), levels.size()) = levels;
      fft.inverse();
      return Eigen::ArrayXf::Map(fft.samples().data(), kQuefrencyCount).square();
    }

    Eigen::ArrayXf samples{kWindowSize};
    PowerSpectrum spectrum{hann(kWindowSize), kFftSize};
    Fft fft{kFftSize};
  };

  static double compute_prominence(const Eigen::ArrayXf& power) {
    constexpr Index kCount = kQuefrencyCount - 2 - kMinQuefrency;
    const Eigen::ArrayXf levels = 10 * (power.segment(kMinQuefrency, kCount) + 1e-12F).log10();
    const Eigen::ArrayXf position = Eigen::ArrayXf::LinSpaced(kCount, -1, 1);
    const float slope = (levels * position).sum() / position.square().sum();
    Index peak = 0;
    levels.head(kMaxPeakQuefrency - kMinQuefrency + 1).maxCoeff(&peak);
    return levels[peak] - levels.mean() - slope * position[peak];
  }

  Mean plain_;
  Mean smoothed_;
};

}  // namespace glottis
