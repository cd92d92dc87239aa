#pragma once

#include <optional>

#include "glottis/core/options.hpp"
#include "glottis/core/signal.hpp"

namespace glottis {

struct ResynthesisOptions {
  double pitch_scale = 1;
  double length_scale = 1;   ///< Of the vocal tract. Formants scale by its inverse.
  std::optional<double> rd;  ///< One pulse shape for all cycles.

  void declare(OptionList& options) {
    options.add("pitch_scale", pitch_scale, {.min = 0.25, .max = 4}, "Multiplies the pitch");
    options.add("length_scale", length_scale, {.min = 0.5, .max = 2},
                "Multiplies the vocal tract's length");
    options.add("rd", rd, {.min = 0.3, .max = 2.7},
                "One pulse shape, from 0.3 (pressed) to 2.7 (breathy)");
  }
};

/// The input and the result are both held in memory.
inline constexpr double kMaxResynthesisSeconds = 90 * 60;

/// Rebuilds the voiced segments of a recording from their pitch, LF cycles and formants, optionally
/// edited. The rest passes through. The result has the same length and loudness, and stays within
/// full scale if the recording did.
GLOTTIS_API Signal resynthesise(SignalView sound, const ResynthesisOptions& options = {});

}  // namespace glottis
