#include "generators/random_utterance.hpp"

#include <algorithm>

namespace glottis {
namespace {

// Sequences gestures into syllables.
class GesturePlanner {
 public:
  GesturePlanner(const RandomSpeaker& speaker, Random& random)
      : random_(random), phones_(speaker, random), duration_scale_(random.log_uniform(0.7, 1.7)) {}

  std::vector<Gesture> plan_running_speech(double duration) {
    time_ = -random_.uniform(0, 0.2);
    while (time_ < duration) {
      const VoiceState vowel = phones_.sample_vowel();
      if (random_.chance(gestures_.empty() ? 0.4 : 0.1)) {
        if (!gestures_.empty()) add_pause(gestures_.back().target, 0.04, 0.3);
        add_pause(vowel, 0.04, 0.4);
      }
      add_consonant(vowel);
      if (random_.chance(0.25)) add_consonant(vowel);
      const bool diphthong = random_.chance(0.25);
      const PhoneClass phone = diphthong ? PhoneClass::kDiphthong : PhoneClass::kVowel;
      add_gesture(phone, vowel, 0.045, diphthong ? 0.13 : 0.2);
      if (diphthong) {
        add_gesture(phone, phones_.sample_glide(vowel, random_.uniform(0.3, 1)), 0.05, 0.13);
        gestures_.back().tract_transition = random_.uniform(0.08, 0.22) * duration_scale_;
      }
    }
    return std::move(gestures_);
  }

  // Isolated words or vowels, spoken slowly, with pauses between.
  std::vector<Gesture> plan_citation_forms(double duration) {
    time_ = -random_.uniform(0, 0.3);
    duration_scale_ = 1;
    while (time_ < duration) {
      const VoiceState vowel = phones_.sample_vowel();
      const double max_duration = random_.chance(0.5) ? 0.22 : 0.6;
      add_pause(vowel, 0.03, 0.25);
      if (random_.chance(0.6)) add_consonant(vowel);
      add_gesture(PhoneClass::kVowel, vowel, 0.09, max_duration);
      add_gesture(PhoneClass::kVowel, phones_.sample_glide(vowel, random_.log_uniform(0.02, 0.5)),
                  0.09, max_duration);
      gestures_.back().tract_transition = random_.uniform(0.15, 0.35);
      if (random_.chance(0.6)) add_consonant(vowel);
      add_pause(gestures_.back().target, 0.03, 0.15);
    }
    return std::move(gestures_);
  }

 private:
  void add_gesture(PhoneClass phone, VoiceState target, double min_duration, double max_duration) {
    const double start = time_;
    time_ += random_.log_uniform(min_duration, max_duration) * duration_scale_;
    gestures_.push_back({.phone = phone,
                         .start = start,
                         .end = time_,
                         .target = std::move(target),
                         .tract_transition = random_.uniform(0.04, 0.13),
                         .source_transition = random_.log_uniform(0.008, 0.05)});
  }

  void add_pause(const VoiceState& adjacent, double min_duration, double max_duration) {
    add_gesture(PhoneClass::kPause, phones_.sample_pause(adjacent), min_duration, max_duration);
    gestures_.back().source_transition = random_.log_uniform(0.015, 0.14);
  }

  void add_consonant(const VoiceState& vowel) {
    const double selector = random_.uniform();
    if (selector < 0.22)
      return add_gesture(PhoneClass::kSemivowel, phones_.sample_semivowel(), 0.04, 0.1);
    if (selector < 0.4) return add_gesture(PhoneClass::kNasal, phones_.sample_nasal(), 0.04, 0.11);
    if (selector < 0.48)
      return add_gesture(PhoneClass::kAspirate, phones_.add_aspiration(vowel), 0.04, 0.12);
    const bool voiced = random_.chance(0.4);
    VoiceState closure = phones_.sample_closure(voiced);
    if (selector < 0.7)
      return add_gesture(PhoneClass::kFricative, phones_.add_frication(closure), 0.05, 0.14);
    add_gesture(PhoneClass::kStop, closure, 0.03, 0.09);
    if (voiced && random_.chance(0.4)) {  // Voicing stops as the oral pressure rises.
      closure.voicing = 0;
      add_gesture(PhoneClass::kStop, closure, 0.015, 0.05);
    }
    add_gesture(PhoneClass::kStop, phones_.add_frication(closure), 0.006, 0.025);
    gestures_.back().source_transition = 0.003;
    if (!voiced && random_.chance(0.6))
      add_gesture(PhoneClass::kAspirate, phones_.add_aspiration(vowel), 0.015, 0.07);
  }

