#pragma once

#include <string_view>

namespace glottis {

/// The path that names standard input.
inline constexpr std::string_view kStandardInputPath = "-";

/// Its name in tables and in the names of output files.
inline constexpr std::string_view kStandardInputName = "stdin";

}  // namespace glottis
