#pragma once

#include <complex>
#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/core/resonance.hpp"

/// Plane waves in a chain of cylinders. Lengths are in cm and areas in cm².
namespace glottis {

inline constexpr double kSoundSpeed = 35000;    ///< cm/s, in warm, moist air.
inline constexpr double kAirDensity = 0.00114;  ///< g/cm³

struct TubeSection {
  double length = 0;
  double area = 0;
};

struct Tube {
  std::vector<TubeSection> sections;  ///< From the glottis, or from the tube that it branches off.
  std::vector<Tube> branches;         ///< Such as the nose, or the piriform fossae.
  Index junction = 0;   ///< For a branch: the number of parent sections before the junction.
  bool closed = false;  ///< Whether the far end is closed.
  double damping = 1;   ///< Scales viscous and thermal losses. The nasal cavity has more.

  [[nodiscard]] double length() const {
    double sum = 0;
    for (const TubeSection& section : sections) sum += section.length;
    return sum;
  }
};

struct TubeOptions {
  /// Yielding walls, viscous and thermal losses (Sondhi and Schroeter 1987), and radiation
  /// (Flanagan 1972).
  bool lossy = true;
  double wall_frequency = 203;  ///< The wall resonance in Hz with both ends closed.
  /// Scales the inner end correction (Sondhi 1983): flow that converges into a constriction moves
  /// more air than plane waves do. 1 adds that acoustic mass at every change of area, as if each
  /// were abrupt.
  double crowding = 0;
};

/// The acoustic variables at a tube's two ends, up to a common factor. None of the three has a
/// pole.
struct TubeResponse {
  std::complex<double> pressure;  ///< At the glottis.
  std::complex<double> flow;      ///< At the glottis. It vanishes at a resonance.
  std::complex<double> radiated;  ///< The flow out of all open ends. It vanishes at an antiformant.

  [[nodiscard]] std::complex<double> transfer() const { return radiated / flow; }
  /// The input impedance at the glottis, in dyn·s/cm⁵.
  [[nodiscard]] std::complex<double> impedance() const { return pressure / flow; }
};

/// The response at each of `frequencies`, which must be above 0 Hz.
GLOTTIS_API std::vector<TubeResponse> tube_response(const Tube& tube,
                                                    const std::vector<double>& frequencies,
                                                    const TubeOptions& options = {});

/// The first `count` resonances with the glottis closed, up to 64. Without losses their bandwidths
/// are 0. A resonance that the losses eliminate is absent.
GLOTTIS_API std::vector<Resonance> tube_resonances(const Tube& tube, Index count = 4,
                                                   const TubeOptions& options = {});

}  // namespace glottis
