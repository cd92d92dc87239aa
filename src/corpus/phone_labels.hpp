#pragma once

#include <span>
#include <string>
#include <vector>

#include "glottis/corpus/tokens.hpp"

namespace glottis {

/// What a label means in its tier.
struct ClassifiedLabel {
  LabelClass label_class = LabelClass::kUnknown;
  std::string phone;     ///< The label without its stress and position marks.
  std::string stress;    ///< 0, 1, 2 or empty.
  std::string position;  ///< From a Kaldi suffix, or empty.
  bool is_case_sensitive = true;
};

/// Classifies a tier's `labels`, which are in order of time, trimmed and in Unicode normal form C.
/// An empty label is a pause.
///
/// A label has one class in every tier unless the notations disagree about it, as they do about `y`
/// and `V`. Then the notation that explains most of the tier decides. If its lead is no more than
/// one label's weight, the label's neighbours decide, and doubt gives `kUnknown`.
std::vector<ClassifiedLabel> classify_labels(std::span<const std::string> labels);

}  // namespace glottis
