#pragma once

#include <algorithm>
#include <span>

#include "glottis/core/chunk.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/flow/harmonics.hpp"

namespace glottis {

/// Jitter, shimmer and the harmonics-to-noise ratio, summed over the chunks of a recording.
class Perturbation {
 public:
  /// Adds the cycles whose closures lie in `output_range`.
  void add(const MultirateBuffer& speech, std::span<const double> gci_times,
           TimeRange output_range) {
    double previous_period = kAbsent;
    for (std::size_t k = 0; k + 1 < gci_times.size(); ++k) {
      if (gci_times[k + 1] < output_range.start || gci_times[k] >= output_range.end) continue;
      const double interval = gci_times[k + 1] - gci_times[k];
      const bool voiced = interval > kMinPeriodSeconds && interval < 0.02 && gci_times[k] >= 0 &&
                          gci_times[k + 1] * kRate8k < static_cast<double>(speech.size());
      const CorrelationPeak match =
          voiced ? match_next_cycle(speech, gci_times[k], interval) : CorrelationPeak{};
      // Between dissimilar cycles, the match would measure noise and not the period.
      const double period = match.normalised_correlation > 0.6 ? match.lag / kRate16k : kAbsent;
      if (voiced && output_range.contains(gci_times[k])) {
        harmonicity_.add(
            compute_harmonicity(speech, {.closure = gci_times[k], .period = interval}));
        // As in Praat, a larger jump is a voice break, not perturbation.
        if (is_within_factor(period, previous_period, 1.3))
          add_pair(speech, {.closure = gci_times[k], .period = period}, previous_period);
      }
      previous_period = period;
    }
  }

  void add(const Perturbation& other) {
    using P = Perturbation;
    for (const auto mean : {&P::period_, &P::period_change_, &P::amplitude_, &P::amplitude_change_,
                            &P::harmonicity_}) {
      (this->*mean).add(other.*mean);
    }
  }

  /// In percent.
  [[nodiscard]] double jitter() const { return 100 * period_change_.value() / period_.value(); }
  [[nodiscard]] double shimmer() const {
    return 100 * amplitude_change_.value() / amplitude_.value();
  }
  /// In dB.
  [[nodiscard]] double hnr() const { return harmonicity_.value(); }

 private:
  static bool is_within_factor(double a, double b, double factor) {
    return a < factor * b && b < factor * a;
  }

  void add_pair(const MultirateBuffer& speech, Cycle cycle, double previous_period) {
    period_.add(cycle.period);
    period_change_.add(std::abs(cycle.period - previous_period));
    // Windows exactly one matched period apart, so that an error in either closure changes nothing.
    const double amplitude = compute_amplitude(speech, cycle);
    const double next = compute_amplitude(
        speech, {.closure = cycle.closure + cycle.period, .period = cycle.period});
    if (!is_within_factor(amplitude, next, 1.6)) return;
    amplitude_.add(amplitude);
    amplitude_change_.add(std::abs(next - amplitude));
  }

  // The RMS under a Hann window from 0.2 periods before the closure to 0.5 after.
  static double compute_amplitude(const MultirateBuffer& speech, Cycle cycle) {
    const double start = (cycle.closure - 0.2 * cycle.period) * kRate16k;
    const double length = 0.7 * cycle.period * kRate16k;
    const auto first = static_cast<Index>(std::ceil(start));
    const Index period = std::lround(cycle.period * kRate16k);
    // Under a triangular window two periods wide, the periodic component cancels and leaves the DC
    // offset.
    const double offset =
        (Eigen::ArrayXf::Map(speech.get_samples_16k(0) + first - period, 2 * period + 1)
             .cast<double>() *
         (1 - Eigen::ArrayXd::LinSpaced(2 * period + 1, -1, 1).abs()))
            .sum() /
        static_cast<double>(period);
    double sum = 0;
    for (Index n = first; static_cast<double>(n) < start + length; ++n) {
      sum += square((speech.get_samples_16k(0)[n] - offset) *
                    std::sin(kPi * (static_cast<double>(n) - start) / length));
    }
    return std::sqrt(sum / length);
  }

  // A cycle's correlation r with the next is the periodic fraction of its power (Boersma 1993).
  static double compute_harmonicity(const MultirateBuffer& speech, Cycle cycle) {
    const double period = cycle.period * kRate16k;
    Eigen::ArrayXf samples(std::lround(2.2 * period) + 16);
    extract_frame(speech.get_samples_16k(0) + std::lround(cycle.closure * kRate16k - 0.3 * period),
                  0, samples);
    const double r = std::min(
        find_correlation_peak(samples.data(), std::lround(period), period, 0.1 * period + 1)
            .normalised_correlation,
        0.9999);
    return r > 0 ? 10 * std::log10(r / (1 - r)) : kAbsent;
  }

  Mean period_;
  Mean period_change_;
  Mean amplitude_;
  Mean amplitude_change_;
  Mean harmonicity_;
};

}  // namespace glottis
