#pragma once

#include <Eigen/Core>
#include <array>
#include <string_view>

#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/spectrum.hpp"

namespace glottis {

/// The equivalent rectangular bandwidth of the auditory filter at `frequency`, in Hz (Glasberg and
/// Moore 1990).
inline double compute_erb(double frequency) { return 24.7 * (1 + 0.00437 * frequency); }

/// Sixteen fourth-order gammatone filters from 100 to 3000 Hz, and their envelopes.
class GammatoneBank {
 public:
  static constexpr Index kChannels = 16;
  using Channels = Eigen::Array<double, kChannels, 1>;

  /// The centre frequencies in Hz, evenly spaced on the ERB scale.
  static Channels compute_centres() {
    return (Channels::LinSpaced(std::log(compute_erb(100)), std::log(compute_erb(3000))).exp() /
                24.7 -
            1) /
           0.00437;
  }

  explicit GammatoneBank(double sample_rate)
      : smoothing_(1 - std::exp(-2 * kPi * 45 / sample_rate)) {
    const Channels radius =
        (-2 * kPi * 1.019 / sample_rate * compute_centres().unaryExpr(&compute_erb)).exp();
    const Channels angle = 2 * kPi / sample_rate * compute_centres();
    gain_ = 1 - radius;
    pole_ = {.real = radius * angle.cos(), .imaginary = radius * angle.sin()};
  }

  /// Returns each channel's envelope after `samples`, low-pass filtered below the lowest F0.
  const Channels& push(std::span<const float> samples) {
    for (const float sample : samples) {
      // Rotating the pole is equivalent to shifting the signal down to 0 Hz.
      ComplexChannels x{.real = Channels::Constant(sample + 1e-60), .imaginary = Channels::Zero()};
      for (ComplexChannels& y : stages_) {
        x = y = {
            .real = gain_ * x.real + pole_.real * y.real - pole_.imaginary * y.imaginary,
            .imaginary = gain_ * x.imaginary + pole_.real * y.imaginary + pole_.imaginary * y.real};
      }
      Channels level = 2 * (x.real.square() + x.imaginary.square()).sqrt();
      for (Channels& y : envelopes_) level = y += smoothing_ * (level - y);
    }
    return envelopes_.back();
  }

 private:
  struct ComplexChannels {
    Channels real = Channels::Zero();
    Channels imaginary = Channels::Zero();
  };

  double smoothing_;
  Channels gain_;
  ComplexChannels pole_;
  std::array<ComplexChannels, 4> stages_;
  std::array<Channels, 3> envelopes_{Channels::Zero(), Channels::Zero(), Channels::Zero()};
};

/// The input of Howard and Birkholz's (2018) inverse model, every 5 ms: the filter bank's log
/// envelopes minus their mean.
class GammatoneFeatures {
 public:
  static constexpr std::string_view kName = "gammatone-1";
  static constexpr Index kFeatureCount = GammatoneBank::kChannels;
  static constexpr Index kHop = 40;
  /// Approximately the group delay of the filters and their envelopes.
  static constexpr Index kLookaheadSamples = 3 * kHop;
  static constexpr Index kHistoryFrames = 40;

  void operator()(const MultirateBuffer& speech, Index frame, float* features) {
    if (frame == 0) bank_ = GammatoneBank(kRate8k);
    const Index count = frame == 0 ? kLookaheadSamples : kHop;
    const auto& levels =
        bank_.push({speech.get_samples_8k(frame * kHop + kLookaheadSamples - count),
                    static_cast<std::size_t>(count)});
    Eigen::ArrayXf::Map(features, kFeatureCount) =
        (levels / (levels.maxCoeff() + 1e-100)).square().cast<float>();
    to_log_shape(features, kFeatureCount);
  }

 private:
  GammatoneBank bank_{kRate8k};
};

}  // namespace glottis
