#pragma once

#include <cstddef>
#include <string_view>

namespace glottis {

/// The comment that `SoundWriter` stores in the header of a glottal flow.
inline constexpr std::string_view kGlottalFlowTag = "glottal flow estimated by glottis";

/// The tag lies within this many bytes of the start of the file.
inline constexpr std::size_t kGlottalFlowTagRange = 512;

}  // namespace glottis
