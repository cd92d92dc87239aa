#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/control/area_plant.hpp"
#include "glottis/control/controller.hpp"

/// The standard perturbation experiments of speech motor control, on the built-in plant.
namespace glottis {

enum class DisturbanceType : std::uint8_t {
  kNone,
  kPush,   ///< A constant force retracts and lowers the tongue, and opens the lips.
  kBlock,  ///< One articulator is fixed at its position in [ə].
  kShift,  ///< The auditory feedback has F1 raised by 20% and F2 lowered by 10%.
};

inline constexpr std::array<std::string_view, 4> kDisturbanceNames{"none", "push", "block",
                                                                   "shift"};

struct GLOTTIS_API Experiment {
  std::vector<std::string> vowels{"a", "i", "u"};  ///< Each lasts a second.
  double f0 = 120;
  DisturbanceType disturb = DisturbanceType::kNone;
  double strength = 1;             ///< Scales the push or the shift.
  std::string blocked = "a_lips";  ///< One of `kShapeNames`.
  Feedback feedback;
  std::optional<double> gain;

  void declare(OptionList& options);
};

/// The trace's sound is normalised to a peak of half of full scale.
GLOTTIS_API ControlTrace run_experiment(const Experiment& experiment);

/// The mean relative error of F1 and F2, over the second half of each vowel.
GLOTTIS_API double compute_steady_state_error(const ControlTrace& trace);

}  // namespace glottis
