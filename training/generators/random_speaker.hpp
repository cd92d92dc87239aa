#pragma once

#include <array>
#include <cstdint>

#include "glottis/core/random.hpp"
#include "glottis/synth/voice.hpp"

namespace glottis {

enum class SpeakerGroup : std::uint8_t { kMen, kWomen, kChildren };

/// A synthetic speaker. A network generalises only within its training distribution, so the ranges
/// cover basses to infants, and exceed the typical values in every dimension.
struct RandomSpeaker {
  SpeakerGroup group = SpeakerGroup::kMen;
  double scale = 1;  ///< Formant scale relative to a 17.5 cm male tract.
  std::array<double, 5> formant_scales{};
  std::array<double, 5> bandwidth_scales{};
  double arbitrary_vowel_probability = 0;  ///< Of a vowel from anywhere in the formant space.
  double nasality = 0;
  std::array<PoleZero, 2> cavities;  ///< The piriform fossae, and one more antiresonance.

  double f0 = 120;
  double intonation = 0;  ///< The standard deviation of log F0.
  double vibrato = 0;
  double rd = 1;
  double return_scale = 1;  ///< With `skew_scale`, the deviation from the usual pulse for Rd.
  double skew_scale = 1;
  double jitter = 0;
  double shimmer = 0;
  double aspiration = 0;
  double creak_probability = 0;
  double opening = 0;
  double leak = 0;
  bool whispers = false;
  VoiceBuild build;

  [[nodiscard]] LfShape make_lf_shape(double target_rd) const;
};

RandomSpeaker sample_speaker(Random& random);

}  // namespace glottis
