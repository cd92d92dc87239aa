#include "glottis/pitch/correlation_peak.hpp"

namespace glottis {

CorrelationPeak find_correlation_peak(const float* x, Index size, double expected_lag,
                                      double search_radius) {
  const double energy = simd::dot(x, x, size);
  const auto normalised_correlation = [&](Index shift) {
    const float* shifted = x + shift;
    return simd::dot(x, shifted, size) /
           std::sqrt(energy * simd::dot(shifted, shifted, size) + 1e-20);
  };
  Index lag = std::lround(expected_lag);
  std::array values{normalised_correlation(lag - 1), normalised_correlation(lag),
                    normalised_correlation(lag + 1)};
  while (values[1] < std::max(values[0], values[2])) {
    const bool is_rising = values[2] > values[0];
    lag += is_rising ? 1 : -1;
    if (std::abs(static_cast<double>(lag) - expected_lag) > search_radius)
      return {.lag = expected_lag, .normalised_correlation = 0};
    values = is_rising ? std::array{values[1], values[2], normalised_correlation(lag + 1)}
                       : std::array{normalised_correlation(lag - 1), values[0], values[1]};
  }
  const double fraction = find_parabola_peak(values[0], values[1], values[2]);
  return {
      .lag = static_cast<double>(lag) + fraction,
      .normalised_correlation = std::min(values[1] + fraction * (values[2] - values[0]) / 4, 1.0)};
}

CorrelationPeak match_next_cycle(const MultirateBuffer& speech, double gci_time, double interval) {
  const double period = interval * kRate16k;
  Eigen::ArrayXf samples(std::lround(2 * period) + 16);
  extract_frame(speech.get_samples_16k(0) + std::lround(gci_time * kRate16k - 0.3 * period), 0.9F,
                samples);
  return find_correlation_peak(samples.data(), std::lround(0.8 * period), period, 0.1 * period + 1);
}

}  // namespace glottis
