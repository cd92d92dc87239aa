#pragma once

#include <string>
#include <vector>

#include "glottis/synth/synthesise.hpp"
#include "glottis/synth/vowels.hpp"

namespace glottis {

/// A sequence of vowels: the simple way to make a `VoiceScript`.
struct GLOTTIS_API VowelOptions {
  /// Names from `kVowels`, held in turn with glides between.
  std::vector<std::string> vowels{"a"};
  /// One steady vowel's formants in Hz, instead of `vowels`.
  std::vector<double> formants;
  /// The first bandwidths in Hz; the rest take typical values.
  std::vector<double> bandwidths;
  /// F0 values in Hz, spaced evenly over the duration.
  std::vector<double> f0{120};
  double duration = 0.6;
  double length_cm = 17.5;  ///< Scales the named vowels, and spaces the higher poles.
  double rd = 1;
  double jitter = 0;
  double shimmer = 0;
  double aspiration = 0.002;
  double opening = 0;  ///< See `VoiceState::opening`.
  bool whisper = false;
  std::vector<double> nasal;  ///< Empty, or the frequencies of a pole and a zero in Hz.

  void declare(OptionList& options);
};

GLOTTIS_API VoiceScript make_vowel_script(const VowelOptions& options);

/// Synthesises the vowels, normalised to a peak of half of full scale.
GLOTTIS_API Signal synthesise_vowels(const VowelOptions& options,
                                     const SynthesisOptions& synthesis = {});

}  // namespace glottis
