#include "corpus/corpus_summary.hpp"

#include <ranges>

#include "io/text.hpp"

namespace glottis {
namespace {

std::string join_phrases(const std::vector<std::string>& phrases, std::size_t max_count) {
  std::string text;
  for (const std::string& phrase : phrases | std::views::take(max_count))
    text.append(text.empty() ? "" : ", ").append(phrase);
  return phrases.size() > max_count
             ? text + ", and " + std::to_string(phrases.size() - max_count) + " more"
             : text;
}

std::string describe_classes(const LabelCounts& counts) {
  constexpr std::array kNouns{"vowel", "consonant", "pause", "unknown label"};
  std::vector<std::string> phrases;
  for (const auto& [count, noun] : std::views::zip(counts, kNouns)) {
    if (count > 0) phrases.push_back(format_count(count, noun));
  }
  return join_phrases(phrases, phrases.size());
}

// Most frequent first.
std::string describe_frequencies(const std::map<std::string, Index>& counts) {
  constexpr std::size_t kMaxListed = 20;
  std::vector<std::pair<std::string, Index>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string, Index>::second);
  std::vector<std::string> phrases;
  phrases.reserve(sorted.size());
  for (const auto& [text, count] : sorted)
    phrases.push_back('\'' + text + "' (" + std::to_string(count) + ')');
  return join_phrases(phrases, kMaxListed);
}

}  // namespace

void CorpusSummary::add_file(const LabelCounts& unselected_counts) {
  ++file_count_;
  std::ranges::transform(unselected_counts_, unselected_counts, unselected_counts_.begin(),
                         std::plus());
}

void CorpusSummary::add_token(const Token& token, const std::string& reason) {
  Speaker& speaker =
      speakers_.try_emplace(fold_text(token.speaker), token.speaker, token.speaker_source)
          .first->second;
  if (std::exchange(speaker.last_file, file_count_) != file_count_) ++speaker.file_count;
  if (token.label_class == LabelClass::kVowel) ++speaker.vowel_count;
  if (!token.is_selected) return;
  ++selected_counts_[std::to_underlying(token.label_class)];
  if (token.overlap) ++overlap_count_;
  if (token.label_class == LabelClass::kUnknown) ++unknown_labels_[token.label];
  if (!reason.empty()) ++reasons_[reason];
  std::erase_if(unmatched_labels_,
                [&](const std::string& label) { return matches_label(token, label); });
}

std::string CorpusSummary::describe_speakers() const {
  constexpr std::array kSources{"the `speakers` table", "`speaker_pattern`", "tiers", "directories",
                                "file names"};
  constexpr std::size_t kMaxListed = 6;
  std::array<std::vector<std::string>, kSources.size()> names;
  for (const Speaker& speaker : std::views::values(speakers_))
    names.at(std::to_underlying(speaker.source)).push_back(speaker.name);
  std::string text = format_count(std::ssize(speakers_), "speaker");
  for (const auto& [group, source] : std::views::zip(names, kSources)) {
    if (!group.empty())
      text.append("; named by ")
          .append(source)
          .append(": ")
          .append(join_phrases(group, kMaxListed));
  }
  return text;
}

std::string CorpusSummary::describe_tokens(LabelClasses classes) const {
  const Index count = std::ranges::fold_left(selected_counts_, Index{0}, std::plus());
  std::string text = format_count(count, "token");
  if (count > 0 && classes == LabelClasses::kIncluded)
    text += ": " + describe_classes(selected_counts_);
  if (overlap_count_ > 0)
    text += "; " + std::to_string(overlap_count_) + " during another speaker's speech";
  return text;
}

void CorpusSummary::report(const BatchListener& listener, LabelClasses classes) const {
  if (file_count_ == 0) return;
  if (listener.notice && !unmatched_labels_.empty())
    listener.notice("", "no interval matches these `labels`: " +
                            format_quoted_list(unmatched_labels_, std::identity()));
  if (!listener.summary) return;
  listener.summary(describe_speakers());
  listener.summary(describe_tokens(classes));
  if (classes == LabelClasses::kOmitted) return;
  if (const std::string skipped = describe_classes(unselected_counts_); !skipped.empty())
    listener.summary(
        "skipped " + skipped +
        (has_requests_ ? ", which `labels` does not select" : "; `labels` selects them"));
  if (!unknown_labels_.empty())
    listener.summary("unknown labels, measured but not taken for vowels: " +
                     describe_frequencies(unknown_labels_) + "; `vowels` declares vowels");
  if (!reasons_.empty())
    listener.summary("tokens with missing values: " + describe_frequencies(reasons_));
}

void CorpusSummary::check_speaker_sizes(const BatchListener& listener) const {
  constexpr Index kMinVowelCount = 30;  // About three tokens of each vowel of a language.
  Index speaker_count = 0;
  Index vowel_count = 0;
  for (const Speaker& speaker : std::views::values(speakers_)) {
    const bool is_inferred =
        speaker.source != SpeakerSource::kTable && speaker.source != SpeakerSource::kPattern;
    if (!is_inferred || speaker.file_count > 1 || speaker.vowel_count >= kMinVowelCount) continue;
    ++speaker_count;
    vowel_count += speaker.vowel_count;
  }
  if (speaker_count < 2 || !listener.notice) return;
  listener.notice(
      "", std::to_string(speaker_count) + " speakers have one file and about " +
              format_count((vowel_count + speaker_count / 2) / speaker_count, "vowel token") +
              " each, which is too few to normalise; `speakers` or `speaker_pattern` says which "
              "files share a speaker");
}

}  // namespace glottis
