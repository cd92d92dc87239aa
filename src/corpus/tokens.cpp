#include "glottis/corpus/tokens.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

#include "corpus/label_parsers.hpp"
#include "corpus/phone_labels.hpp"
#include "corpus/tier_selection.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

// Boundaries closer than this many seconds are the same boundary.
constexpr double kBoundaryTolerance = 0.001;

// Two labels are the same label if their keys are equal.
std::string make_label_key(std::string_view label, bool is_case_sensitive) {
  const std::string expanded = expand_trigraphs(label);
  return is_case_sensitive ? normalise_text(expanded) : fold_text(expanded);
}

// Three consonants from the FNV-1a hash of the tier's name. They spell no month and no number.
// Users store token ids in their corrections, so this function must not change.
std::string hash_tier_name(const Tier& tier) {
  constexpr std::string_view kLetters = "bcdfghjklmnpqrstvwxz";
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : fold_text(trim_whitespace(tier.name)))
    hash = (hash ^ byte) * 16777619U;
  std::string letters;
  for (; letters.size() < 3; hash /= kLetters.size()) letters += kLetters[hash % kLetters.size()];
  return letters;
}

// For each tier, the first part of its tokens' ids: its name's hash, numbered if it is repeated.
std::vector<std::string> make_token_id_prefixes(const TextGrid& grid) {
  std::vector<std::string> prefixes;
  std::map<std::string, int> use_counts;
  for (const Tier& tier : grid.tiers) {
    const std::string hash = hash_tier_name(tier);
    const int use_count = ++use_counts[hash];
    prefixes.push_back(use_count == 1 ? hash : hash + std::to_string(use_count));
  }
  return prefixes;
}

// An id is the prefix and the start in milliseconds, so edits elsewhere in the grid keep it.
void assign_token_ids(const std::string& prefix, std::vector<Token>& tokens) {
  std::map<long long, int> use_counts;
  for (Token& token : tokens) {
    const long long milliseconds = std::llround(token.times.start * 1000);
    token.id = prefix + (milliseconds < 0 ? "_m" : "_") + std::to_string(std::abs(milliseconds));
    if (const int use_count = ++use_counts[milliseconds]; use_count > 1)
      token.id.append("_").append(std::to_string(use_count));
  }
}

void assign_word(const Tier& words, Token& token) {
  const Annotation* word = find_interval(words, (token.times.start + token.times.end) / 2);
  if (word == nullptr) return;
  token.word = normalise_text(trim_whitespace(word->text));
  if (token.word.empty()) return;
  const bool is_initial = token.times.start < word->start + kBoundaryTolerance;
  const bool is_final = token.times.end > word->end - kBoundaryTolerance;
  constexpr std::array kPositions{"medial", "initial", "final", "whole"};
  token.position = kPositions[(is_initial ? 1 : 0) + (is_final ? 2 : 0)];
}

bool is_declared_vowel(const Token& token, const TokenSelection& selection) {
  return std::ranges::any_of(selection.vowels, [&](const std::string& label) {
    return trim_whitespace(label) == "*" ? token.label_class != LabelClass::kPause
                                         : matches_label(token, label);
  });
}

bool is_token_selected(const Token& token, const TokenSelection& selection) {
  if (!selection.labels.empty()) {
    return std::ranges::any_of(
        selection.labels, [&](const std::string& label) { return matches_label(token, label); });
  }
  return !selection.vowels_only || token.label_class == LabelClass::kVowel ||
         token.label_class == LabelClass::kUnknown;
}

std::vector<Token> make_tier_tokens(const SelectedTier& tier, const TokenSelection& selection) {
  const std::vector<Annotation>& intervals = tier.tier->annotations;
  const std::vector<std::string> labels = list_labels(*tier.tier);
  const std::vector<ClassifiedLabel> classified = classify_labels(labels);
  const auto adjoins_next = [&](std::size_t index) {
    return index + 1 < intervals.size() &&
           intervals[index + 1].start - intervals[index].end < kBoundaryTolerance;
  };
  std::vector<Token> tokens;
  for (std::size_t index = 0; index < intervals.size(); ++index) {
    if (labels[index].empty()) continue;
    const ClassifiedLabel& label = classified[index];
    Token& token = tokens.emplace_back();
    token.label = labels[index];
    token.vowel = label.phone;
    token.stress = label.stress;
    token.position = label.position;
    token.label_class = label.label_class;
    token.is_case_sensitive = label.is_case_sensitive;
    token.vowel_key = make_label_key(label.phone, label.is_case_sensitive);
    token.times = {.start = intervals[index].start, .end = intervals[index].end};
    if (index > 0 && adjoins_next(index - 1)) token.previous = labels[index - 1];
    if (adjoins_next(index)) token.next = labels[index + 1];
    if (tier.words != nullptr) assign_word(*tier.words, token);
    if (is_declared_vowel(token, selection)) token.label_class = LabelClass::kVowel;
    token.is_selected = is_token_selected(token, selection);
  }
  return tokens;
}

}  // namespace

bool matches_label(const Token& token, std::string_view requested) {
  requested = trim_whitespace(requested);
  if (requested == "*") return true;
  std::string_view label_without_position = token.label;
  remove_position_suffix(label_without_position);
  const std::string key = make_label_key(requested, token.is_case_sensitive);
  return std::ranges::any_of(
      std::array<std::string_view, 3>{token.label, token.vowel, label_without_position},
      [&](std::string_view form) { return make_label_key(form, token.is_case_sensitive) == key; });
}

std::vector<SpeakerTokens> find_tokens(const TextGrid& grid, const TokenSelection& selection) {
  const std::vector<SelectedTier> tiers = select_tiers(grid, selection.tier);
  const std::vector<std::string> id_prefixes = make_token_id_prefixes(grid);
  std::vector<SpeakerTokens> result;
  for (const SelectedTier& tier : tiers) {
    const auto tier_index = static_cast<int>(tier.tier - grid.tiers.data());
    result.push_back({.speaker = tier.speaker,
                      .tokens = make_tier_tokens(tier, selection),
                      .tier_name = tier.tier->name,
                      .tier_number = tier_index + 1,
                      .occurrence = tier.occurrence,
                      .notices = tier.notices});
    assign_token_ids(id_prefixes[tier_index], result.back().tokens);
  }
  return result;
}

}  // namespace glottis
