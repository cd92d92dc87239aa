#pragma once

#include <string>
#include <vector>

#include "glottis/io/textgrid.hpp"

namespace glottis {

struct SelectedTier {
  const Tier* tier = nullptr;
  const Tier* words = nullptr;  ///< The same speaker's, if any.
  std::string speaker;
  int occurrence = 1;  ///< Among the tiers of this `speaker`, from 1.
  std::vector<std::string> notices;
};

/// The tiers that `TokenSelection::tier` selects, in the grid's order. Throws if there are none.
std::vector<SelectedTier> select_tiers(const TextGrid& grid, const std::string& requested);

/// The interval that contains `time`, or null.
const Annotation* find_interval(const Tier& tier, double time);

/// Each interval's text, trimmed and in Unicode normal form C.
std::vector<std::string> list_labels(const Tier& tier);

}  // namespace glottis
