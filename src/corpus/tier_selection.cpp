#include "corpus/tier_selection.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <tuple>

#include "corpus/label_parsers.hpp"
#include "corpus/phone_labels.hpp"
#include "corpus/tier_names.hpp"
#include "glottis/core/error.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

constexpr std::size_t kMaxTierCount = 10000;
// The labels that are sampled to tell what a tier holds.
constexpr std::size_t kTierSampleSize = 200;
// Each tier is compared with this many earlier ones to find copies, which keeps the time linear.
constexpr std::size_t kMaxComparedTiers = 8;
// The canonical pronunciations and syllables of MAUS, where a one-vowel word looks like a phone.
constexpr std::string_view kMausPronunciationTiers = "kan kan-mau kas kas-mau mas";

struct TierCandidate {
  const Tier* tier = nullptr;
  TierName name;
  int kind_index = 0;
};

std::string fold_tier_name(const Tier& tier) { return fold_text(trim_whitespace(tier.name)); }

std::string describe_tier(const TextGrid& grid, const Tier& tier) {
  return "tier " + std::to_string(&tier - grid.tiers.data() + 1) + " ('" + tier.name + "')";
}

// Parses the tier's name with the first of the space-separated `kinds` that it has. A conventional
// name wins, so that `Phone - segments` is not taken for a speaker named "segments".
std::optional<TierCandidate> match_tier_kinds(const Tier& tier, std::string_view kinds) {
  std::optional<TierCandidate> best;
  for (int index = 0; !tier.points && !kinds.empty(); ++index) {
    const std::optional<TierName> name = parse_tier_name(tier.name, take_word(kinds));
    if (name && (!best || (name->is_conventional && !best->name.is_conventional)))
      best = {.tier = &tier, .name = *name, .kind_index = index};
  }
  return best;
}

std::vector<TierCandidate> find_tier_candidates(const TextGrid& grid, std::string_view kinds) {
  std::vector<TierCandidate> candidates;
  for (const Tier& tier : grid.tiers) {
    if (auto candidate = match_tier_kinds(tier, kinds)) candidates.push_back(*std::move(candidate));
  }
  return candidates;
}

// Whether `label` is a vowel in any tier, unlike the digits of a stress tier or the V of a CV tier.
bool is_context_free_vowel(std::string_view label) {
  bool is_vowel = false;
  for (const auto& reading : parse_label(label).readings) {
    if (!reading) continue;
    if (reading->label_class != LabelClass::kVowel) return false;
    is_vowel = is_vowel || !(reading->needs_context || reading->needs_lead);
  }
  return is_vowel;
}

// The classes of the first labels of a tier.
struct TierSample {
  int vowel_count = 0;
  int consonant_count = 0;
  int unknown_count = 0;
  bool has_context_free_vowel = false;

  explicit TierSample(const Tier& tier) {
    std::vector<std::string> labels;
    for (const Annotation& interval : tier.annotations) {
      if (labels.size() == kTierSampleSize) break;
      const std::string_view label = trim_whitespace(interval.text);
      if (!label.empty()) labels.push_back(normalise_text(label));
    }
    has_context_free_vowel = std::ranges::any_of(labels, is_context_free_vowel);
    for (const ClassifiedLabel& label : classify_labels(labels)) {
      vowel_count += label.label_class == LabelClass::kVowel ? 1 : 0;
      consonant_count += label.label_class == LabelClass::kConsonant ? 1 : 0;
      unknown_count += label.label_class == LabelClass::kUnknown ? 1 : 0;
    }
  }

  [[nodiscard]] bool is_mostly_unknown() const {
    return unknown_count > vowel_count + consonant_count;
  }
  [[nodiscard]] bool is_clearly_phones() const {
    return (has_context_free_vowel || (vowel_count >= 2 && consonant_count >= 2)) &&
           vowel_count + consonant_count >= 9 * unknown_count;
  }
};

// How many of a tier's phones coincide with another tier's, judged at their midpoints.
struct TierOverlap {
  Index phone_count = 0;
  Index simultaneous_count = 0;
  Index identical_count = 0;

