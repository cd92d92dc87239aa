#pragma once

#include <span>

#include "glottis/core/random.hpp"
#include "glottis/tract/tube.hpp"
#include "length/network.hpp"

namespace glottis {

/// Training data for the length network: `count` rows of features, each followed by its target.
/// Half of the shapes interpolate `measured` area functions, if there are any.
RowMatrix sample_length_examples(Index count, std::span<const Tube> measured, Random& random);

}  // namespace glottis
