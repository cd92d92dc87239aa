#pragma once

#include <array>
#include <span>

#include "glottis/core/random.hpp"
#include "glottis/tract/area_model.hpp"

/// Synthetic vocal tracts with the cavities of real ones, for training and evaluation.
namespace glottis {

/// Interpolates or extrapolates between two named vowels, and perturbs the result.
TractShape sample_shape(Random& random);

/// One speaker's parameters that are constant across vowels.
struct Anatomy {
  double size = 1;  ///< Relative to a male tract of 17 cm at rest.
  double width = 1;
  double pharynx_shift = 0;  ///< The midpoint's shift toward the lips, over the length.
  TubeSection larynx = kLarynx;
  TubeSection piriform;  ///< Both fossae, as one cone's depth and opening.
  std::array<double, 10> ripples{};
  double damping = 1;
  TubeOptions walls;
};

Anatomy sample_anatomy(double size, Random& random);

/// Adapts a male area function, with sections of equal length, to another speaker's anatomy.
Tube apply_anatomy(const Tube& base_tube, const Anatomy& anatomy, Random& random);

Tube sample_vowel_tract(const Anatomy& anatomy, Random& random);

/// Interpolates two `measured` area functions, each of male size and with sections of equal length.
Tube sample_measured_tract(std::span<const Tube> measured, const Anatomy& anatomy, Random& random);

/// The nasal tract from the velum to the nostrils, with up to four sinuses.
Tube sample_nose(const Anatomy& anatomy, Random& random);

/// Lowers the velum of a tract from `apply_anatomy`.
Tube add_nasal_tract(Tube tract, const Anatomy& anatomy, Random& random);

/// Lowers the velum, and adds a bilabial, alveolar or velar closure.
Tube make_nasal_murmur(Tube tract, const Anatomy& anatomy, Random& random);

}  // namespace glottis