  TierOverlap(const Tier& tier, const Tier& reference) {
    const auto is_phone = [](std::string_view label) {
      return !label.empty() && !is_pause_label(label);
    };
    for (const Annotation& interval : tier.annotations) {
      const std::string_view label = trim_whitespace(interval.text);
      if (!is_phone(label)) continue;
      ++phone_count;
      const Annotation* other = find_interval(reference, (interval.start + interval.end) / 2);
      if (other == nullptr || !is_phone(trim_whitespace(other->text))) continue;
      ++simultaneous_count;
      identical_count += trim_whitespace(other->text) == label ? 1 : 0;
    }
  }

  [[nodiscard]] bool covers_same_speech() const { return 2 * simultaneous_count >= phone_count; }
  [[nodiscard]] bool is_copy() const { return 2 * identical_count > phone_count; }
};

// Drops tiers such as `phone notes`. A speaker's `Tone_phones` has phones at times of its own.
void remove_attribute_tiers(std::vector<TierCandidate>& candidates, bool is_phones) {
  std::vector<const Tier*> references;
  for (const TierCandidate& candidate : candidates) {
    if (!candidate.name.is_attribute && references.size() < kMaxComparedTiers)
      references.push_back(candidate.tier);
  }
  std::erase_if(candidates, [&](const TierCandidate& candidate) {
    if (!candidate.name.is_attribute) return false;
    return !is_phones || !TierSample(*candidate.tier).is_clearly_phones() ||
           std::ranges::any_of(references, [&](const Tier* reference) {
             return TierOverlap(*candidate.tier, *reference).covers_same_speech();
           });
  });
}

// Drops tiers such as `phone call` that hold no phones, provided that another candidate does.
void remove_tiers_without_phones(const TextGrid& grid, std::vector<TierCandidate>& candidates,
                                 std::vector<std::string>& notices) {
  if (std::ranges::all_of(candidates, [](const auto& c) { return c.name.is_conventional; })) return;
  const auto has_phones = [](const TierCandidate& candidate) {
    return !TierSample(*candidate.tier).is_mostly_unknown();
  };
  if (std::ranges::none_of(candidates, has_phones)) return;
  std::erase_if(candidates, [&](const TierCandidate& candidate) {
    if (candidate.name.is_conventional || has_phones(candidate)) return false;
    notices.push_back("skipped " + describe_tier(grid, *candidate.tier) +
                      ": most of its labels are not phones; set `tier` to measure it");
    return true;
  });
}

// Keeps one version of each speaker's speech. Tiers with the same name are different speakers.
std::vector<SelectedTier> remove_tier_versions(const TextGrid& grid,
                                               std::vector<TierCandidate> candidates,
                                               std::vector<std::string>& notices) {
  std::ranges::sort(candidates, {}, [](const TierCandidate& c) {
    return std::tuple(c.name.is_version, !c.name.is_conventional, c.kind_index, c.tier);
  });
  std::vector<SelectedTier> selected;
  std::map<std::string, const Tier*> first_tier_by_speaker;
  for (const auto& [tier, name, kind_index] : candidates) {
    const Tier* original =
        first_tier_by_speaker.try_emplace(fold_text(name.speaker), tier).first->second;
    if (original == tier && name.is_version && name.speaker.empty() && !selected.empty())
      original = selected.front().tier;
    if (fold_tier_name(*original) != fold_tier_name(*tier) &&
        TierOverlap(*tier, *original).covers_same_speech()) {
      notices.push_back("skipped " + describe_tier(grid, *tier) + " as another version of " +
                        describe_tier(grid, *original) + "; set `tier` to measure it instead");
    } else {
      selected.push_back({.tier = tier, .speaker = name.speaker});
    }
  }
  std::ranges::sort(selected, {}, &SelectedTier::tier);
  std::map<std::string, int> tier_counts;
  for (SelectedTier& tier : selected) tier.occurrence = ++tier_counts[fold_text(tier.speaker)];
  return selected;
}

