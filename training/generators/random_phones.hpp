#pragma once

#include <array>
#include <cstdint>

#include "generators/random_speaker.hpp"

namespace glottis {

enum class PhoneClass : std::uint8_t {
  kPause,
  kVowel,
  kDiphthong,
  kSemivowel,
  kNasal,
  kAspirate,
  kFricative,
  kStop,
  kUnknown
};

/// Samples one speaker's target state for each class of phone.
class RandomPhones {
 public:
  RandomPhones(const RandomSpeaker& speaker, Random& random) : speaker_(speaker), random_(random) {}

  VoiceState sample_vowel();

  /// The source of `start`, with its formants moved by `fraction` toward another vowel's.
  VoiceState sample_glide(const VoiceState& start, double fraction);

  VoiceState sample_semivowel();

  VoiceState sample_nasal();

  /// [h], or a stop's aspiration, with the formants of the following sound.
  VoiceState add_aspiration(VoiceState state);

  /// The closure of a stop, with a voice bar if `is_voiced`.
  VoiceState sample_closure(bool is_voiced);

  /// A fricative, or the burst of a stop.
  VoiceState add_frication(VoiceState state);

  /// Silence adjacent to `state`, entered or left by opening or by closing the glottis.
  VoiceState sample_pause(VoiceState state);

 private:
  using Formants = std::array<double, 4>;

  Formants perturb_formants(Formants formants);

  // Covers the whole formant space that a tract can produce.
  Formants sample_arbitrary_formants();

  VoiceState make_voiced_state(const Formants& formants, double strength);

  PoleZero sample_branch(double pole, double zero_ratio);

  void nasalise(VoiceState& state, double amount);

  void make_creaky(VoiceState& state);

  const RandomSpeaker& speaker_;
  Random& random_;
};

}  // namespace glottis
