#include "generators/armax_lf_syllables.hpp"

namespace glottis {

const std::array<ArmaxLfSyllable, 7>& get_armax_lf_syllables() {
  static const std::array<ArmaxLfSyllable, 7> syllables{{
      {.name = "a",
       .formants = {{.frequency = 750, .bandwidth = 90},
                    {.frequency = 1187, .bandwidth = 110},
                    {.frequency = 2595, .bandwidth = 170},
                    {.frequency = 3781, .bandwidth = 250},
                    {.frequency = 4200, .bandwidth = 300}},
       .antiformants = {}},
      {.name = "i",
       .formants = {{.frequency = 281, .bandwidth = 90},
                    {.frequency = 2281, .bandwidth = 110},
                    {.frequency = 3187, .bandwidth = 170},
                    {.frequency = 3781, .bandwidth = 250},
                    {.frequency = 4200, .bandwidth = 300}},
       .antiformants = {}},
      {.name = "u",
       .formants = {{.frequency = 312, .bandwidth = 90},
                    {.frequency = 1219, .bandwidth = 110},
                    {.frequency = 2469, .bandwidth = 170},
                    {.frequency = 3406, .bandwidth = 250},
                    {.frequency = 4200, .bandwidth = 300}},
       .antiformants = {}},
      {.name = "e",
       .formants = {{.frequency = 469, .bandwidth = 90},
                    {.frequency = 2031, .bandwidth = 110},
                    {.frequency = 2687, .bandwidth = 170},
                    {.frequency = 3375, .bandwidth = 250},
                    {.frequency = 4200, .bandwidth = 300}},
       .antiformants = {}},
      {.name = "o",
       .formants = {{.frequency = 468, .bandwidth = 90},
                    {.frequency = 781, .bandwidth = 110},
                    {.frequency = 2656, .bandwidth = 170},
                    {.frequency = 3281, .bandwidth = 250},
                    {.frequency = 4200, .bandwidth = 300}},
       .antiformants = {}},
      {.name = "m",
       .formants = {{.frequency = 220, .bandwidth = 60},
                    {.frequency = 1050, .bandwidth = 100},
                    {.frequency = 2380, .bandwidth = 120},
                    {.frequency = 4100, .bandwidth = 180}},
       .antiformants = {{.frequency = 1600, .bandwidth = 70},
                        {.frequency = 3320, .bandwidth = 130}}},
      {.name = "ɛ̃",
       .formants = {{.frequency = 690, .bandwidth = 70},
                    {.frequency = 1640, .bandwidth = 100},
                    {.frequency = 1940, .bandwidth = 110},
                    {.frequency = 2760, .bandwidth = 130},
                    {.frequency = 3500, .bandwidth = 160},
                    {.frequency = 4500, .bandwidth = 200}},
       .antiformants = {{.frequency = 2260, .bandwidth = 250}}},
  }};
  return syllables;
}

LfShape sample_armax_lf_shape(Random& random) {
  const double te = random.uniform(0.3, 0.9);
  return {.tp = te * random.uniform(0.65, 0.8), .te = te, .ta = random.uniform(0.03, 0.08)};
}

double get_armax_lf_pitch(Index index) { return 80 + 5 * static_cast<double>(index % 45); }

Synthesis synthesise_syllable(const ArmaxLfSyllable& syllable, const LfShape& shape, double f0,
                              double duration) {
  VoiceScript script;
  script.duration = duration;
  script.build.formant_spacing = 0;
  VoiceState& state = script.states.front();
  state.f0 = f0;
  state.shape = shape;
  state.formants = syllable.formants;
  for (std::size_t k = 0; k < syllable.antiformants.size(); ++k) {
    state.branches[k] = {.pole = state.formants.back(), .zero = syllable.antiformants[k]};
    state.formants.pop_back();
  }
  return synthesise(script);
}

}  // namespace glottis