void report_tier_copies(const TextGrid& grid, std::vector<SelectedTier>& selected) {
  for (std::size_t index = 1; index < selected.size(); ++index) {
    const Tier& tier = *selected[index].tier;
    for (std::size_t earlier = index - std::min(index, kMaxComparedTiers); earlier < index;
         ++earlier) {
      if (!TierOverlap(tier, *selected[earlier].tier).is_copy()) continue;
      selected[index].notices.push_back(
          describe_tier(grid, tier) + " repeats the labels of " +
          describe_tier(grid, *selected[earlier].tier) +
          " and is measured as another speaker; if it is a copy, set `tier` to one tier's number");
      break;
    }
  }
}

bool is_named_for_kinds(const Tier& tier, std::string_view kinds) {
  const std::optional<TierCandidate> candidate = match_tier_kinds(tier, kinds);
  return candidate && !candidate->name.is_attribute;
}

// `selected` is in the grid's order.
void report_unnamed_phone_tiers(const TextGrid& grid, const std::vector<SelectedTier>& selected,
                                std::vector<std::string>& notices) {
  for (const Tier& tier : grid.tiers) {
    if (tier.points || is_named_for_kinds(tier, kPhoneTierKinds) ||
        is_named_for_kinds(tier, kWordTierKinds) ||
        contains_word(kMausPronunciationTiers, fold_tier_name(tier)) ||
        std::ranges::binary_search(selected, &tier, {}, &SelectedTier::tier) ||
        !TierSample(tier).is_clearly_phones()) {
      continue;
    }
    notices.push_back("skipped " + describe_tier(grid, tier) +
                      ", which holds phones but is not named for them; set `tier` to measure it");
  }
}

// One tier that is selected by its number or whole name. It keeps the speaker that its name gives.
SelectedTier select_single_tier(const Tier& tier, int occurrence) {
  std::optional<TierCandidate> candidate = match_tier_kinds(tier, kPhoneTierKinds);
  if (candidate && candidate->name.is_attribute && !TierSample(tier).is_clearly_phones())
    candidate.reset();
  if (!candidate && is_named_for_kinds(tier, kWordTierKinds))
    candidate = match_tier_kinds(tier, kWordTierKinds);
  return {
      .tier = &tier, .speaker = candidate ? candidate->name.speaker : "", .occurrence = occurrence};
}

// Tiers named `kind`, alone or with a speaker.
std::vector<SelectedTier> select_custom_tiers(const TextGrid& grid, const std::string& kind,
                                              bool has_exact_match) {
  std::vector<SelectedTier> selected;
  std::map<std::string, int> tier_counts;
  for (const Tier& tier : grid.tiers) {
    const std::optional<TierName> name = parse_tier_name(tier.name, kind);
    if (tier.points || !name || name->is_attribute) continue;
    if (!name->is_conventional && (has_exact_match || !name->ends_with_kind)) continue;
    SelectedTier& added = selected.emplace_back(select_single_tier(tier, 1));
    if (added.speaker.empty()) added.speaker = name->speaker;
    added.occurrence = ++tier_counts[fold_text(added.speaker)];
  }
  return selected;
}

std::vector<SelectedTier> select_numbered_tier(const TextGrid& grid, std::size_t number) {
  if (number < 1 || number > grid.tiers.size() || grid.tiers[number - 1].points) return {};
  const Tier& tier = grid.tiers[number - 1];
  const auto occurrence =
      std::ranges::count(std::span(grid.tiers).first(number), fold_tier_name(tier), fold_tier_name);
  return {select_single_tier(tier, static_cast<int>(occurrence))};
}

std::vector<SelectedTier> select_tiers_by_kind(const TextGrid& grid, const std::string& kind) {
  const bool is_phones = kind.empty() || contains_word(kPhoneTierKinds, kind);
  std::vector<std::string> notices;
  std::vector<TierCandidate> candidates =
      find_tier_candidates(grid, kind.empty() ? kPhoneTierKinds : kind);
  remove_attribute_tiers(candidates, is_phones);
  if (is_phones) remove_tiers_without_phones(grid, candidates, notices);
  std::vector<SelectedTier> selected = remove_tier_versions(grid, std::move(candidates), notices);
  if (selected.empty()) return {};
  if (kind.empty()) report_unnamed_phone_tiers(grid, selected, notices);
  selected.front().notices = std::move(notices);
  report_tier_copies(grid, selected);
  return selected;
}

