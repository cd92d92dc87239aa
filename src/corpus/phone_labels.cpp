#include "corpus/phone_labels.hpp"

#include <algorithm>
#include <map>

#include "corpus/label_parsers.hpp"
#include "corpus/phone_notations.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

// For each notation, the summed weight of the labels that it parses.
using NotationScores = std::array<Index, kNotationCount>;

// The most that one stray label can add to a score.
constexpr Index kStrayLabelWeight = LabelReading::kTypical;

void add_label_weights(const ParsedLabel& label, NotationScores& scores) {
  for (int notation = 0; notation < kNotationCount; ++notation) {
    if (const auto& reading = label.readings[notation]) scores[notation] += reading->weight;
  }
}

// Whether `notation` leads every other by more than one label's weight.
bool has_clear_lead(const NotationScores& scores, int notation) {
  return std::ranges::count_if(scores, [&](Index score) {
           return score + kStrayLabelWeight >= scores[notation];
         }) == 1;
}

// The highest-scoring notation that parses `label` as a vowel, or as anything else.
std::optional<Notation> find_best_notation(const ParsedLabel& label, const NotationScores& scores,
                                           bool as_vowel) {
  const Index max_score = std::ranges::max(scores);
  std::optional<Notation> best;
  for (int notation = 0; notation < kNotationCount; ++notation) {
    const auto& reading = label.readings[notation];
    if (!reading || (reading->label_class == LabelClass::kVowel) != as_vowel) continue;
    if (reading->needs_context && scores[notation] + kStrayLabelWeight < max_score) continue;
    if (reading->needs_lead && !has_clear_lead(scores, notation)) continue;
    if (!best || scores[notation] > scores[*best]) best = static_cast<Notation>(notation);
  }
  return best;
}

bool is_vowel_in(const ParsedLabel& label, Notation notation) {
  const auto& reading = label.readings[notation];
  return reading && reading->label_class == LabelClass::kVowel;
}

bool is_unambiguous_vowel(const ParsedLabel& label, const NotationScores& scores) {
  return find_best_notation(label, scores, true) && !find_best_notation(label, scores, false);
}

// The labels before and after one. At an end of the tier, that is an empty label.
struct LabelNeighbours {
  const ParsedLabel* previous = nullptr;
  const ParsedLabel* next = nullptr;
};

// `v` is the pinyin final ü only after a few initials. `lead` is pinyin's over the other notation.
LabelClass classify_toneless_v(const LabelNeighbours& neighbours, bool has_vowel, Index lead) {
  const bool may_be_final =
      contains_word(notations::kPinyinInitialsBeforeV, neighbours.previous->phone) &&
      (!has_vowel || lead > 0 || neighbours.next->phone == "er");
  return may_be_final ? LabelClass::kUnknown : LabelClass::kConsonant;
}

// Decides between two notations that explain the tier about equally well.
LabelClass choose_class_by_neighbours(const ParsedLabel& label, const NotationScores& scores,
                                      const LabelNeighbours& neighbours, Notation vowel,
                                      Notation other) {
  const LabelReading vowel_reading = label.readings[vowel].value_or(LabelReading{});
  const LabelReading other_reading = label.readings[other].value_or(LabelReading{});
  NotationScores local_scores = {};
  // A label with no vowel beside it is likely to be a syllable nucleus.
  bool has_vowel = false;
  for (const ParsedLabel* neighbour : {neighbours.previous, neighbours.next}) {
    add_label_weights(*neighbour, local_scores);
    has_vowel = has_vowel || is_unambiguous_vowel(*neighbour, scores) ||
                (is_vowel_in(*neighbour, vowel) && is_vowel_in(*neighbour, other));
  }
  const Index lead = scores[vowel] - scores[other];
  const Index local_lead = local_scores[vowel] - local_scores[other];
  if (vowel == kPinyin && label.phone == "v")
    return classify_toneless_v(neighbours, has_vowel, lead);
  if (local_lead < 0 && has_vowel) return other_reading.label_class;
  // IPA also spells finals with tone marks, so `local_scores` does not show them.
  const auto& next_pinyin = neighbours.next->readings[kPinyin];
  const bool is_next_toned_final =
      next_pinyin && next_pinyin->label_class == LabelClass::kVowel && !next_pinyin->needs_context;
  if (other == kPinyin && is_next_toned_final && lead <= 0) return other_reading.label_class;
  if (vowel_reading.weight < other_reading.weight)
    return has_vowel ? other_reading.label_class : LabelClass::kUnknown;
  if (local_lead > 0) return LabelClass::kVowel;
  if (lead < 0 || (lead == 0 && other_reading.label_class == LabelClass::kPause))
    return LabelClass::kUnknown;
  return !has_vowel || vowel < other ? LabelClass::kVowel : LabelClass::kUnknown;
}

