#include "generators/trial_signals.hpp"

#include <string>

#include "generators/random_recording.hpp"
#include "glottis/synth/vowel_script.hpp"

namespace glottis {

std::vector<Eigen::ArrayXd> sample_model_periods(std::span<const Resonance> formants, Index count,
                                                 double noise_sd, Random& random) {
  std::vector<Eigen::ArrayXd> periods;
  while (std::ssize(periods) < count) {
    const Index size = 125 + random.below(16);
    const Eigen::ArrayXd time =
        Eigen::ArrayXd::LinSpaced(size, 0, static_cast<double>(size - 1)) / 16000;
    Eigen::ArrayXd& period =
        periods.emplace_back(noise_sd * sample_white_noise(size, random).cast<double>());
    for (int power = 0; power < 4; ++power)
      period += 0.3 * random.normal() * Eigen::ArrayXd::LinSpaced(size, -1, 1).pow(power);
    for (std::size_t k = 0; k < formants.size(); ++k) {
      period += (2 * kPi * formants[k].frequency * time + random.uniform(0, 2 * kPi)).cos() *
                (-kPi * formants[k].bandwidth * time).exp() / static_cast<double>(k + 1);
    }
  }
  return periods;
}

TrialVowel sample_lf_vowel(Random& random) {
  VowelOptions options;
  options.vowels = {std::string(random.pick(kVowels).name)};
  options.f0 = {random.uniform(80, 250)};
  options.duration = 0.3;
  options.length_cm = random.uniform(14.5, 18.5);
  options.rd = random.uniform(0.5, 2);
  options.jitter = random.uniform(0, 0.01);
  options.shimmer = random.uniform(0, 0.03);
  options.bandwidths = {random.uniform(50, 120), random.uniform(60, 150), random.uniform(90, 200)};
  TrialVowel vowel{.sound = synthesise_vowels(options, {.rate = 16000, .seed = random.bits()}),
                   .formants = make_vowel_script(options).interpolate_state(0.15).formants};
  add_noise(vowel.sound, sample_white_noise(vowel.sound.size(), random),
            rms(vowel.sound.samples) * from_db(-random.uniform(20, 60)));
  return vowel;
}

}  // namespace glottis
