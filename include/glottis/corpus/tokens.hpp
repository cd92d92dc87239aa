#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/chunk.hpp"
#include "glottis/core/export.hpp"
#include "glottis/io/textgrid.hpp"

namespace glottis {

/// Which of a TextGrid's intervals to measure.
struct TokenSelection {
  /// A tier's name, the name without its speaker, or its number from 1. Empty selects the phone
  /// tiers.
  std::string tier;
  /// See `matches_label`.
  std::vector<std::string> labels;
  /// If `labels` is empty: select the vowels and unknown labels (true), or every label (false).
  bool vowels_only = true;
  /// Labels to classify as vowels. They match as `labels` do, except that `*` omits pauses.
  std::vector<std::string> vowels;
};

enum class LabelClass : std::uint8_t { kVowel, kConsonant, kPause, kUnknown };

inline constexpr std::array<std::string_view, 4> kLabelClassNames{"vowel", "consonant", "pause",
                                                                  "unknown"};

/// Where a speaker's name came from.
enum class SpeakerSource : std::uint8_t { kTable, kPattern, kTier, kDirectory, kFile };

/// One labelled interval and its context. Its text is trimmed and in Unicode normal form C.
struct Token {
  std::string speaker;
  std::string word;
  std::string label;
  std::string vowel;     ///< The label without its stress and position marks.
  std::string stress;    ///< 0, 1 or 2 if the label marks it, otherwise empty.
  std::string position;  ///< In its word: initial, medial, final or whole.
  std::string previous;  ///< The neighbouring labels; empty at a pause.
  std::string next;
  TimeRange times;  ///< As in the TextGrid.
  int channel = 0;
  std::string id;  ///< Unique in its file, and the same in every run on the same TextGrid.
  LabelClass label_class = LabelClass::kVowel;
  bool is_selected = true;  ///< Whether the `TokenSelection` asks for it.
  bool overlap = false;     ///< Whether another speaker talks during it.
  SpeakerSource speaker_source = SpeakerSource::kFile;
  double time_offset = 0;         ///< Seconds to add to `times` to get the sound's own times.
  bool is_case_sensitive = true;  ///< Whether letter case distinguishes phones, as in SAMPA.
  std::string vowel_key;  ///< Equal for two spellings of one `vowel`, such as `AA` and `aa`.
};

/// One tier's tokens, in order of time.
struct SpeakerTokens {
  std::string speaker;  ///< From the tier's name, or empty.
  std::vector<Token> tokens;
  std::string tier_name;
  int tier_number = 0;  ///< In the TextGrid, from 1.
  /// 2 for the second tier with this `speaker`, and so on, even if `tier` selects it by number.
  int occurrence = 1;
  /// Warnings for the user, such as a copy of this tier that was skipped. They omit the path.
  std::vector<std::string> notices;
};

/// One entry for each selected tier, with a token for every non-empty interval, selected or not.
/// Throws if no tier is selected, and lists the grid's tiers.
GLOTTIS_API std::vector<SpeakerTokens> find_tokens(const TextGrid& grid,
                                                   const TokenSelection& selection = {});

/// Whether `requested` is `*` or the token's label, with or without its stress and position marks.
/// Ignores surrounding whitespace, Unicode normal form and, unless `is_case_sensitive`, letter
/// case.
GLOTTIS_API bool matches_label(const Token& token, std::string_view requested);

}  // namespace glottis
