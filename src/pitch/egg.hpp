#pragma once

#include <algorithm>
#include <vector>

#include "glottis/lp/residual.hpp"
#include "pitch/gci_selection.hpp"

namespace glottis {

/// Closures from an electroglottograph of either polarity: the peaks of its slope, since the vocal
/// folds close much faster than they open.
inline std::vector<double> detect_egg_gci_times(SignalView egg) {
  if (egg.size() < 32) return {};
  // The slope is also free of the drift that larynx movement adds. Each difference is centred half
  // a sample before its index.
  Signal slope{.samples = Eigen::ArrayXf::Zero(egg.size()), .rate = egg.rate};
  slope.samples.tail(egg.size() - 1) =
      as_array(egg.samples.subspan(1)) / 2 - as_array(egg.samples).head(egg.size() - 1) / 2;
  const PitchedSpeech voice(slope);
  Eigen::ArrayXf slope_16k =
      Eigen::ArrayXf::Map(voice.speech.get_samples_16k(0), 2 * voice.speech.size());
  slope_16k /= std::max(simd::peak(slope_16k.data(), slope_16k.size()), 1e-30F);
  if (slope_16k.cube().sum() < 0) slope_16k *= -1;

  std::vector<GciCandidate> candidates;
  for (Index n = 1; n + 1 < slope_16k.size(); ++n) {
    const float height = slope_16k[n];
    if (height <= std::max(slope_16k[n - 1], 0.0F) || height < slope_16k[n + 1]) continue;
    const double period = find_period_near(voice, static_cast<double>(n) / kRate16k);
    if (!is_present(period)) continue;
    const Index radius = std::lround(1.2 * period * kRate16k);
    const Index start = std::max<Index>(n - radius, 0);
    const double relative_height =
        height / simd::peak(&slope_16k[start], std::min(n + radius, slope_16k.size()) - start);
    if (relative_height < 0.15) continue;
    const double position =
        static_cast<double>(n) + find_parabola_peak(slope_16k[n - 1], height, slope_16k[n + 1]);
    candidates.push_back({.time = position / kRate16k - 0.5 / egg.rate,
                          .log_odds = 3 * std::log(relative_height / 0.5)});
  }
  return select_gci_times(candidates, voice);
}

/// How long after `gci_times` their excitation reaches the microphone, from 0 to 5 ms: the delay
/// that maximises the residual energy at those times.
inline double estimate_microphone_delay(const MultirateBuffer& speech,
                                        std::span<const double> gci_times) {
  constexpr Index kDelayCount = kRate16k / 200;
  const Eigen::ArrayXf energy = compute_lp_residual(speech).square();
  Eigen::ArrayXf totals = Eigen::ArrayXf::Zero(kDelayCount);
  for (const double time : gci_times) {
    const Index index = std::lround(time * kRate16k);
    if (index >= 0 && index + kDelayCount <= energy.size())
      totals += energy.segment(index, kDelayCount);
  }
  // At a high pitch the range holds several periods; the first peak is the delay.
  const float threshold = 0.8F * totals.maxCoeff();
  Index delay = std::ranges::find_if(totals, [=](float total) { return total >= threshold; }) -
                totals.begin();
  while (delay + 1 < kDelayCount && totals[delay + 1] > totals[delay]) ++delay;
  return static_cast<double>(delay) / kRate16k;
}

}  // namespace glottis
