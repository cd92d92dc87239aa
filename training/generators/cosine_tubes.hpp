#pragma once

#include <vector>

#include "glottis/core/random.hpp"
#include "glottis/length/linear.hpp"

namespace glottis {

/// The simulation of Lammert and Narayanan (2013): lossless tubes of 14 to 19 cm, whose area
/// function is a sum of random cosines.
std::vector<MeasuredTract> sample_cosine_tubes(Index count, Index cosine_count, Random& random);

}  // namespace glottis
