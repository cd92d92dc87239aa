#pragma once

#include <span>
#include <vector>

#include "glottis/core/random.hpp"
#include "glottis/core/resonance.hpp"
#include "glottis/core/signal.hpp"

/// Signals with known formants, for measuring the coverage of the Bayesian fit's credible
/// intervals.
namespace glottis {

/// Samples periods at 16 kHz from the model itself (Van Soom and de Boer 2019, Eq. 2), with a trend
/// of four terms and white noise. Formant n has amplitude 1/n.
std::vector<Eigen::ArrayXd> sample_model_periods(std::span<const Resonance> formants, Index count,
                                                 double noise_sd, Random& random);

struct TrialVowel {
  Signal sound;
  std::vector<Resonance> formants;
};

/// 0.3 s of a random vowel, with LF pulses of Rd 0.5 to 2 at 80 to 250 Hz, in white noise at an SNR
/// of 20 to 60 dB.
TrialVowel sample_lf_vowel(Random& random);

}  // namespace glottis
