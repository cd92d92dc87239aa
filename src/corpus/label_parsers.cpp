#include "corpus/label_parsers.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "corpus/phone_notations.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

using OptionalReading = std::optional<LabelReading>;

// Removes the first two words of `list` and returns them.
std::pair<std::string_view, std::string_view> take_word_pair(std::string_view& list) {
  const std::string_view key = take_word(list);
  return {key, take_word(list)};
}

bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

// The letters of an IPA or SAMPA label.
struct LetterCounts {
  int vowels = 0;
  int glides = 0;
  int consonants = 0;
};

// A vowel is up to three vowel letters and any glides. A consonant is up to three other letters.
OptionalReading classify_letters(const LetterCounts& counts) {
  constexpr int kMaxLetters = 3;
  if (counts.vowels > 0) {
    if (counts.consonants > 0 || counts.vowels > kMaxLetters) return std::nullopt;
    return LabelReading{.label_class = LabelClass::kVowel};
  }
  const int letter_count = counts.glides + counts.consonants;
  if (letter_count == 0 || letter_count > kMaxLetters) return std::nullopt;
  return LabelReading{.label_class = LabelClass::kConsonant};
}

bool is_known_cluster(std::string_view letters) {
  return letters.size() == 1 || contains_word(notations::kAsciiConsonantClusters, letters);
}

bool is_ipa_mark(char32_t c) {
  if (c < 0x80) return notations::kIpaMarks.contains(c);
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_LM ||
         category == UTF8PROC_CATEGORY_SK || category == UTF8PROC_CATEGORY_NO ||
         category == UTF8PROC_CATEGORY_CF || notations::kIpaMarks.contains(c);
}

OptionalReading parse_ipa(std::string_view label) {
  const std::string text = expand_trigraphs(label);
  if (text.empty() || is_ascii_digit(text.front())) return std::nullopt;
  LetterCounts counts;
  std::string ascii_letters;
  char32_t letter = 0;  // The one that the next mark modifies.
  bool is_vowel_like = false;
  for (const char32_t c : decompose_text(text)) {
    if (notations::kIpaNonSyllabicMarks.contains(c) && notations::kIpaVowels.contains(letter)) {
      --counts.vowels;
      ++counts.glides;
      letter = 0;
    }
    if (notations::kIpaSyllabicMarks.contains(c))
      is_vowel_like = is_vowel_like || notations::kIpaVowelLikeConsonants.contains(letter);
    if (is_ipa_mark(c)) continue;
    if (notations::kIpaVowels.contains(c)) {
      ++counts.vowels;
    } else if (notations::kIpaGlides.contains(c)) {
      ++counts.glides;
    } else if (notations::kIpaConsonants.contains(c)) {
      ++counts.consonants;
    } else {
      return std::nullopt;
    }
    letter = c;
    ascii_letters += static_cast<char>(c);
  }
  if (counts.vowels == 0) {
    if (is_vowel_like) return LabelReading{.label_class = LabelClass::kUnknown};
    // A tone number belongs to a syllable nucleus, such as the v4 of pinyin.
    if (std::ranges::any_of(text, is_ascii_digit)) return std::nullopt;
    if (is_ascii(text) && !is_known_cluster(ascii_letters)) return std::nullopt;
  }
  return classify_letters(counts);
}

// The length of the diacritic at the start of `rest`, which follows `letter` and an underscore.
std::size_t get_sampa_diacritic_size(char letter, std::string_view rest) {
  if (rest.empty() || !notations::kSampaDiacritics.contains(rest.front())) return 0;
  // After a glide, a vowel letter is tied to it, as in j_a.
  if (notations::kSampaGlides.contains(letter) && notations::kSampaVowels.contains(rest.front()))
    return 0;
  return rest.substr(1).starts_with('\\') ? 2 : 1;
}

// Digits are SAMPA letters, but the only numbers that are phones are German diphthongs such as 96.
bool is_non_phone_number(std::string_view label) {
  return label.size() > 1 && std::ranges::all_of(label, is_ascii_digit) && label.substr(1) != "6";
}

bool needs_sampa_context(std::string_view label) {
  return is_ascii_digit(label.front()) || label == "&" || label == "}";
}

