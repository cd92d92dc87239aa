#pragma once

#include <array>
#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/core/resonance.hpp"
#include "glottis/lf/pulse.hpp"

namespace glottis {

/// A side branch of the tract, such as the nasal cavity. An equal pole and zero cancel.
struct PoleZero {
  Resonance pole{.frequency = 1000, .bandwidth = 200};
  Resonance zero{.frequency = 1000, .bandwidth = 200};
};

/// The synthesis parameters at one instant.
struct VoiceState {
  double time = 0;

  double f0 = 120;
  LfShape shape;
  double voicing = 1;      ///< The excitation strength, Ee. 0 is voiceless.
  double jitter = 0;       ///< The relative standard deviation of periods.
  double shimmer = 0;      ///< The relative standard deviation of Ee.
  double alternation = 0;  ///< Attenuates and shortens alternate cycles (creak). 0 to 1.
  double aspiration = 0;   ///< The RMS of noise at the glottis, in the units of `voicing`.
  double frication = 0;    ///< The RMS of noise that bypasses the tract, in the same units.
  double muffling = 0;     ///< Low-pass time constant in s, for voicing behind a closure.

  /// The peak glottal area in cm², about 0.1 to 0.2 in speech. An open glottis damps and raises the
  /// formants and couples the trachea. If `opening` and `leak` are 0, source and filter are
  /// independent.
  double opening = 0;
  double leak = 0;  ///< The residual glottal area in cm² during the closed phase.

  /// The tract's resonances with the glottis closed, ascending.
  std::vector<Resonance> formants{{.frequency = 500, .bandwidth = 60},
                                  {.frequency = 1500, .bandwidth = 80},
                                  {.frequency = 2500, .bandwidth = 110},
                                  {.frequency = 3500, .bandwidth = 150}};
  std::array<PoleZero, 4> branches;
  Resonance frication_peak{.frequency = 4500, .bandwidth = 1500};
};

/// The synthesis parameters that are constant over an utterance.
struct VoiceBuild {
  /// The mean formant spacing in Hz, c/2L. Poles at this spacing extend a state's formants up to
  /// the Nyquist frequency, as in a real tract. 0 adds no poles.
  double formant_spacing = 1000;
  /// The aspiration spectrum is flat above this frequency in Hz, and rolls off below it.
  double aspiration_corner = 1000;
  /// The depth to which the glottal flow modulates the aspiration, from 0 to 1.
  double aspiration_pulsing = 0.6;
  /// The length of the air column in the glottis, in cm. A longer one shifts the formants more and
  /// damps them less.
  double glottis_depth = 0.4;
  /// For each of the first five formants, the volume in cm³ of the uniform tube with the same
  /// coupling to the glottis. A narrow pharynx makes it small.
  std::array<double, 5> formant_volumes{50, 50, 50, 50, 50};
  std::array<Resonance, 3> trachea{{{.frequency = 600, .bandwidth = 200},
                                    {.frequency = 1450, .bandwidth = 220},
                                    {.frequency = 2200, .bandwidth = 280}}};
  double trachea_volume = 60;
};

/// Writes the linear interpolation from `a` (`fraction` 0) to `b` (`fraction` 1) to `out`, which
/// may alias `a`.
GLOTTIS_API void interpolate_voice_states(const VoiceState& a, const VoiceState& b, double fraction,
                                          VoiceState& out);

/// The synthesiser's input: states sorted by time, and interpolated linearly. The first state is
/// held before its time, and the last after its time.
struct GLOTTIS_API VoiceScript {
  double duration = 0.5;
  std::vector<VoiceState> states{VoiceState{}};
  VoiceBuild build;

  void interpolate_state(double time, VoiceState& out) const;

  [[nodiscard]] VoiceState interpolate_state(double time) const;
};

}  // namespace glottis
