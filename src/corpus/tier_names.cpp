#include "corpus/tier_names.hpp"

#include "io/text.hpp"

namespace glottis {
namespace {

// Words that name a version of a tier, not its speaker. A number may follow one, as in v2.
constexpr std::string_view kTierVersionWords =
    "aligned alt arpa arpabet auto automatic backup bak broad canonical checked copy corr correct "
    "corrected correction corrections disc draft dup duplicate edit edited fave final fix fixed "
    "gold hand ipa manual maus merged mfa narrow new of old orig original pinyin raw ref reference "
    "rev revised sampa ver version xsampa";

// Words that name an attribute of a tier's intervals, including the other tiers of MAUS.
constexpr std::string_view kTierAttributeWords =
    "class comment comments confidence duration features kan kas mas note notes ort pho pos score "
    "stress syllable syllables tone tones trn type word words";

constexpr std::string_view kTierNameSeparators = " \t-_.,:;/\\|@#+=~*&()[]{}<>\"'";

bool is_name_letter(char c) {
  return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

std::string_view trim_name_separators(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kTierNameSeparators), text.size()));
  return text.substr(0, text.find_last_not_of(kTierNameSeparators) + 1);
}

bool is_version_word(std::string_view word) {
  const std::string stem = fold_text(word.substr(0, word.find_last_not_of("0123456789") + 1));
  // V2 is a version, but V02 is more likely a speaker.
  return contains_word(kTierVersionWords, stem) || (stem == "v" && word.size() == 2);
}

// Removes the separators and version words at both ends of `text`, and sets `is_version` if any.
std::string_view remove_version_words(std::string_view text, bool& is_version) {
  while (!(text = trim_name_separators(text)).empty()) {
    const std::string_view first = text.substr(0, text.find_first_of(kTierNameSeparators));
    const std::string_view last = text.substr(text.find_last_of(kTierNameSeparators) + 1);
    if (is_version_word(first)) {
      text.remove_prefix(first.size());
    } else if (is_version_word(last)) {
      text.remove_suffix(last.size());
    } else {
      break;
    }
    is_version = true;
  }
  return text;
}

// Whether a capital follows a lower-case letter at `offset`.
bool is_camel_case_boundary(std::string_view text, std::size_t offset) {
  return text[offset - 1] >= 'a' && text[offset - 1] <= 'z' && text[offset] >= 'A' &&
         text[offset] <= 'Z';
}

// The offset of the last occurrence of `kind` as a word in `folded`, which is `text` case-folded.
std::size_t find_tier_kind(std::string_view text, std::string_view folded, std::string_view kind) {
  for (std::size_t offset = folded.rfind(kind); offset != std::string_view::npos;
       offset = offset == 0 ? std::string_view::npos : folded.rfind(kind, offset - 1)) {
    const std::size_t end = offset + kind.size();
    const bool starts_word =
        offset == 0 || !is_name_letter(folded[offset - 1]) || is_camel_case_boundary(text, offset);
    const bool ends_word = end == folded.size() || !is_name_letter(folded[end]) ||
                           (end > 0 && is_camel_case_boundary(text, end));
    if (starts_word && ends_word) return offset;
  }
  return std::string_view::npos;
}

// Trims and normalises `name`, and replaces typographic dashes and spaces with ASCII ones.
std::string normalise_tier_name(std::string_view name) {
  std::string result;
  const std::string normalised = normalise_text(trim_whitespace(name));
  for (std::string_view rest = normalised; !rest.empty();) {
    const bool is_dash = rest.starts_with("–") || rest.starts_with("—");
    const bool is_space = rest.starts_with("\u00A0");
    result += is_dash ? '-' : is_space ? ' ' : rest.front();
    rest.remove_prefix(is_dash ? 3 : is_space ? 2 : 1);
  }
  return result;
}

}  // namespace

std::optional<TierName> parse_tier_name(std::string_view name, std::string_view kind) {
  std::string text = normalise_tier_name(name);
  // Folding can change the length, and the speaker is cut from `text` at offsets into `folded`.
  const std::string folded = is_ascii(kind) ? to_ascii_lower(text) : fold_text(text);
  if (folded.size() != text.size()) text = folded;
  const std::string normalised_kind = normalise_tier_name(kind);
  const std::size_t offset = find_tier_kind(text, folded, normalised_kind);
  if (offset == folded.npos) return std::nullopt;
  const std::string_view prefix = std::string_view(text).substr(0, offset);
  const std::string_view suffix = std::string_view(text).substr(offset + normalised_kind.size());

  TierName result{.is_conventional = true, .ends_with_kind = suffix.empty()};
  if (suffix.empty() && (prefix.empty() || prefix.ends_with(" - "))) {
    result.speaker = prefix.substr(0, prefix.find_last_not_of(" -") + 1);
    return result;
  }
  if (prefix.empty() && suffix.starts_with('@')) {
    result.speaker = trim_whitespace(suffix.substr(1));
    return result;
  }
  result.is_conventional = false;
  const std::string_view before = remove_version_words(prefix, result.is_version);
  const std::string_view after = remove_version_words(suffix, result.is_version);
  result.is_attribute = contains_word(kTierAttributeWords, fold_text(before)) ||
                        contains_word(kTierAttributeWords, fold_text(after));
  // MAUS names its other tiers in this way, as in KAN-MAU.
  if (result.is_attribute && kind == "mau") return std::nullopt;
  result.is_version = result.is_version || (!before.empty() && !after.empty());
  result.speaker = before.empty() || suffix.starts_with('@') ? after : before;
  // The number in `phones copy 2` is not a speaker.
  if (result.is_version && before.empty() && after.find_first_not_of("0123456789") == after.npos &&
      !suffix.starts_with('@')) {
    result.speaker.clear();
  }
  return result;
}

}  // namespace glottis