void assign_word_tiers(const TextGrid& grid, std::vector<SelectedTier>& selected) {
  std::set<std::string> speakers;
  for (const SelectedTier& tier : selected) speakers.insert(fold_text(tier.speaker));
  std::vector<TierCandidate> candidates = find_tier_candidates(grid, kWordTierKinds);
  std::erase_if(candidates, [&](const TierCandidate& candidate) {
    return candidate.name.is_attribute && !speakers.contains(fold_text(candidate.name.speaker));
  });
  std::vector<std::string> ignored_notices;
  const std::vector<SelectedTier> word_tiers =
      remove_tier_versions(grid, std::move(candidates), ignored_notices);
  std::map<std::pair<std::string, int>, const Tier*> words_by_speaker;
  for (const SelectedTier& words : word_tiers)
    words_by_speaker[{fold_text(words.speaker), words.occurrence}] = words.tier;
  for (SelectedTier& tier : selected)
    tier.words = words_by_speaker[{fold_text(tier.speaker), tier.occurrence}];
  // With one tier of each kind there is one speaker, even if only the phone tier names them.
  if (word_tiers.size() == 1 && word_tiers.front().speaker.empty() && selected.size() == 1 &&
      std::ranges::count_if(grid.tiers, [](const Tier& tier) {
        return is_named_for_kinds(tier, kPhoneTierKinds);
      }) == 1) {
    selected.front().words = word_tiers.front().tier;
  }
}

[[noreturn]] void throw_tier_not_found(const TextGrid& grid, const std::string& requested) {
  std::vector<std::string> names;
  for (const Tier& tier : grid.tiers) {
    if (!tier.points) names.push_back(tier.name);
  }
  require(!names.empty(), "the TextGrid has no interval tier");
  throw Error("no interval tier matches '{}'; set `tier` to one of {}",
              requested.empty() ? "phones" : requested, format_quoted_list(names, std::identity()));
}

}  // namespace

const Annotation* find_interval(const Tier& tier, double time) {
  const auto next = std::ranges::upper_bound(tier.annotations, time, {}, &Annotation::start);
  return next == tier.annotations.begin() || (next - 1)->end < time ? nullptr : &*(next - 1);
}

std::vector<std::string> list_labels(const Tier& tier) {
  std::vector<std::string> labels;
  labels.reserve(tier.annotations.size());
  for (const Annotation& interval : tier.annotations)
    labels.push_back(normalise_text(trim_whitespace(interval.text)));
  return labels;
}

std::vector<SelectedTier> select_tiers(const TextGrid& grid, const std::string& requested) {
  require(grid.tiers.size() <= kMaxTierCount, "the TextGrid has {} tiers; the limit is 10,000",
          grid.tiers.size());
  const std::string kind = fold_text(trim_whitespace(requested));
  const bool has_exact_match = std::ranges::any_of(
      grid.tiers, [&](const Tier& tier) { return !tier.points && fold_tier_name(tier) == kind; });
  std::size_t number = 0;
  const char* const kind_end = kind.data() + kind.size();
  std::vector<SelectedTier> selected;
  if (kind.empty() || contains_word(kPhoneTierKinds, kind) || contains_word(kWordTierKinds, kind)) {
    selected = select_tiers_by_kind(grid, kind);
  } else if (!has_exact_match && std::from_chars(kind.data(), kind_end, number).ptr == kind_end) {
    selected = select_numbered_tier(grid, number);
  } else {
    selected = select_custom_tiers(grid, kind, has_exact_match);
  }
  if (selected.empty()) throw_tier_not_found(grid, requested);
  assign_word_tiers(grid, selected);
  return selected;
}

}  // namespace glottis
