#pragma once

#include <optional>
#include <string>
#include <string_view>

/// What a tier's name says about its content and its speaker.
namespace glottis {

/// Kinds of tier, separated by spaces, in lower case and in order of preference.
inline constexpr std::string_view kPhoneTierKinds =
    "phones phone phons phonemes phoneme segments segment segs mau phon phn";
inline constexpr std::string_view kWordTierKinds = "words word ort-mau ort wrd";

struct TierName {
  std::string speaker;
  /// Whether the name is `phones`, `Ann - phones` or `phones@Ann`, which have only one meaning.
  bool is_conventional = false;
  bool is_version = false;  ///< As in `phones-corrected`.
  bool ends_with_kind = false;
  /// Whether `speaker` may instead name an attribute, as in `phone notes` and `Tone_phones`.
  bool is_attribute = false;
};

/// Parses `name` if it has the case-folded `kind` as a word, as in `Ann_phones` or `AnnPhones`.
std::optional<TierName> parse_tier_name(std::string_view name, std::string_view kind);

}  // namespace glottis
