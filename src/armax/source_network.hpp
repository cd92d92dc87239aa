#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "glottis/armax/lf_parameters.hpp"
#include "glottis/nn/runner.hpp"

namespace glottis {

/// The source network's input for each cycle. A vocal tract is minimum-phase and the glottal open
/// phase is not, so the excess phase belongs to the source.
class CycleFeatures {
  static constexpr Index kHarmonics = 24;
  static constexpr Index kRawPhaseCount = 4;
  static constexpr Index kEnvelopeBinCount = 103;  // 62 Hz apart.

 public:
  static constexpr std::string_view kName = "excess-phase-2";
  static constexpr Index kFeatureCount =
      4 * kHarmonics + 2 * kRawPhaseCount + kEnvelopeBinCount + 1;

  void operator()(const Harmonics& speech, float* out) {
    std::fill_n(out, kFeatureCount, 0.0F);
    const Eigen::ArrayXd power = speech.values.abs2();
    const double floor = 1e-9 * power.maxCoeff() + 1e-30;
    const Eigen::ArrayXd levels = 0.5 * ((power + floor) / (power.sum() + floor)).log();
    const Eigen::ArrayXf envelope = MinimumPhase::interpolate_over_bins(levels, speech.f0);
    const Eigen::ArrayXf phases = minimum_phase_.compute_log_spectrum(envelope).imag();
    for (Index h = 0; h < std::min(kHarmonics, speech.count()); ++h) {
      const double bin = MinimumPhase::compute_bin(speech.f0 * static_cast<double>(h + 1));
      const std::complex<double> direction =
          speech.values[h] / std::sqrt(power[h] + speech.noise[h] + floor);
      const std::complex<double> excess =
          direction * std::polar<double>(1.5, -interpolate_at(phases, bin));
      Eigen::Vector4f::Map(out + 4 * h) =
          Eigen::Vector4d(
              excess.real(), excess.imag(), 0.6 * levels[h] + 1.5,
              0.25 * std::log((speech.noise[h] + floor) / (power[h] + floor) + 1e-4) + 1)
              .cast<float>();
      if (h < kRawPhaseCount) {
        Eigen::Vector2f::Map(out + 4 * kHarmonics + 2 * h) =
            Eigen::Vector2d(direction.real(), direction.imag()).cast<float>();
      }
    }
    out += 4 * kHarmonics + 2 * kRawPhaseCount;
    Eigen::ArrayXf::Map(out, kEnvelopeBinCount) =
        0.4F * envelope(Eigen::seqN(4, kEnvelopeBinCount, 2)) + 1.5F;
    out[kEnvelopeBinCount] = static_cast<float>(3 * std::log(speech.f0 / 170));
  }

 private:
  MinimumPhase minimum_phase_;
};

/// The frequency bands, in Hz, for which the network predicts the probability of a zero.
struct ZeroBands {
  static constexpr Index kCount = 60;
  static constexpr double kFirstCentreHz = 280;
  static constexpr double kSpacingHz = 62.5;
};

struct SourcePrediction {
  static constexpr Index kHarmonics = 40;

  LfPrior lf;
  double polarity_log_odds = 0;  ///< The log odds that the recording is not inverted.
  double nasal = 0;  ///< The log odds that the tract has a side branch with a deep zero.
  Eigen::Array<float, ZeroBands::kCount, 1> zero_logits;
  /// The flow derivative's Fourier series, at an arbitrary scale.
  Eigen::Array<std::complex<float>, kHarmonics, 1> series;
};

/// The source network's output layout: the first index of each group.
struct SourceOutputLayout {
  static constexpr std::string_view kTask = "source-2";
  static constexpr Index kLfMean = 0;    ///< The four `LfParameters`.
  static constexpr Index kLfLogSd = 4;   ///< The logarithm of the standard deviation of each.
  static constexpr Index kPolarity = 8;  ///< The logit of positive polarity.
  static constexpr Index kNasal = 9;     ///< The logit of nasality.
  static constexpr Index kZeros = 10;    ///< A logit for each of the `ZeroBands`.
  static constexpr Index kSeriesReal = kZeros + ZeroBands::kCount;
  static constexpr Index kSeriesImaginary = kSeriesReal + SourcePrediction::kHarmonics;
  static constexpr Index kOutputCount = kSeriesImaginary + SourcePrediction::kHarmonics;
};

/// Predicts each cycle's source and zeros from its harmonics and its neighbours'.
class SourceNetwork {
 public:
  explicit SourceNetwork(const std::optional<Mlp>& model = {})
      : mlp_(model ? *model : Mlp::load_builtin("source")) {
    mlp_.expect(CycleFeatures::kName, CycleFeatures::kFeatureCount, Layout::kTask,
                Layout::kOutputCount);
  }

  std::vector<SourcePrediction> operator()(std::span<const Harmonics> cycles) const {
    RowMatrix rows(std::ssize(cycles), CycleFeatures::kFeatureCount);
    CycleFeatures features;
    for (Index k = 0; k < rows.rows(); ++k) features(cycles[k], rows.row(k).data());
    const RowMatrix outputs =
        run_mlp(mlp_, rows).unaryExpr([](float x) { return std::isfinite(x) ? x : 0; });
    std::vector<SourcePrediction> predictions(cycles.size());
    for (Index k = 0; k < outputs.rows(); ++k) {
      const auto out = outputs.row(k).transpose().array();
      SourcePrediction& prediction = predictions[k];
      prediction.lf = {
          .mean = LfParameters{out.segment<4>(Layout::kLfMean).cast<double>()}.bounded(),
          .sd = out.segment<4>(Layout::kLfLogSd).cast<double>().min(2).max(-7).exp()};
      prediction.polarity_log_odds = out[Layout::kPolarity];
      prediction.nasal = out[Layout::kNasal];
      prediction.zero_logits = out.segment<ZeroBands::kCount>(Layout::kZeros);
      prediction.series.real() = out.segment<SourcePrediction::kHarmonics>(Layout::kSeriesReal);
      prediction.series.imag() =
          out.segment<SourcePrediction::kHarmonics>(Layout::kSeriesImaginary);
    }
    return predictions;
  }

 private:
  using Layout = SourceOutputLayout;

  Mlp mlp_;
};

}  // namespace glottis
