#pragma once

#include "glottis/control/area_plant.hpp"
#include "glottis/core/random.hpp"

namespace glottis {

struct BabbleOptions {
  double duration = 5;
  /// Each vowel's F0 in Hz is sampled log-uniformly from this range. The defaults are those of
  /// Howard and Birkholz (2018).
  double lowest_f0 = 110;
  double highest_f0 = 130;
};

/// The 16 vowels in random order, joined by half-cosine transitions (Howard and Birkholz 2018).
GLOTTIS_API MotorPlan draw_babble(const BabbleOptions& options, Random& random);

}  // namespace glottis
