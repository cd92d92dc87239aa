#pragma once

#include <array>
#include <complex>
#include <utility>
#include <vector>

#include "generators/random_phones.hpp"

namespace glottis {

/// A segment of an utterance with one target state.
struct Gesture {
  PhoneClass phone = PhoneClass::kPause;
  double start = 0;
  double end = 0;
  VoiceState target;
  double tract_transition = 0;   ///< The formants' transition time in s, centred on `start`.
  double source_transition = 0;  ///< The transition time of all other parameters.
};

struct RandomUtterance {
  VoiceScript script;
  std::vector<Gesture> gestures;
};

/// A sum of three random sinusoids, with mean 0 and a standard deviation of about `sd`.
class SmoothNoise {
 public:
  SmoothNoise(Random& random, double sd, double min_frequency, double max_frequency);

  static constexpr double kStep = 0.005;

  double generate_next();

 private:
  double sd_;
  std::array<std::pair<std::complex<double>, std::complex<double>>, 3> oscillators_;
};

/// Nonsense speech: running syllables, or isolated words.
RandomUtterance sample_utterance(const RandomSpeaker& speaker, double duration, Random& random);

/// A textbook or experimental stimulus: regular pulses through a few resonators, with no zeros.
RandomUtterance sample_textbook_vowel(RandomSpeaker speaker, double duration, Random& random);

}  // namespace glottis
