#include "generators/training_tubes.hpp"

#include <algorithm>

#include "generators/random_tract.hpp"

namespace glottis {

RowMatrix sample_length_examples(Index count, std::span<const Tube> measured, Random& random) {
  RowMatrix rows(count, LengthNetwork::kFeatureCount + 1);
  for (Index row = 0; row < count;) {
    // The size range exceeds that of real speakers, so that the network does not regress to the
    // mean.
    Anatomy anatomy = sample_anatomy(random.log_uniform(0.35, 1.6), random);
    const bool is_measured = !measured.empty() && random.chance(0.5);
    // The area steps between MRI slices are sampling artefacts, and add no acoustic mass.
    if (is_measured) anatomy.walls.crowding = 0;
    const Tube tube = is_measured ? sample_measured_tract(measured, anatomy, random)
                                  : sample_vowel_tract(anatomy, random);
    const std::vector<Resonance> resonances = tube_resonances(tube, 5, anatomy.walls);
    const double base_relative_sd = random.log_uniform(0.005, 0.08);
    std::array<Formant, 4> formants;
    for (std::size_t k = 0; k < formants.size(); ++k) {
      const double relative_sd = base_relative_sd * (k == 0 ? 1.8 : 1) * random.factor(0.6);
      const double error_sd = std::min(relative_sd * random.factor(0.5), 0.2);
      const double frequency = resonances[k].frequency * random.factor(error_sd);
      formants[k] = {.frequency = frequency, .bandwidth = kAbsent, .sd = relative_sd * frequency};
    }
    // A tracker sometimes skips a formant and reports the next one, with a larger standard
    // deviation.
    if (random.chance(2 * base_relative_sd)) {
      for (std::size_t k = 1 + random.below(3); k < formants.size(); ++k) {
        const double frequency = resonances[k + 1].frequency * random.factor(base_relative_sd);
        formants[k] = {.frequency = frequency,
                       .bandwidth = kAbsent,
                       .sd = random.log_uniform(base_relative_sd, 0.3) * frequency};
      }
    }
    if (!std::ranges::all_of(formants, is_present, &Formant::frequency)) continue;
    std::ranges::sort(formants, {}, &Formant::frequency);
    if (random.chance(0.15)) formants[3] = {};
    const double log_uniform_length =
        LengthNetwork::compute_features(formants, rows.row(row).data());
    rows(row++, LengthNetwork::kFeatureCount) =
        static_cast<float>(std::log(tube.length()) - log_uniform_length);
  }
  return rows;
}

}  // namespace glottis