OptionalReading parse_sampa(std::string_view label) {
  if (contains_word(notations::kSampaStopPhases, label))
    return LabelReading{.label_class = LabelClass::kConsonant};
  if (is_non_phone_number(label)) return std::nullopt;
  LetterCounts counts;
  std::string letters;
  bool ends_with_vowel = false;
  for (std::string_view rest = label; !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    const bool is_escaped = rest.starts_with('\\');
    rest.remove_prefix(static_cast<std::size_t>(is_escaped));
    if (c == '_' && !letters.empty()) {
      if (rest.starts_with('^') && std::exchange(ends_with_vowel, false)) {
        --counts.vowels;
        ++counts.glides;
      }
      rest.remove_prefix(get_sampa_diacritic_size(letters.back(), rest));
      continue;
    }
    const bool is_escaped_consonant = is_escaped && notations::kSampaEscapedConsonants.contains(c);
    const bool is_tone_number = ends_with_vowel && std::string_view("045").contains(c);
    if (!is_escaped_consonant && (notations::kSampaMarks.contains(c) || is_tone_number)) continue;
    ends_with_vowel = !is_escaped_consonant && notations::kSampaVowels.contains(c);
    if (ends_with_vowel) {
      ++counts.vowels;
    } else if (notations::kSampaGlides.contains(c) || (c == 'r' && is_escaped)) {
      ++counts.glides;
    } else if (is_escaped_consonant || notations::kSampaConsonants.contains(c)) {
      ++counts.consonants;
    } else {
      return std::nullopt;
    }
    letters += c;
  }
  const bool is_spelled_out = label.find_first_of("_\\") == label.npos;
  if (counts.vowels == 0 && is_spelled_out && !is_known_cluster(letters)) return std::nullopt;
  OptionalReading reading = classify_letters(counts);
  if (!reading) return std::nullopt;
  if (label.size() == 1 && notations::kSampaRareLetters.contains(label.front()))
    reading->weight = LabelReading::kRare;
  reading->needs_context = needs_sampa_context(label);
  return reading;
}

// `label` is in lower case.
OptionalReading parse_arpabet(std::string_view label) {
  if (contains_word(notations::kArpabetConsonants, label)) {
    // In other notations the syllabic consonants `el`, `em` and `en` start with a vowel.
    return LabelReading{.label_class = LabelClass::kConsonant,
                        .needs_context = label.starts_with('e')};
  }
  if (label.find_last_of("012") + 1 == label.size() && !label.empty()) label.remove_suffix(1);
  if (!contains_word(notations::kArpabetVowels, label)) return std::nullopt;
  return LabelReading{.label_class = LabelClass::kVowel};
}

OptionalReading parse_pinyin(std::string_view label) {
  if (contains_word(notations::kPinyinInitials, label))
    return LabelReading{.label_class = LabelClass::kConsonant};
  std::string letters;
  bool has_tone = false;
  for (const char32_t c : decompose_text(label)) {
    if (notations::kPinyinToneMarks.contains(c)) {
      has_tone = true;
    } else if ((c == U'\u0308' || c == U':') && letters.ends_with('u')) {
      letters.back() = 'v';
    } else if (c < 0x80) {
      letters += static_cast<char>(c);
    } else {
      return std::nullopt;
    }
  }
  if (!letters.empty() && letters.back() >= '0' && letters.back() <= '5') {
    letters.pop_back();
    has_tone = true;
  }
  if (letters.ends_with('r')) letters.pop_back();
  if (!contains_word(notations::kPinyinFinals, letters)) return std::nullopt;
  return LabelReading{.label_class = LabelClass::kVowel, .needs_context = !has_tone};
}

OptionalReading parse_disc(std::string_view label) {
  if (label.size() != 1) return std::nullopt;
  if (notations::kDiscMarginalVowels.contains(label))
    return LabelReading{.label_class = LabelClass::kVowel, .weight = 0, .needs_lead = true};
  const bool is_vowel = notations::kDiscVowels.contains(label);
  if (!is_vowel && !notations::kDiscConsonants.contains(label)) return std::nullopt;
  return LabelReading{.label_class = is_vowel ? LabelClass::kVowel : LabelClass::kConsonant,
                      .weight = notations::kDiscRareLetters.contains(label)
                                    ? LabelReading::kRare
                                    : LabelReading::kTypical,
                      .needs_context = true};
}

using LabelReadings = decltype(ParsedLabel::readings);

bool has_reading(const LabelReadings& readings) {
  return std::ranges::any_of(readings, &OptionalReading::has_value);
}

