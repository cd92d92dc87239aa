#pragma once

#include <vector>

#include "glottis/core/random.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/tract/tube.hpp"

/// The tests' frozen vocal tracts, and voices simulated from their geometry. They share no code
/// with the training generators.
namespace glottis::test {

/// What is constant for one speaker.
struct TestAnatomy {
  double length_scale = 1;  ///< Relative to a 17 cm tract.
  double area_scale = 1;
  TubeSection larynx{.length = 2, .area = 1};
  TubeSection piriform_fossae{.length = 1.7, .area = 0.7};
};

TestAnatomy sample_test_anatomy(double length_scale, Random& random);

/// A perturbed blend of two of `kVowelShapes`, with the piriform fossae as a side branch.
Tube sample_test_tract(const TestAnatomy& anatomy, Random& random);

/// Adds a nasal cavity to a tract from `sample_test_tract`, and closes the mouth at the lips or at
/// the alveolar ridge.
Tube sample_nasal_tract(Tube tract, const TestAnatomy& anatomy, Random& random);

/// The zeros of the radiated flow under 4 kHz, in Hz.
std::vector<double> find_tube_antiformants(const Tube& tract);

struct TubeSpeech {
  Signal sound;            ///< At 16 kHz, with an RMS of 0.1.
  Signal flow_derivative;  ///< Aligned with `sound`.
};

/// Drives `tract` by Bernoulli flow through an oscillating glottis, which the tract's input
/// impedance loads. No LF pulse or list of formants fits the result exactly.
TubeSpeech simulate_tube_speech(const Tube& tract, double f0, double seconds, Random& random);

}  // namespace glottis::test