  Random& random_;
  RandomPhones phones_;
  double duration_scale_;
  double time_ = 0;
  std::vector<Gesture> gestures_;
};

// Each gesture moves the state toward its target along a smoothstep curve. Transitions overlap in
// fast speech, which undershoots the targets as real speech does.
VoiceState evaluate_gestures(const std::vector<Gesture>& gestures, double time) {
  const auto compute_progress = [time](double start, double length) {
    const double x = std::clamp((time - start) / length + 0.5, 0.0, 1.0);
    return x * x * (3 - 2 * x);
  };
  VoiceState state = gestures.front().target;
  std::vector<Resonance> formants = state.formants;
  for (const Gesture& gesture : gestures) {
    const double source_progress = compute_progress(gesture.start, gesture.source_transition);
    if (source_progress == 1) {
      state = gesture.target;
    } else if (source_progress > 0) {
      interpolate_voice_states(state, gesture.target, source_progress, state);
    }
    const double tract_progress = compute_progress(gesture.start, gesture.tract_transition);
    for (std::size_t k = 0; k < formants.size(); ++k) {
      formants[k].frequency +=
          tract_progress * (gesture.target.formants[k].frequency - formants[k].frequency);
    }
  }
  for (std::size_t k = 0; k < formants.size(); ++k)
    state.formants[k].frequency = formants[k].frequency;
  state.time = time;
  return state;
}

}  // namespace

SmoothNoise::SmoothNoise(Random& random, double sd, double min_frequency, double max_frequency)
    : sd_(sd) {
  for (auto& [phasor, rotation] : oscillators_) {
    phasor = std::polar(1.0, random.uniform(0, 2 * kPi));
    rotation = std::polar(1.0, 2 * kPi * random.log_uniform(min_frequency, max_frequency) * kStep);
  }
}

double SmoothNoise::generate_next() {
  double sum = 0;
  for (auto& [phasor, rotation] : oscillators_) sum += (phasor *= rotation).real();
  return 0.8 * sd_ * sum;
}

RandomUtterance sample_utterance(const RandomSpeaker& speaker, double duration, Random& random) {
  GesturePlanner planner(speaker, random);
  const bool is_citation = speaker.vibrato > 0 || random.chance(0.3);
  RandomUtterance utterance{.script = {.duration = duration, .states = {}, .build = speaker.build},
                            .gestures = is_citation ? planner.plan_citation_forms(duration)
                                                    : planner.plan_running_speech(duration)};
  SmoothNoise intonation(random, speaker.intonation, 0.3, 3);
  SmoothNoise flutter(random, random.log_uniform(0.001, 0.012), 4, 20);
  SmoothNoise loudness(random, random.uniform(0.02, 0.25), 1, 8);
  const double formant_sd = random.log_uniform(0.002, 0.015);
  std::array formant_drift{
      SmoothNoise(random, 1.5 * formant_sd, 1, 10), SmoothNoise(random, formant_sd, 1, 10),
      SmoothNoise(random, formant_sd, 1, 10), SmoothNoise(random, formant_sd, 1, 10)};
  const double vibrato_rate = random.uniform(4.5, 7);
  for (int n = 0; (n - 1) * SmoothNoise::kStep < duration; ++n) {
    VoiceState state = evaluate_gestures(utterance.gestures, n * SmoothNoise::kStep);
    const double vibrato = speaker.vibrato * std::sin(2 * kPi * vibrato_rate * state.time);
    state.f0 = std::clamp(
        state.f0 * std::exp(intonation.generate_next() + flutter.generate_next() + vibrato), 40.0,
        1100.0);
    state.voicing *= std::exp(loudness.generate_next());
    for (std::size_t k = 0; k < formant_drift.size(); ++k) {
      state.formants[k].frequency *= 1 + formant_drift[k].generate_next();
    }
    std::ranges::sort(state.formants, {}, &Resonance::frequency);
    utterance.script.states.push_back(std::move(state));
  }
  return utterance;
}

RandomUtterance sample_textbook_vowel(RandomSpeaker speaker, double duration, Random& random) {
  speaker.nasality = speaker.creak_probability = speaker.opening = speaker.leak = 0;
  speaker.whispers = random.chance(0.08);
  speaker.cavities = {};
  if (random.chance(0.6)) speaker.jitter = speaker.shimmer = speaker.aspiration = 0;
  RandomPhones phones(speaker, random);
  VoiceState first = phones.sample_vowel();
  first.branches = {};
  if (random.chance(0.25))
    first.shape = {.tp = 0.035, .te = 0.05, .ta = 0.002};  // Nearly an impulse.
  VoiceState last = phones.sample_glide(first, random.chance(0.7) ? 0 : 1);
  last.time = duration * random.uniform(0.2, 1);
  last.voicing = first.voicing;
  if (random.chance(0.4)) last.f0 = std::clamp(last.f0 * random.factor(0.2), 45.0, 1100.0);
  speaker.build.formant_spacing *= random.factor(0.15);  // Mismatches the high poles.
  if (random.chance(0.55)) {
    speaker.build.formant_spacing = 0;
    first.formants.resize(3 + random.below(3));
  } else {
    first.formants.resize(4 + random.below(2));
  }
  last.formants.resize(first.formants.size());
  return {
      .script = {.duration = duration, .states = {first, last}, .build = speaker.build},
      .gestures = {{.phone = PhoneClass::kVowel, .start = 0, .end = duration, .target = first}}};
}

}  // namespace glottis
