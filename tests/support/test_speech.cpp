#include "test_speech.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "glottis/core/biquad.hpp"
#include "glottis/core/resample.hpp"
#include "glottis/synth/synthesise.hpp"
#include "support.hpp"

namespace glottis::test {
namespace {

struct TestSpeaker {
  double f0;
  double length_cm;
  double rd;
  double opening;    ///< The peak glottal area in cm².
  double treble_db;  ///< The gain of a high shelf at 3 kHz.
};

constexpr std::array<TestSpeaker, 8> kTestSpeakers{{
    {.f0 = 90, .length_cm = 18.6, .rd = 0.7, .opening = 0.08, .treble_db = 12},
    {.f0 = 115, .length_cm = 17.4, .rd = 1.0, .opening = 0.12, .treble_db = 8},
    {.f0 = 140, .length_cm = 16.6, .rd = 1.4, .opening = 0.20, .treble_db = 14},
    {.f0 = 175, .length_cm = 15.6, .rd = 0.9, .opening = 0.06, .treble_db = 4},
    {.f0 = 205, .length_cm = 14.9, .rd = 1.3, .opening = 0.10, .treble_db = 10},
    {.f0 = 230, .length_cm = 14.3, .rd = 1.8, .opening = 0.16, .treble_db = 16},
    {.f0 = 255, .length_cm = 13.4, .rd = 1.1, .opening = 0.07, .treble_db = 6},
    {.f0 = 295, .length_cm = 12.4, .rd = 1.5, .opening = 0.09, .treble_db = 12},
}};

// F1 to F4 in Hz, for a tract of `kReferenceLengthCm`.
using FormantTarget = std::array<double, 4>;
constexpr double kReferenceLengthCm = 17.5;
constexpr std::array<FormantTarget, 10> kVowelTargets{{{290, 2230, 2950, 3600},
                                                       {400, 1960, 2580, 3520},
                                                       {530, 1800, 2500, 3500},
                                                       {670, 1690, 2430, 3480},
                                                       {730, 1130, 2480, 3450},
                                                       {570, 880, 2440, 3350},
                                                       {440, 1050, 2300, 3300},
                                                       {320, 860, 2260, 3280},
                                                       {620, 1220, 2420, 3420},
                                                       {480, 1340, 1720, 3250}}};
constexpr FormantTarget kNasalTarget{280, 1150, 2350, 3350};
constexpr FormantTarget kAlveolarTarget{320, 1650, 2600, 3500};

VoiceState make_voiced_state(const TestSpeaker& speaker, const FormantTarget& target,
                             Random& random) {
  VoiceState state;
  state.f0 = speaker.f0 * random.factor(0.07);
  state.shape = LfShape::from_rd(speaker.rd * random.uniform(0.85, 1.15));
  state.voicing = random.uniform(0.8, 1.2);
  state.jitter = 0.005;
  state.shimmer = 0.02;
  state.aspiration = 0.004;
  state.opening = speaker.opening;
  for (std::size_t k = 0; k < target.size(); ++k) {
    const double frequency =
        target[k] * kReferenceLengthCm / speaker.length_cm * random.uniform(0.96, 1.04);
    state.formants[k] = {.frequency = frequency,
                         .bandwidth = (45 + 0.03 * frequency) * random.factor(0.25)};
  }
  return state;
}

// A nasal, a voiceless fricative or a stop closure, with equal probability.
VoiceState make_consonant_state(const TestSpeaker& speaker, Random& random) {
  const Index manner = random.below(3);
  VoiceState state =
      make_voiced_state(speaker, manner == 0 ? kNasalTarget : kAlveolarTarget, random);
  if (manner == 0) {
    state.voicing = 0.6;
    state.branches[0] = {.pole = {.frequency = 900, .bandwidth = 150},
                         .zero = {.frequency = 1400, .bandwidth = 150}};
  } else {
    state.voicing = 0;
    state.aspiration = 0;
    state.frication = manner == 1 ? 0.05 : 0;
  }
  return state;
}

VoiceScript make_syllable_script(const TestSpeaker& speaker, double seconds, Random& random) {
  VoiceScript script{.duration = seconds, .states = {}, .build = {}};
  script.build.formant_spacing = 1000 * kReferenceLengthCm / speaker.length_cm;
  double time = 0;
  const auto append_phone = [&](VoiceState state, double hold_seconds) {
    state.time = time;
    script.states.push_back(state);
    state.time += hold_seconds;
    state.f0 *= random.factor(0.03);
    script.states.push_back(state);
    time = state.time + random.uniform(0.03, 0.06);
  };
  const auto append_vowel = [&] {
    const VoiceState state = make_voiced_state(speaker, random.pick(kVowelTargets), random);
    append_phone(state, random.uniform(0.07, 0.2));
  };
  while (time <= seconds) {
    append_vowel();
    if (random.chance(0.25)) append_vowel();
    const VoiceState consonant = make_consonant_state(speaker, random);
    append_phone(consonant, random.uniform(0.04, 0.1));
  }
  return script;
}

void add_reverberation(Signal& sound, std::uint64_t seed) {
  constexpr double kRt60Seconds = 0.4;
  constexpr double kDirectToReverberantDb = 10;
  constexpr int kReflectionCount = 300;
  Random random(seed);
  Eigen::ArrayXf reverberation = Eigen::ArrayXf::Zero(sound.size());
  double energy = 0;
  for (int reflection = 0; reflection < kReflectionCount; ++reflection) {
    const double delay_seconds = random.uniform(0.004, 0.75 * kRt60Seconds);
    const double gain = random.normal() * from_db(-60 * delay_seconds / kRt60Seconds);
    const Index count = std::max<Index>(sound.size() - std::lround(delay_seconds * sound.rate), 0);
    reverberation.tail(count) += static_cast<float>(gain) * sound.samples.head(count);
    energy += square(gain);
  }
  sound.samples +=
      reverberation * static_cast<float>(from_db(-kDirectToReverberantDb) / std::sqrt(energy));
}

}  // namespace

TestSpeech make_labelled_test_speech(std::uint64_t seed, double seconds) {
  const TestSpeaker& speaker = kTestSpeakers[seed % kTestSpeakers.size()];
  Random random(seed);
  VoiceScript script = make_syllable_script(speaker, seconds, random);
  Signal sound = synthesise(script, {.rate = kTestSampleRate, .seed = random.bits()}).sound;
  const double treble = from_db(speaker.treble_db);
  filter_in_place(Biquad::equaliser(3000, 0.5, 1, std::sqrt(treble), treble, sound.rate),
                  as_span(sound.samples));
  sound.samples *= 0.5F / sound.samples.abs().maxCoeff();
  add_white_noise(sound, 60, random.bits());
  return {.sound = std::move(sound), .script = std::move(script)};
}

Signal make_test_speech(std::uint64_t seed, double seconds) {
  return make_labelled_test_speech(seed, seconds).sound;
}

bool is_oral_and_voiced(const VoiceState& state) {
  return state.voicing >= 0.7 &&
         state.branches[0].pole.frequency == state.branches[0].zero.frequency;
}

Signal apply_test_channel(Signal sound, TestChannel channel, std::uint64_t seed) {
  switch (channel) {
    case TestChannel::kClean:
      break;
    case TestChannel::kWhiteNoise:
      add_white_noise(sound, 20, seed);
      break;
    case TestChannel::kRoom:
      add_reverberation(sound, seed);
      break;
    case TestChannel::kTelephone:
      sound = resample(sound, 8000);
      for (const double q : {0.5412, 1.3066}) {  // Fourth-order Butterworth.
        filter_in_place(Biquad::high_pass(300, q, sound.rate), as_span(sound.samples));
        filter_in_place(Biquad::low_pass(3400, q, sound.rate), as_span(sound.samples));
      }
      break;
  }
  return sound;
}

void add_white_noise(Signal& sound, double snr_db, std::uint64_t seed) {
  const Eigen::ArrayXf samples = noise(sound.size(), seed);
  sound.samples += samples * static_cast<float>(compute_rms(sound.samples) * from_db(-snr_db) /
                                                compute_rms(samples));
}

}  // namespace glottis::test
