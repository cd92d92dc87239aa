#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glottis/core/options.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/length/linear.hpp"
#include "glottis/nn/mlp.hpp"

namespace glottis {

struct LengthOptions {
  std::optional<LinearLength> linear;  ///< A linear estimator, instead of the network.
  std::optional<Mlp> model;            ///< Your own weights, instead of the built-in ones.

  GLOTTIS_API void declare(OptionList& options);
};

struct LengthFrame {
  double time = 0;
  double length_cm = kAbsent;  ///< Absent unless the frame is voiced and has the formants needed.
  double sd = kAbsent;
};

struct TractLength {
  double length_cm = kAbsent;
  double sd = kAbsent;
  double seconds = 0;  ///< Of voiced speech that went into the estimate.
  std::string reason;  ///< Why there is no length.
};

/// The vocal tract's length in each 10 ms frame.
GLOTTIS_API std::vector<LengthFrame> track_length(SignalView sound,
                                                  const LengthOptions& options = {});

/// The speaker's vocal tract length, from the glottis to the lips.
GLOTTIS_API TractLength estimate_length(SignalView sound, const LengthOptions& options = {});

}  // namespace glottis
