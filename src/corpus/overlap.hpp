#pragma once

#include <span>

#include "glottis/corpus/tokens.hpp"

namespace glottis {

/// Sets `overlap` on each token during which another tier has a token that is not a pause.
void mark_overlaps(std::span<SpeakerTokens> tiers);

}  // namespace glottis
