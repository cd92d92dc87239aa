#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "armax/source_network.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/flow/inverse_filters.hpp"
#include "glottis/flow/measures.hpp"

/// Refinement by the source network, for cycles that no model fits exactly, as in natural speech.
namespace glottis {

/// The gain for each harmonic that maps an inverse-filtered flow derivative to the network's. Where
/// a harmonic is mostly noise, or the network gives none, the gain only preserves the level. A flow
/// that an LF pulse has almost fully `explained` is more accurate than the network's, and is kept.
inline Eigen::ArrayXcd compute_refinement_gains(const Harmonics& derivative,
                                                const SourcePrediction& prediction,
                                                double explained) {
  // Regularisation, as a fraction of each target harmonic's power. Empirical.
  constexpr double kRelativeNoiseFloor = 0.003;
  // The unexplained fraction of the power at which the gains apply in full. Empirical.
  constexpr double kFullRefinementResidual = 0.02;
  const Index count = std::min(derivative.count(), SourcePrediction::kHarmonics);
  const Eigen::ArrayXcd measured = derivative.values.head(count);
  Eigen::ArrayXcd target = prediction.series.head(count).cast<std::complex<double>>();
  const Eigen::ArrayXd power = target.abs2() + 1e-12;
  const Eigen::ArrayXd ratios = (measured.abs2() + 1e-30) / power;
  target *= std::exp(0.5 * (power * ratios.log()).sum() / power.sum());

  const Index high_band_count = divide_ceil(count, 3);
  const double high_band_gain =
      std::min(std::sqrt(target.tail(high_band_count).abs2().sum() /
                         (measured.tail(high_band_count).abs2().sum() + 1e-30)),
               1.0);
  const Eigen::ArrayXd noise_variance =
      derivative.noise.head(count) + kRelativeNoiseFloor * target.abs2() + 1e-30;
  Eigen::ArrayXcd gains = Eigen::ArrayXcd::Constant(derivative.count(), high_band_gain);
  gains.head(count) = (target * measured.conjugate() + high_band_gain * noise_variance) /
                      (measured.abs2() + noise_variance);
  return 1 + std::min((1 - explained) / kFullRefinementResidual, 1.0) * (gains - 1);
}

/// Makes filters with given gains at a cycle's harmonics. One period of the gains' Fourier series,
/// repeated under a Hann window of two periods, interpolates them exactly and is smooth between.
class HarmonicFilter {
 public:
  InverseFilter operator()(const Eigen::ArrayXcd& gains, const Cycle& cycle) {
    const double period = cycle.period * kRate16k;
    const auto lead = static_cast<Index>(period);
    const auto wave = series_(gains);
    Eigen::ArrayXf taps(2 * lead + 1);
    const Eigen::ArrayXd window = 1 + compute_delay_phasors(kPi / period, lead).real();
    // The flow derivative has no DC component, so the gain at 0 Hz need not exceed the first
    // harmonic's.
    const double dc_gain = std::min(std::abs(gains[0]), 1.0);
    taps[lead] = static_cast<float>((dc_gain + wave[0]) / period);
    for (Index n = 1; n <= lead; ++n) {
      const double position = static_cast<double>(n) / period * PeriodicWave::kPointCount;
      const double weight = window[n - 1] / (2 * period);
      taps[lead + n] = static_cast<float>(weight * (dc_gain + interpolate_at(wave, position)));
      taps[lead - n] = static_cast<float>(
          weight * (dc_gain + interpolate_at(wave, PeriodicWave::kPointCount - position)));
    }
    return {.taps = std::move(taps), .lead = lead};
  }

 private:
  PeriodicWave series_;
};

/// The two most probable zeros of cycle `k`, ascending, if it and its neighbours are classified as
/// nasal. The harmonics sample a zero too coarsely to estimate its bandwidth.
inline std::array<Resonance, 2> select_antiformants(std::span<const SourcePrediction> predictions,
                                                    std::span<const Cycle> cycles, Index k) {
  // Predictions are averaged over this radius, and at most `kMaxNeighbourCount` cycles on each
  // side. These thresholds are empirical.
  constexpr double kWindowRadiusSeconds = 0.015;
  constexpr Index kMaxNeighbourCount = 12;
  constexpr double kMinNasalLogOdds = 3;  // 95%: a false antiformant is worse than a missed one.
  constexpr float kMinZeroProbability = 0.3F;
  using Bands = Eigen::Array<float, ZeroBands::kCount, 1>;
  if (predictions[k].nasal < 0) return {};
  Bands logits = Bands::Zero();
  Mean nasal;
  float count = 0;
  for (Index n = std::max<Index>(k - kMaxNeighbourCount, 0);
       n < std::min(k + kMaxNeighbourCount + 1, std::ssize(cycles)); ++n) {
    if (std::abs(cycles[n].closure - cycles[k].closure) > kWindowRadiusSeconds) continue;
    nasal.add(predictions[n].nasal);
    logits += predictions[n].zero_logits;
    ++count;
  }
  if (nasal.value() < kMinNasalLogOdds) return {};
  logits /= count;

  std::vector<std::pair<float, double>> peaks;
  for (Index band = 1; band + 1 < logits.size(); ++band) {
    const float logit = logits[band];
    if (logit <= logits[band - 1] || logit < logits[band + 1] ||
        sigmoid(logit) < kMinZeroProbability)
      continue;
    const double position =
        static_cast<double>(band) + find_parabola_peak(logits[band - 1], logit, logits[band + 1]);
    peaks.emplace_back(-logit, ZeroBands::kFirstCentreHz + ZeroBands::kSpacingHz * position);
  }
  std::ranges::sort(peaks);
  std::array<Resonance, 2> zeros;
  for (std::size_t n = 0; n < std::min(peaks.size(), zeros.size()); ++n)
    zeros[n].frequency = peaks[n].second;
  if (zeros[1].frequency < zeros[0].frequency) std::swap(zeros[0], zeros[1]);
  return zeros;
}

}  // namespace glottis
