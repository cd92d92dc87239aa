#pragma once

#include <algorithm>
#include <span>

#include "glottis/core/eigen.hpp"
#include "glottis/core/numbers.hpp"

namespace glottis {

/// Closures further apart than this belong to different voiced segments.
inline constexpr double kMaxPeriodSeconds = 0.025;
inline constexpr double kMinPeriodSeconds = 1.0 / 1200;

/// The period that starts at closure `k`. The last closure of a segment takes the preceding period;
/// an isolated one gives 0.
inline double find_period_after(std::span<const double> gci_times, std::size_t k) {
  const double next = k + 1 < gci_times.size() ? gci_times[k + 1] - gci_times[k] : 1;
  const double previous = k > 0 ? gci_times[k] - gci_times[k - 1] : 1;
  if (next <= kMaxPeriodSeconds) return next;
  return previous <= kMaxPeriodSeconds ? previous : 0;
}

struct QcpOptions {
  double duration_quotient = 0.7;   ///< DQ: the weighted fraction of each period.
  double position_quotient = 0.05;  ///< PQ: its start after the closure, in periods.
  double ramp = 3.0 / 8000;         ///< Seconds.
  double floor = 1e-5;
};

/// The quasi-closed-phase weight of each of `size` samples (Airaksinen et al. 2014), from ascending
/// closure times. Samples in no glottal cycle have weight 1.
template <class = void>
Eigen::ArrayXf qcp_weights(std::span<const double> gci_times, Index size, double sample_rate,
                           const QcpOptions& options = {}) {
  Eigen::ArrayXf weights = Eigen::ArrayXf::Ones(size);
  const Index ramp = std::lround(options.ramp * sample_rate);
  for (std::size_t k = 0; k < gci_times.size(); ++k) {
    const double period = find_period_after(gci_times, k) * sample_rate;
    const Index gci_index = std::lround(gci_times[k] * sample_rate);
    const Index first = gci_index + std::lround(options.position_quotient * period);
    const Index end = first + std::lround(options.duration_quotient * period);
    const Index next = std::min<Index>(std::lround(gci_times[k] * sample_rate + period), size);
    for (Index n = std::max<Index>(gci_index, 0); n < next; ++n) {
      const auto edge_distance = static_cast<double>(std::min(n - first + 1, end - n));
      weights[n] = static_cast<float>(
          std::clamp(edge_distance / static_cast<double>(ramp + 1), options.floor, 1.0));
    }
  }
  return weights;
}

}  // namespace glottis
