#pragma once

#include <array>

#include "glottis/core/chunk.hpp"

namespace glottis {

/// In Hz. A formant that could not be measured has every value absent.
struct Formant {
  double frequency = kAbsent;
  double bandwidth = kAbsent;
  /// Standard deviation of `frequency` in Hz. The nominal 95% interval is frequency ± 1.96 sd.
  double sd = kAbsent;
};

/// Whether the network's formants are moved toward the poles of an all-pole fit.
enum class PoleRefinement : bool { kOff, kOn };

struct FormantFrame {
  double time = 0;
  bool voiced = false;
  double f0 = kAbsent;
  /// F1 to F4. They are absent in silence, but present in whisper.
  std::array<Formant, 4> formants;

  static FormantFrame interpolate(const FormantFrame& a, const FormantFrame& b, double fraction) {
    FormantFrame frame;
    frame.f0 = glottis::interpolate(a.f0, b.f0, fraction);
    frame.voiced = is_present(frame.f0);
    for (std::size_t k = 0; k < frame.formants.size(); ++k) {
      for (const auto field : {&Formant::frequency, &Formant::bandwidth, &Formant::sd}) {
        frame.formants[k].*field =
            glottis::interpolate(a.formants[k].*field, b.formants[k].*field, fraction);
      }
    }
    return frame;
  }
};

}  // namespace glottis
