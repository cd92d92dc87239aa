#pragma once

#include <string_view>
#include "glottis/core/export.hpp"

namespace glottis {

/// Such as "0.1.0".
GLOTTIS_API std::string_view version();

/// A SHA-256 over all the built-in weights. With the version, it identifies every result.
GLOTTIS_API std::string_view get_weights_checksum();

}  // namespace glottis