LabelReadings parse_phone(std::string_view phone) {
  LabelReadings readings;
  readings[kIpa] = parse_ipa(phone);
  readings[kSampa] = parse_sampa(phone);
  readings[kPinyin] = parse_pinyin(phone);
  readings[kDisc] = parse_disc(phone);
  const std::string folded = fold_text(phone);
  if (const OptionalReading arpabet = parse_arpabet(folded)) {
    readings[folded == phone ? kLowerArpabet : kUpperArpabet] = arpabet;
    readings[folded == phone ? kUpperArpabet : kLowerArpabet].emplace(*arpabet).weight = 0;
  }
  // IPA and SAMPA can spell `ow` and `a1`, but such labels are more typical of ARPAbet and pinyin.
  if (phone.size() > 1 &&
      (readings[kUpperArpabet] || (readings[kPinyin] && is_ascii_digit(phone.back())))) {
    for (const Notation notation : {kIpa, kSampa}) {
      if (OptionalReading& reading = readings[notation]) reading->weight = LabelReading::kRare;
    }
  }
  if (has_reading(readings) || folded == phone) return readings;
  // IPA or pinyin in capitals. A capital V or Q may be a vowel, though v and q are not.
  readings[kIpa] = parse_ipa(folded);
  readings[kPinyin] = parse_pinyin(folded);
  if (const OptionalReading& ipa = readings[kIpa];
      ipa && ipa->label_class == LabelClass::kConsonant &&
      decompose_text(phone).find_first_of(U"VQ") != std::u32string::npos) {
    readings[kIpa].reset();
  }
  return readings;
}

// The text inside a pair of brackets, or an empty string.
std::string_view get_bracketed_text(std::string_view label) {
  if (label.size() < 3 ||
      !contains_word(notations::kBrackets, std::string{label.front(), label.back()})) {
    return {};
  }
  return trim_whitespace(label.substr(1, label.size() - 2));
}

}  // namespace

std::string expand_trigraphs(std::string_view label) {
  std::string result;
  while (!label.empty()) {
    std::string_view symbol = label.substr(0, 1);
    std::size_t size = 1;
    for (auto list = notations::kTrigraphs; label.front() == '\\' && size == 1 && !list.empty();) {
      if (const auto [key, value] = take_word_pair(list); label.substr(1, 2) == key) {
        symbol = value;
        size = 3;
      }
    }
    result += symbol;
    label.remove_prefix(size);
  }
  return result;
}

std::string_view remove_position_suffix(std::string_view& label) {
  if (label.size() < 3 || label[label.size() - 2] != '_') return {};
  if (contains_word(notations::kSampaTiedAffricates, label)) return {};
  const std::string_view stem = label.substr(0, label.size() - 2);
  const std::string suffix(label.substr(stem.size()));
  for (auto list = notations::kPositionSuffixes; !list.empty();) {
    const auto [key, position] = take_word_pair(list);
    // In lower case the suffix is X-SAMPA, as in a_i, unless ARPAbet or a pause precedes it.
    const bool is_lower_case_mark =
        suffix == fold_text(key) &&
        (parse_arpabet(fold_text(stem)) || contains_word(notations::kPauses, fold_text(stem)));
    if (suffix == key || is_lower_case_mark) {
      label = stem;
      return position;
    }
  }
  return {};
}

bool is_pause_label(std::string_view label) {
  remove_position_suffix(label);
  if (contains_word(notations::kPauses, fold_text(label))) return true;
  const std::string_view inner = get_bracketed_text(label);
  if (inner.empty()) return false;
  if (contains_word(notations::kPauses, fold_text(inner))) return true;
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  return is_ascii(inner) && std::ranges::count_if(inner, is_letter) >= 3 && !inner.contains('\\') &&
         !has_reading(parse_phone(inner));
}

ParsedLabel parse_label(std::string_view label) {
  ParsedLabel parsed;
  const bool is_pause = is_pause_label(label);
  parsed.position = remove_position_suffix(label);
  for (auto list = notations::kStressPrefixes; !list.empty() && parsed.stress.empty();) {
    const auto [prefix, stress] = take_word_pair(list);
    if (label.size() > prefix.size() && label.starts_with(prefix)) {
      label.remove_prefix(prefix.size());
      parsed.stress = stress;
    }
  }
  parsed.phone = label;
  if (is_pause) {
    parsed.readings.fill(LabelReading{.label_class = LabelClass::kPause});
    if (const OptionalReading disc = parse_disc(label)) parsed.readings[kDisc] = disc;
  } else {
    const std::string_view inner = get_bracketed_text(label);
    parsed.readings = parse_phone(inner.empty() ? label : inner);
  }
  return parsed;
}

}  // namespace glottis
