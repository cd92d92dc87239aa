#include "glottis/pitch/sedreams.hpp"

#include <algorithm>
#include <complex>

#include "glottis/core/biquad.hpp"

namespace glottis {
namespace {

// Between two minima of the mean-based signal, in samples at 16 kHz.
struct MeanCycle {
  Index start = 0;
  Index period = 0;
  float max_residual = 0;  // Over the cycle's voiced run.
};

// Smoothed over 1.75 periods, speech oscillates once per cycle.
void add_mean_cycles(const PitchedSpeech& voice, FrameRun run, float sign,
                     const Eigen::ArrayXf& residual, std::vector<MeanCycle>& cycles) {
  constexpr Index kHop = kRate16k / kFrameRate;
  const Index period = std::lround(kRate16k / voice.compute_median_f0(run));
  const Index first = std::max<Index>(run.first * kHop - kHop - 2 * period, 0);
  const Index end = std::min(run.end * kHop + 2 * period, residual.size());
  const Eigen::ArrayXf window =
      sign * blackman(2 * std::lround(0.875 * static_cast<double>(period)) + 1);
  Eigen::ArrayXf mean(end - first);
  simd::correlate(window.data(), window.size(),
                  voice.speech.get_samples_16k(0) + first - window.size() / 2, 1, mean.data(),
                  mean.size());
  mean -= mean.mean();
  filter_zero_phase(Biquad::high_pass(50, std::sqrt(0.5), kRate16k), as_span(mean));
  const float max_residual = residual.segment(first, end - first).maxCoeff();
  Index previous = -1;
  for (Index n = 1; n + 1 < mean.size(); ++n) {
    if (!(mean[n] < mean[n - 1] && mean[n] <= mean[n + 1])) continue;
    // Without its fundamental, as on a telephone, the signal has several minima per cycle.
    const Index start = std::max<Index>(n - period * 3 / 5, 0);
    if (mean[n] > mean.segment(start, std::min(n + period * 3 / 5, mean.size()) - start).minCoeff())
      continue;
    if (previous >= 0)
      cycles.push_back(
          {.start = first + previous, .period = n - previous, .max_residual = max_residual});
    previous = n;
  }
}

// The circular mean of the strong residual peaks' phases in their cycles, from 0 to 1.
double compute_gci_phase(const std::vector<MeanCycle>& cycles, const Eigen::ArrayXf& residual) {
  std::complex<double> sum = 0;
  for (const MeanCycle& cycle : cycles) {
    Index peak = 0;
    if (residual.segment(cycle.start, cycle.period).maxCoeff(&peak) > 0.4F * cycle.max_residual) {
      sum +=
          std::polar(1.0, 2 * kPi * static_cast<double>(peak) / static_cast<double>(cycle.period));
    }
  }
  return std::arg(-sum) / (2 * kPi) + 0.5;
}

}  // namespace

std::vector<double> detect_sedreams_gci_times(const PitchedSpeech& voice, float sign) {
  const Excitation excitation(voice.speech);
  if (sign == 0) sign = compute_polarity_evidence(voice, excitation) < 0 ? -1 : 1;
  const Eigen::ArrayXf residual = sign * excitation.residual;
  // A sudden opening also gives a residual peak, but only at a closure is the flow falling fast.
  Eigen::ArrayXf closing_strength = residual.max(0);
  const Index shifted_size = std::max<Index>(closing_strength.size() - 3, 0);
  closing_strength.tail(shifted_size) *= (-sign * excitation.derivative.head(shifted_size)).max(0);
  closing_strength = closing_strength.sqrt();
  const std::vector<FrameRun> runs = voice.find_voiced_runs();
  std::vector<MeanCycle> cycles;
  std::vector<std::size_t> run_ends;
  for (const FrameRun run : runs) {
    add_mean_cycles(voice, run, sign, closing_strength, cycles);
    run_ends.push_back(cycles.size());
  }
  const double phase = compute_gci_phase(cycles, closing_strength);

  std::vector<double> gci_times;
  for (std::size_t k = 0, run = 0; k < cycles.size(); ++k) {
    while (k >= run_ends[run]) ++run;
    const auto get_index = [&](double fraction) {
      const Index index =
          cycles[k].start + std::lround(fraction * static_cast<double>(cycles[k].period));
      return std::clamp<Index>(index, 1, residual.size() - 2);
    };
    const Index start = get_index(phase - 0.175);
    Index peak = 0;
    closing_strength.segment(start, get_index(phase + 0.175) - start + 1).maxCoeff(&peak);
    peak += start;
    const double fraction = find_parabola_peak(closing_strength[peak - 1], closing_strength[peak],
                                               closing_strength[peak + 1]);
    const double time = (static_cast<double>(peak) + std::clamp(fraction, -0.5, 0.5)) / kRate16k;
    const bool is_new = gci_times.empty() || time > gci_times.back();
    const TimeRange voiced = runs[run].times();
    const double margin = 0.5 * static_cast<double>(cycles[k].period) / kRate16k;
    if (is_new && time > voiced.start - margin && time < voiced.end + margin)
      gci_times.push_back(time);
  }
  return gci_times;
}

}  // namespace glottis
