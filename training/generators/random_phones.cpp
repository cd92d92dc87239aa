#include "generators/random_phones.hpp"

#include <algorithm>
#include <span>

#include "glottis/synth/vowels.hpp"

namespace glottis {

VoiceState RandomPhones::sample_vowel() {
  const bool is_arbitrary = random_.chance(speaker_.arbitrary_vowel_probability);
  VoiceState state = make_voiced_state(
      is_arbitrary ? sample_arbitrary_formants() : perturb_formants(random_.pick(kVowels).formants),
      1);
  if (state.formants[1].frequency < 1000 * speaker_.scale && random_.chance(0.2)) {
    // In a rounded back vowel the two constrictions set F1 and F2, whatever the tract's length.
    const double lowering = std::min(1 / speaker_.scale, 1.0) * random_.uniform(0.85, 1);
    for (Resonance& formant : std::span(state.formants).first(2)) formant.frequency *= lowering;
  }
  if (random_.chance(0.03)) {  // In a rhotic vowel F3 can fall until it makes one peak with F2.
    const double f2 = 1330 * random_.factor(0.07);
    state = make_voiced_state({460 * random_.factor(0.08), f2, f2 + random_.uniform(130, 380),
                               3300 * random_.factor(0.07)},
                              1);
  }
  nasalise(state, random_.chance(0.07) ? 1 : speaker_.nasality);
  if (random_.chance(0.2)) {  // An extra pole and zero, from the trachea or a sinus.
    state.branches[1] = sample_branch(random_.log_uniform(900, 2600), random_.factor(0.05));
  }
  if (speaker_.leak > 0 && state.formants[0].frequency < 400 * speaker_.scale &&
      random_.chance(0.25)) {
    // Turbulence at a close vowel's constriction excites the front cavity.
    state.frication = state.voicing * random_.log_uniform(0.002, 0.04);
    state.frication_peak = {.frequency = state.formants[1 + random_.below(3)].frequency,
                            .bandwidth = random_.log_uniform(150, 2000)};
  }
  if (random_.chance(speaker_.creak_probability)) make_creaky(state);
  return state;
}

VoiceState RandomPhones::sample_glide(const VoiceState& start, double fraction) {
  VoiceState interpolated;
  interpolate_voice_states(start, sample_vowel(), fraction, interpolated);
  VoiceState state = start;
  state.formants = interpolated.formants;
  state.voicing *= random_.factor(0.3);
  return state;
}

VoiceState RandomPhones::sample_semivowel() {
  // w, j, two kinds of r, dark l and clear l.
  constexpr std::array<Formants, 6> kSemivowelFormants{{{310, 650, 2250, 3250},
                                                        {260, 2200, 3000, 3600},
                                                        {340, 1050, 1480, 3100},
                                                        {400, 1250, 1650, 2900},
                                                        {420, 880, 2650, 3400},
                                                        {330, 1400, 2700, 3500}}};
  const Index index = random_.below(std::ssize(kSemivowelFormants));
  VoiceState state = make_voiced_state(perturb_formants(kSemivowelFormants[index]), 0.75);
  if (index >= 4)
    state.branches[1] = sample_branch(random_.uniform(2000, 4000), random_.factor(0.1));
  return state;
}

VoiceState RandomPhones::sample_nasal() {
  const double f2 = random_.uniform(900, 1900);
  VoiceState state =
      make_voiced_state(perturb_formants({260, f2, random_.uniform(2150, 2750), 3350}), 0.75);
  for (Resonance& formant : state.formants) formant.bandwidth *= random_.uniform(1, 2.8);
  // The closed oral cavity adds a zero at its resonance: low for [m], higher for [n].
  const double zero = random_.log_uniform(650, random_.chance(0.85) ? 2100 : 3300);
  const double ratio = std::exp(random_.uniform(0.1, 0.4) * (random_.chance(0.55) ? 1 : -1));
  state.branches[0] = sample_branch(zero / ratio, ratio);
  state.branches[0].zero.bandwidth *= 0.7;
  state.branches[1] = sample_branch(random_.log_uniform(800, 3000), random_.factor(0.1));
  state.muffling = random_.uniform(0, 1.3e-4);
  return state;
}

VoiceState RandomPhones::add_aspiration(VoiceState state) {
  state.voicing *= random_.chance(0.15) ? 0.4 : 0;
  state.shape = speaker_.make_lf_shape(2.6);
  state.aspiration = random_.log_uniform(0.01, 0.06);
  state.formants[0].bandwidth += random_.uniform(80, 350);
  for (Resonance& formant : state.formants) formant.bandwidth += random_.uniform(20, 140);
  return state;
}

VoiceState RandomPhones::sample_closure(bool is_voiced) {
  const double f2 = random_.uniform(850, 2200);
  const double f3 = random_.uniform(std::max(2100.0, f2 + 200), 2900);
  VoiceState state = make_voiced_state(perturb_formants({random_.uniform(180, 300), f2, f3, 3450}),
                                       is_voiced ? 0.5 : 0);
  state.shape = speaker_.make_lf_shape(speaker_.rd + random_.uniform(0.3, 1.2));
  state.aspiration = 0;
  state.muffling = random_.log_uniform(1e-4, 8e-4);
  state.formants[0].bandwidth *= random_.uniform(1, 2);
  const double peak = random_.log_uniform(1400, 6500) * std::sqrt(speaker_.scale);
  state.frication_peak = {.frequency = peak, .bandwidth = peak * random_.log_uniform(0.12, 1.2)};
  return state;
}

VoiceState RandomPhones::add_frication(VoiceState state) {
  state.muffling *= 0.3;
  state.frication = random_.log_uniform(0.006, state.voicing > 0 ? 0.08 : 0.25);
  state.aspiration = std::min(0.04 * state.frication, 0.003);
  return state;
}

VoiceState RandomPhones::sample_pause(VoiceState state) {
  state.voicing = state.aspiration = state.frication = 0;
  if (random_.chance(0.75)) {
    state.shape = speaker_.make_lf_shape(random_.uniform(1.8, 2.7));
    state.muffling = random_.uniform(0, 2e-4);
    state.formants[0].bandwidth += random_.uniform(0, 200);
  } else {
    state.jitter = random_.uniform(0, 0.2);
    state.f0 *= random_.uniform(0.5, 1);
  }
  return state;
}

RandomPhones::Formants RandomPhones::perturb_formants(Formants formants) {
  constexpr Formants kLogSds{0.1, 0.07, 0.05, 0.055};
  for (std::size_t k = 0; k < formants.size(); ++k) formants[k] *= random_.factor(kLogSds[k]);
  return formants;
}

RandomPhones::Formants RandomPhones::sample_arbitrary_formants() {
  const double f1 = random_.log_uniform(170, 950);
  const double f2 = random_.log_uniform(std::max(f1 + 160, 420.0), 2650 - 0.9 * (f1 - 200));
  const double f3 = random_.uniform(std::max(f2 + 200, 1650.0), std::max(f2 + 1000, 3000.0));
  return {f1, f2, f3, random_.uniform(std::max(f3 + 200, 2750.0), std::max(f3 + 700, 3950.0))};
}

VoiceState RandomPhones::make_voiced_state(const Formants& formants, double strength) {
  VoiceState state;
  state.formants.resize(5);
  for (std::size_t k = 0; k < state.formants.size(); ++k) {
    const double neutral = k < formants.size() ? formants[k] : 4350 * random_.factor(0.06);
    const double min_frequency =
        k == 0 ? 0 : state.formants[k - 1].frequency + 130 * speaker_.scale;
    const double frequency = std::max(neutral * speaker_.formant_scales[k], min_frequency);
    // The walls damp low formants; radiation and friction damp high ones.
    const double losses = 32 + 45 * square(220 / frequency) + 0.02 * frequency +
                          square(frequency / 380) / speaker_.scale;
    state.formants[k] = {.frequency = frequency,
                         .bandwidth = losses * speaker_.bandwidth_scales[k] * random_.factor(0.38)};
  }
  state.branches[2] = speaker_.cavities[0];
  state.branches[3] = speaker_.cavities[1];
  state.branches[0] = sample_branch(450, 1);
  state.branches[1] = sample_branch(1100, 1);

  state.f0 = speaker_.f0 * random_.factor(0.4 * speaker_.intonation);
  state.shape = speaker_.make_lf_shape(speaker_.rd * random_.factor(0.18));
  state.voicing = strength * std::clamp(random_.factor(0.35), 0.45, 2.0);
  state.jitter = speaker_.jitter;
  state.shimmer = speaker_.shimmer;
  state.aspiration = state.voicing * speaker_.aspiration * random_.factor(0.3);
  state.opening = speaker_.opening * random_.factor(0.25);
  state.leak = speaker_.leak * random_.factor(0.3);
  if (speaker_.whispers || random_.chance(0.01)) {
    state = add_aspiration(state);
    state.voicing = 0;
    state.aspiration *= strength;
  }
  return state;
}

PoleZero RandomPhones::sample_branch(double pole, double zero_ratio) {
  const Resonance resonance{.frequency = pole * speaker_.scale,
                            .bandwidth = random_.log_uniform(70, 250) * std::sqrt(pole / 700)};
  const double bandwidth_ratio = zero_ratio == 1 ? 1 : random_.factor(0.35);
  return {.pole = resonance,
          .zero = {.frequency = resonance.frequency * zero_ratio,
                   .bandwidth = resonance.bandwidth * bandwidth_ratio}};
}

void RandomPhones::nasalise(VoiceState& state, double amount) {
  if (amount == 0) return;
  state.branches[0] =
      sample_branch(random_.uniform(220, 420), 1 + amount * random_.uniform(0, 0.3));
  // The nasal cavity grows less than the pharynx, so its second resonance varies less than the
  // formants do.
  const double second_resonance =
      random_.uniform(820, 1250) * std::pow(speaker_.scale, -random_.uniform());
  state.branches[1] = sample_branch(second_resonance, 1 + amount * random_.uniform(0, 0.4));
  state.formants[0].bandwidth += amount * random_.uniform(20, 130);
}

void RandomPhones::make_creaky(VoiceState& state) {
  state.shape = speaker_.make_lf_shape(random_.uniform(0.3, 0.8));
  state.shimmer = random_.uniform(0.05, 0.3);
  state.leak = 0;
  state.opening *= 0.3;
  if (random_.chance(0.3)) {
    state.alternation = random_.uniform(0.1, 0.6);
  } else {
    state.f0 = std::clamp(speaker_.f0 * random_.uniform(0.3, 0.7), 42.0, 180.0);
    state.jitter = random_.uniform(0.02, 0.2);
  }
}

}  // namespace glottis
