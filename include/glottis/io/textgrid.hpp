#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/export.hpp"

namespace glottis {

struct Annotation {
  double start = 0;
  double end = 0;  ///< The same as `start` for a point.
  std::string text;
};

struct Tier {
  std::string name;
  bool points = false;
  std::vector<Annotation> annotations;  ///< Sorted by `start`.
};

struct TextGrid {
  double start = 0;
  double end = 0;
  std::vector<Tier> tiers;
};

/// Reads Praat's long or short text format. `encoding` is an iconv name for a file with no byte
/// order mark, and defaults to UTF-8. Errors name the file and the cause.
GLOTTIS_API TextGrid read_textgrid(const std::filesystem::path& path,
                                   const std::string& encoding = {});

/// Parses the same formats from UTF-8 text.
GLOTTIS_API TextGrid parse_textgrid(std::string_view text);

}  // namespace glottis