LabelClass choose_label_class(const ParsedLabel& label, const NotationScores& scores,
                              const LabelNeighbours& neighbours) {
  const std::optional<Notation> vowel = find_best_notation(label, scores, true);
  const std::optional<Notation> other = find_best_notation(label, scores, false);
  if (!other) return vowel ? LabelClass::kVowel : LabelClass::kUnknown;
  if (!vowel || scores[*other] - scores[*vowel] > kStrayLabelWeight)
    return label.readings[*other].value_or(LabelReading{}).label_class;
  if (scores[*vowel] - scores[*other] > kStrayLabelWeight) return LabelClass::kVowel;
  return choose_class_by_neighbours(label, scores, neighbours, *vowel, *other);
}

// The highest score among the `notations` that parse `label`, or -1.
Index get_max_score(const ParsedLabel& label, const NotationScores& scores,
                    std::initializer_list<Notation> notations) {
  Index max_score = -1;
  for (const Notation notation : notations) {
    if (label.readings[notation]) max_score = std::max(max_score, scores[notation]);
  }
  return max_score;
}

ClassifiedLabel classify_label(const ParsedLabel& label, const NotationScores& scores,
                               const LabelNeighbours& neighbours) {
  ClassifiedLabel result{.label_class = choose_label_class(label, scores, neighbours),
                         .phone = label.phone,
                         .stress = label.stress,
                         .position = label.position};
  const Index arpabet_score = get_max_score(label, scores, {kUpperArpabet, kLowerArpabet});
  const Index pinyin_score = get_max_score(label, scores, {kPinyin});
  // The digit of ao1 is stress in ARPAbet and tone in pinyin.
  if (result.label_class == LabelClass::kVowel &&
      arpabet_score >= std::max<Index>(pinyin_score, 0) && result.stress.empty() &&
      std::string_view("012").contains(result.phone.back())) {
    result.stress = result.phone.back();
    result.phone.pop_back();
  }
  result.is_case_sensitive = result.label_class != LabelClass::kPause &&
                             get_max_score(label, scores, {kSampa, kDisc}) >=
                                 std::max({arpabet_score, pinyin_score, Index{0}});
  return result;
}

// `Q` is a vowel in English SAMPA and DISC, where no vowel follows it, and the glottal stop in the
// Kiel corpus. It is unknown before a vowel if it starts a syllable or is usually before a vowel.
void mark_possible_glottal_stops(std::vector<ClassifiedLabel>& labels) {
  std::vector<std::size_t> prevocalic;
  std::size_t other_count = 0;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (labels[index].phone != "Q" || labels[index].label_class != LabelClass::kVowel) continue;
    if (index + 1 < labels.size() && labels[index + 1].label_class == LabelClass::kVowel) {
      prevocalic.push_back(index);
    } else {
      ++other_count;
    }
  }
  const bool is_usual = prevocalic.size() > std::max<std::size_t>(other_count, 1);
  for (const std::size_t index : prevocalic) {
    if (is_usual || index == 0 || labels[index - 1].label_class != LabelClass::kConsonant)
      labels[index].label_class = LabelClass::kUnknown;
  }
}

// Lexical sets are vowels unless other unknown labels outnumber them, as in a tier of words.
void mark_lexical_sets(std::vector<ClassifiedLabel>& labels) {
  std::vector<ClassifiedLabel*> sets;
  std::size_t other_count = 0;
  for (ClassifiedLabel& label : labels) {
    if (label.label_class != LabelClass::kUnknown) continue;
    if (contains_word(notations::kLexicalSets, label.phone)) {
      sets.push_back(&label);
    } else {
      ++other_count;
    }
  }
  if (other_count > sets.size()) return;
  for (ClassifiedLabel* label : sets) label->label_class = LabelClass::kVowel;
}

}  // namespace

std::vector<ClassifiedLabel> classify_labels(std::span<const std::string> labels) {
  std::map<std::string_view, ParsedLabel> cache;
  std::vector<const ParsedLabel*> parsed;
  NotationScores scores = {};
  for (const std::string& label : labels) {
    const auto [entry, is_new] = cache.try_emplace(label);
    if (is_new && !label.empty()) entry->second = parse_label(label);
    parsed.push_back(&entry->second);
    add_label_weights(entry->second, scores);
  }
  std::vector<ClassifiedLabel> result;
  result.reserve(labels.size());
  const ParsedLabel empty_label;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    const LabelNeighbours neighbours{
        .previous = index > 0 ? parsed[index - 1] : &empty_label,
        .next = index + 1 < labels.size() ? parsed[index + 1] : &empty_label};
    result.push_back(labels[index].empty() ? ClassifiedLabel{.label_class = LabelClass::kPause}
                                           : classify_label(*parsed[index], scores, neighbours));
  }
  mark_possible_glottal_stops(result);
  mark_lexical_sets(result);
  return result;
}

}  // namespace glottis
