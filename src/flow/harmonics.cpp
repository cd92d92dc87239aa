#include "glottis/flow/harmonics.hpp"

namespace glottis {

std::vector<Cycle> find_cycles(std::span<const double> gci_times, const MultirateBuffer& speech) {
  std::vector<Cycle> cycles;
  Eigen::ArrayXf samples;
  for (std::size_t k = 0; k < gci_times.size(); ++k) {
    const double after = find_period_after(gci_times, k);
    const double before = k > 0 ? gci_times[k] - gci_times[k - 1] : 1;
    const double period = (before <= kMaxPeriodSeconds ? (before + after) / 2 : after) * kRate16k;
    const bool is_in_range =
        gci_times[k] >= 0 && gci_times[k] * kRate8k < static_cast<double>(speech.size());
    if (period < kMinPeriodSeconds * kRate16k || !is_in_range) continue;
    samples.resize(std::lround(3.2 * period) + 8);
    extract_frame(speech.get_samples_16k(0) + std::lround(gci_times[k] * kRate16k - 1.5 * period),
                  0, samples);
    const CorrelationPeak match =
        find_correlation_peak(samples.data(), std::lround(2 * period), period, 0.08 * period + 1);
    cycles.push_back(
        {.closure = gci_times[k], .period = std::min(match.lag / kRate16k, kMaxPeriodSeconds)});
  }
  return cycles;
}

Eigen::ArrayXcd compute_delay_phasors(double angle, Index count) {
  Eigen::ArrayXcd phases(count);
  const std::complex<double> rotation = std::polar(1.0, -angle);
  std::complex<double> phase = 1;
  // A stride of four breaks the dependency chain between consecutive products.
  for (auto& value : phases.head(std::min<Index>(count, 4))) value = phase *= rotation;
  for (Index h = 4; h < count; ++h) phases[h] = phases[h - 4] * phase;
  return phases;
}

Eigen::ArrayXd Harmonics::frequencies() const {
  return Eigen::ArrayXd::LinSpaced(count(), f0, f0 * static_cast<double>(count()));
}

Harmonics measure_harmonics(const float* x, const Cycle& cycle, int recording_sample_rate) {
  constexpr Index kMaxHarmonicCount = 100;
  const double centre = cycle.closure * kRate16k;
  const double period = cycle.period * kRate16k;
  const auto first = static_cast<Index>(std::ceil(centre - 2 * period));
  Eigen::ArrayXf frame(static_cast<Index>(std::floor(centre + 2 * period)) - first + 1);
  const double level = std::exp(static_cast<double>(extract_frame(x + first, 0, frame)));
  const double window_step = kPi / (2 * period);
  const Eigen::ArrayXd windowed =
      frame.cast<double>() *
      (1 + (compute_delay_phasors(window_step, frame.size()) *
            std::polar(1.0, window_step * (centre - static_cast<double>(first) + 1)))
               .real()) /
      (4 * period);

  const Index count = std::clamp<Index>(
      static_cast<Index>(get_usable_bandwidth(recording_sample_rate) * cycle.period), 1,
      kMaxHarmonicCount);
  // Goertzel's recurrence at every half harmonic.
  const Index half_harmonic_count = 2 * count + 1;
  const Eigen::ArrayXcd rotations = compute_delay_phasors(kPi / period, half_harmonic_count);
  Eigen::ArrayXcd sums = compute_delay_phasors(
      kPi / period * (static_cast<double>(first + frame.size() - 1) - centre), half_harmonic_count);
  const Eigen::ArrayXd twice_cosine = 2 * rotations.real();
  Eigen::ArrayXd last(half_harmonic_count);
  Eigen::ArrayXd before(half_harmonic_count);
  simd::goertzel(windowed.data(), windowed.size(), twice_cosine.data(), half_harmonic_count,
                 last.data(), before.data());
  sums *= last - before * rotations;
  const Eigen::ArrayXd interharmonic_power = sums(Eigen::seqN(0, count + 1, 2)).abs2();
  return {.f0 = 1 / cycle.period,
          .values = sums(Eigen::seqN(1, count, 2)),
          .noise = (interharmonic_power.head(count) + interharmonic_power.tail(count)) / 2,
          .level = level};
}

Eigen::ArrayXf MinimumPhase::interpolate_over_bins(const Eigen::ArrayXd& values, double f0) {
  return Eigen::ArrayXf::NullaryExpr(kBins, [&](Index bin) {
    return static_cast<float>(
        interpolate_at(values, static_cast<double>(bin) * kRate16k / kSize / f0 - 1));
  });
}

Eigen::ArrayXcf MinimumPhase::compute_log_spectrum(const Eigen::ArrayXf& log_magnitude) {
  spectrum() = log_magnitude / kSize;
  fft_.inverse();
  samples().segment(1, kSize / 2 - 1) *= 2;
  samples().tail(kSize / 2 - 1) = 0;
  fft_.forward();
  return spectrum();
}

Eigen::ArrayXf MinimumPhase::compute_impulse_response(const Eigen::ArrayXf& log_magnitude,
                                                      Index length) {
  const Eigen::ArrayXf phase = compute_log_spectrum(log_magnitude).imag();
  const Eigen::ArrayXf magnitude = log_magnitude.exp() / kSize;
  spectrum().real() = magnitude * Eigen::ArrayXf(phase.cos());
  spectrum().imag() = magnitude * Eigen::ArrayXf(phase.sin());
  fft_.inverse();
  return samples().head(length);
}

}  // namespace glottis
