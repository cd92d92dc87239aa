#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "glottis/core/eigen.hpp"
#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/lp/predictor.hpp"

namespace glottis {

inline double bark(double frequency) { return 6 * std::asinh(frequency / 600); }

/// 0.1·(2 + z⁻¹ − z⁻³ − 2z⁻⁴)/(1 − 0.98z⁻¹) over time (Hermansky and Morgan 1994). It removes any
/// constant component: the channel response, but also a sustained vowel.
template <class Value>
class RastaFilter {
 public:
  /// Initialises to the steady state for the constant input `first`.
  explicit RastaFilter(const Value& first)
      : inputs_{first, first, first, first}, output_(0 * first) {}

  const Value& operator()(const Value& x) {
    output_ = 0.1 * (2 * x + inputs_[0] - inputs_[2] - 2 * inputs_[3]) + 0.98 * output_;
    inputs_ = {x, inputs_[0], inputs_[1], inputs_[2]};
    return output_;
  }

 private:
  std::array<Value, 4> inputs_;
  Value output_;
};

/// Thirteen perceptual linear prediction cepstra (Hermansky 1990) of 25 ms at 8 kHz, with or
/// without RASTA filtering. Each is scaled to about unit magnitude, as network input.
template <bool kRasta>
class PlpFeatures {
  static constexpr Index kWindowSize = 200;
  static constexpr Index kBinCount = 129;
  static constexpr Index kBandCount = 17;
  static constexpr Index kOrder = 12;
  using Bands = Eigen::Array<double, kBandCount, 1>;

 public:
  static constexpr std::string_view kName = kRasta ? "rasta-plp-1" : "plp-1";
  static constexpr Index kFeatureCount = kOrder + 1;
  static constexpr Index kHop = MultirateBuffer::kFrameHop;
  static constexpr Index kLookaheadSamples = kWindowSize / 2;
  static constexpr Index kHistoryFrames = 250;  // RASTA's impulse response decays below 1%.

  PlpFeatures() : band_weights_(kBandCount, kBinCount) {
    for (Index band = 0; band < kBandCount; ++band) {
      const double centre = bark(kRate8k / 2.0) * static_cast<double>(band) / (kBandCount - 1);
      for (Index bin = 0; bin < kBinCount; ++bin) {
        const double bark_offset =
            bark(kRate8k / 2.0 * static_cast<double>(bin) / (kBinCount - 1)) - centre;
        const double weight =
            bark_offset < -2.5 || bark_offset > 1.3
                ? 0
                : std::pow(10, std::min({0.0, bark_offset + 0.5, -2.5 * (bark_offset - 0.5)}));
        band_weights_(band, bin) = static_cast<float>(weight);
      }
      const double omega_squared = square(2 * kPi * 600 * std::sinh(centre / 6));
      log_loudness_[band] =
          std::log(omega_squared * omega_squared * (omega_squared + 56.8e6) /
                       (square(omega_squared + 6.3e6) * (omega_squared + 0.38e9)) +
                   1e-30);
      // The inverse transform of the mirrored bands.
      for (Index lag = 0; lag <= kOrder; ++lag) {
        const double multiplicity = band == 0 || band == kBandCount - 1 ? 1 : 2;
        cosines_(lag, band) = multiplicity *
                              std::cos(kPi * static_cast<double>(lag * band) / (kBandCount - 1)) /
                              (2 * (kBandCount - 1));
      }
    }
  }

  void operator()(const MultirateBuffer& speech, Index frame, float* out) {
    if (frame == 0) rasta_.reset();
    const double log_peak =
        extract_frame(speech.get_samples_8k(frame * kHop) - kWindowSize / 2, 0, samples_);
    Eigen::Array<float, kBandCount, 1> powers;
    simd::correlate(spectrum_(samples_.data()).data(), kBinCount, band_weights_.data(), kBandCount,
                    powers.data(), kBandCount);
    // Digital silence has no logarithm, and would ring in the filter for seconds.
    if (powers.maxCoeff() == 0) return void(std::fill_n(out, kFeatureCount, 0.0F));
    Bands bands = (powers + 1e-8F * powers.maxCoeff()).log().cast<double>() + 2 * log_peak;
    if (!rasta_) rasta_.emplace(bands);
    const Bands& filtered = (*rasta_)(bands);
    // Plain PLP takes only its level from the filter, so that the recording's gain does not matter.
    bands = kRasta ? filtered : Bands(bands - bands.mean() + filtered.mean());

    bands = (0.33 * (bands + log_loudness_)).exp();
    bands[0] = bands[1];
    bands[kBandCount - 1] = bands[kBandCount - 2];
    const Eigen::Matrix<double, kOrder + 1, 1> correlation = cosines_.lazyProduct(bands.matrix());
    write_cepstra(levinson({correlation.data(), kOrder + 1}), out);
  }

 private:
  static void write_cepstra(const LevinsonResult& fit, float* out) {
    std::array<double, kFeatureCount> weighted{};  // n·c_n
    out[0] = static_cast<float>(std::log(fit.error + 1e-30) + 1);
    for (Index n = 1; n < kFeatureCount; ++n) {
      weighted[n] = -static_cast<double>(n) * fit.predictor[n];
      for (Index k = 1; k < n; ++k) weighted[n] -= weighted[k] * fit.predictor[n - k];
      out[n] = static_cast<float>(3 * weighted[n]);
    }
  }

  Eigen::ArrayXf samples_{kWindowSize};
  PowerSpectrum spectrum_{hamming(kWindowSize), 256};
  Eigen::ArrayXXf band_weights_;
  Bands log_loudness_;
  Eigen::Matrix<double, kOrder + 1, kBandCount> cosines_;
  std::optional<RastaFilter<Bands>> rasta_;
};

}  // namespace glottis
