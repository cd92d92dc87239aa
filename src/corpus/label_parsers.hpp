#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "glottis/corpus/tokens.hpp"

/// Parses one label in each notation, without regard to the rest of its tier.
namespace glottis {

/// In order of preference. ARPAbet in either case parses both, but is evidence of its own case
/// only.
enum Notation : std::uint8_t {
  kIpa,
  kSampa,
  kUpperArpabet,
  kLowerArpabet,
  kPinyin,
  kDisc,
  kNotationCount
};

/// What a label means in one notation.
struct LabelReading {
  static constexpr int kTypical = 2;
  static constexpr int kRare = 1;

  LabelClass label_class = LabelClass::kUnknown;
  int weight = kTypical;       ///< As evidence that the tier is in this notation.
  bool needs_context = false;  ///< Whether it holds only in a tier of this notation.
  bool needs_lead = false;     ///< Whether it holds only if no other notation explains the tier.
};

struct ParsedLabel {
  std::string phone;     ///< The label without its stress prefix and position suffix.
  std::string stress;    ///< From the prefix.
  std::string position;  ///< From the suffix.
  std::array<std::optional<LabelReading>, kNotationCount> readings;
};

/// `label` is trimmed and in Unicode normal form C.
ParsedLabel parse_label(std::string_view label);

bool is_pause_label(std::string_view label);

/// Removes a Kaldi suffix such as `_B` from `label`, and returns its position, or an empty string.
std::string_view remove_position_suffix(std::string_view& label);

/// Replaces Praat's trigraphs, such as `\sw`, with their Unicode symbols.
std::string expand_trigraphs(std::string_view label);

}  // namespace glottis
