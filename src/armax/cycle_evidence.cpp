#include "armax/cycle_evidence.hpp"

#include "glottis/core/interrupt.hpp"

namespace glottis {
namespace {

using JointFits = std::vector<std::optional<JointFit>>;

// These were set on synthetic LF voices. Errors are fractions of the harmonics' power, and noise
// ratios are noise power over harmonic power.
constexpr double kMaxForwardSeedError = 0.1;     // A worse fit does not initialise the next cycle.
constexpr double kMaxBackwardSeedError = 0.02;   // The same for the previous cycle,
constexpr double kBackwardSeedErrorRatio = 0.8;  // which must also be worse by this factor.
constexpr double kConvergedError = 0.0005;       // A better fit needs no restart.
constexpr double kMaxFitNoiseRatio = 3e-4;       // −35 dB. Noisier cycles get no restart.
constexpr double kMaxNoiselessRatio = 1e-5;      // −50 dB. Cleaner cycles should fit exactly.
constexpr std::size_t kRestartIntervalCycles = 16;  // After every start has been tried twice.
// With fewer harmonics, above about 340 Hz, a wrong model can fit exactly too.
constexpr Index kMinExactHarmonicCount = 20;

bool has_noise_below(const Harmonics& harmonics, double ratio) {
  return harmonics.noise.sum() < ratio * harmonics.values.abs2().sum();
}

// A fit from a cold start is slow, so each cycle tries at most one start, and the best fit so far
// initialises its neighbours.
JointFits fit_cycles(const CycleEvidence& evidence) {
  const auto& speech = evidence.harmonics;
  const auto& predictions = evidence.predictions;
  JointFits fits(speech.size());
  const auto get_error = [&](std::size_t k) { return fits[k] ? fits[k]->tract.error : 1; };
  const auto keep_better = [&](std::size_t k, std::optional<JointFit> fit) {
    if (fit && (!fits[k] || fit->cost < fits[k]->cost)) fits[k] = std::move(fit);
  };
  int restart_count = 0;  // In this run of clean cycles.
  for (std::size_t k = 0; k < speech.size(); ++k) {
    poll_interrupt();
    JointFitter fitter(speech[k], predictions[k].lf);
    if (k > 0) {
      const std::optional<JointFit>& previous = fits[k - 1];
      if (previous && previous->tract.error < kMaxForwardSeedError)
        keep_better(k, fitter.fit_from_neighbour(*previous));
    }
    const bool is_clean = has_noise_below(speech[k], kMaxFitNoiseRatio);
    if (is_clean && get_error(k) > kConvergedError &&
        (restart_count < 2 * JointFitter::kStarts || k % kRestartIntervalCycles == 0)) {
      // Every fourth restart initialises from the harmonic phases instead of the network's
      // prediction, to recover from GCI timing errors.
      const bool from_phase = restart_count % 4 == 3;
      keep_better(k, JointFitter(speech[k],
                                 from_phase ? initialise_from_phase(speech[k]) : predictions[k].lf)
                         .fit_from_start(from_phase ? restart_count / 4 * 7 % 21 : restart_count));
      ++restart_count;
    }
    if (!is_clean) restart_count = 0;
  }
  for (std::size_t k = speech.size(); k-- > 1;) {
    const std::optional<JointFit>& next = fits[k];
    if (next && next->tract.error <
                    std::min(kMaxBackwardSeedError, kBackwardSeedErrorRatio * get_error(k - 1)))
      keep_better(k - 1,
                  JointFitter(speech[k - 1], predictions[k - 1].lf).fit_from_neighbour(*next));
  }
  return fits;
}

bool holds_for_majority(const auto& items, auto predicate) {
  return 2 * std::ranges::count_if(items, predicate) > std::ssize(items);
}

bool is_mostly_exact(const JointFits& fits) {
  return holds_for_majority(fits, [](const auto& fit) { return fit && fit->is_exact(); });
}

}  // namespace

const JointFit* CycleEvidence::find_exact_fit(std::size_t index) const {
  const std::optional<JointFit>& fit = fits[index];
  return fit && fit->is_exact() && harmonics[index].count() >= kMinExactHarmonicCount ? &*fit
                                                                                      : nullptr;
}

CycleEvidence gather_evidence(const MultirateBuffer& speech, std::span<const Cycle> cycles,
                              const SourceNetwork& network) {
  CycleEvidence chosen;
  for (const Cycle& cycle : cycles)
    chosen.harmonics.push_back(
        measure_harmonics(speech.get_samples_16k(0), cycle, speech.get_sample_rate()));
  CycleEvidence opposite{.polarity = -1, .harmonics = chosen.harmonics};
  for (Harmonics& harmonics : opposite.harmonics) harmonics.values *= -1;
  chosen.predictions = network(chosen.harmonics);
  opposite.predictions = network(opposite.harmonics);
  double inverted_log_odds = 0;
  for (std::size_t k = 0; k < cycles.size(); ++k)
    inverted_log_odds +=
        opposite.predictions[k].polarity_log_odds - chosen.predictions[k].polarity_log_odds;
  if (inverted_log_odds > 0) std::swap(chosen, opposite);

  // In a noiseless sound, an exact fit is better evidence of the polarity than the network.
  chosen.fits = fit_cycles(chosen);
  const auto is_noiseless = [](const Harmonics& harmonics) {
    return has_noise_below(harmonics, kMaxNoiselessRatio);
  };
  if (!holds_for_majority(chosen.harmonics, is_noiseless) || is_mostly_exact(chosen.fits))
    return chosen;
  opposite.fits = fit_cycles(opposite);
  return is_mostly_exact(opposite.fits) ? std::move(opposite) : std::move(chosen);
}

}  // namespace glottis
