#include "token_index.hpp"

#include <algorithm>
#include <numeric>

#include "io/text.hpp"

namespace glottis {
namespace {

// The error of a time that is rounded to two decimals, and of the table's own six, in seconds.
constexpr double kRoundedTimeError = 0.0051;
constexpr double kTableTimeError = 2e-6;

std::string fold_cell_text(std::string_view cell) {
  // The table writer puts an apostrophe before text that looks like a formula.
  return fold_text(cell.starts_with('\'') ? cell.substr(1) : cell);
}

double get_midpoint(TimeRange times) { return std::midpoint(times.start, times.end); }

}  // namespace

bool TokenKey::has_boundaries(TimeRange token_times) const {
  return std::abs(times.start - token_times.start) <= kRoundedTimeError &&
         !(std::abs(times.end - token_times.end) > kRoundedTimeError);
}

bool is_compatible_text(const std::string& cell, const std::string& text) {
  // R writes NA for an empty cell.
  return cell.empty() || cell == text || cell == "NA" ||
         fold_cell_text(cell) == fold_cell_text(text);
}

TokenIndex::TokenIndex(std::string file, std::vector<const Token*> tokens)
    : file_(std::move(file)), tokens_(std::move(tokens)) {
  std::vector<std::size_t> order(tokens_.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::pair(tokens_[index]->times.start, tokens_[index]->times.end);
  });
  std::set<std::string_view> speakers;
  for (const std::size_t index : order) {
    const Token& token = *tokens_[index];
    if (!token.id.empty()) index_by_id_.emplace(to_ascii_lower(token.id), index);
    if (speakers.insert(token.speaker).second)
      folded_speakers_.insert(fold_cell_text(token.speaker));
    const auto sequence = std::ranges::find_if(sequences_, [&](const auto& indices) {
      return tokens_[indices.back()]->times.end <= token.times.start;
    });
    (sequence == sequences_.end() ? sequences_.emplace_back() : *sequence).push_back(index);
  }
}

std::expected<std::size_t, std::string> TokenIndex::find_token(const TokenKey& key) const {
  const auto entry = index_by_id_.find(to_ascii_lower(key.id));
  if (entry == index_by_id_.end()) {
    // Moving a token's start changes its id, but a time inside it still finds it.
    if (is_present(key.time) || is_present(key.times.start)) return find_by_time(key);
    return std::unexpected(std::format("{} has no token '{}'", file_, key.id));
  }
  const std::size_t index = entry->second;
  const Token& token = *tokens_[index];
  if (is_present(key.time) && !std::ranges::contains(find_tokens_at(key.time), index)) {
    return std::unexpected(std::format("token '{}' of {} lasts from {} to {} s, but time is {}",
                                       key.id, file_, token.times.start, token.times.end,
                                       key.time));
  }
  if (!is_compatible_text(key.speaker, token.speaker) &&
      folded_speakers_.contains(fold_cell_text(key.speaker))) {
    return std::unexpected(std::format("token '{}' of {} has speaker '{}', not '{}'", key.id, file_,
                                       token.speaker, key.speaker));
  }
  return index;
}

bool TokenIndex::has_label(std::size_t index, const TokenKey& key) const {
  return is_compatible_text(key.label, tokens_[index]->label) ||
         is_compatible_text(key.label, tokens_[index]->vowel);
}

std::vector<std::size_t> TokenIndex::find_tokens_at(double time) const {
  std::vector<std::size_t> indices;
  for (const std::vector<std::size_t>& sequence : sequences_) {
    auto next = std::ranges::lower_bound(sequence, time - kTableTimeError, {},
                                         [&](std::size_t n) { return tokens_[n]->times.end; });
    for (; next != sequence.end() && tokens_[*next]->times.start <= time + kTableTimeError;
         ++next) {
      const TimeRange times = tokens_[*next]->times;
      // The second condition finds a token of zero duration.
      if (times.contains(time) || std::abs(get_midpoint(times) - time) < kTableTimeError)
        indices.push_back(*next);
    }
  }
  return indices;
}

bool TokenIndex::has_speaker(std::size_t index, const TokenKey& key) const {
  const Token& token = *tokens_[index];
  if (is_compatible_text(key.speaker, token.speaker)) return true;
  const std::string speaker = fold_cell_text(key.speaker);
  if (folded_speakers_.contains(speaker)) return false;
  // Speakers' names depend on options, so another run may have named this one differently: after a
  // directory, the file or the tier.
  return key.has_boundaries(token.times) || fold_text(token.speaker).contains(speaker) ||
         fold_text(file_).contains(speaker);
}

std::expected<std::size_t, std::string> TokenIndex::find_by_time(const TokenKey& key) const {
  const bool uses_interval = !is_present(key.time) && is_present(key.times.end);
  const double time = is_present(key.time) ? key.time
                      : uses_interval      ? get_midpoint(key.times)
                                           : key.times.start + kRoundedTimeError;
  std::vector<std::size_t> candidates = find_tokens_at(time);
  // A coarsely rounded interval may have its midpoint in a neighbouring token.
  std::erase_if(candidates, [&](std::size_t index) {
    if (!uses_interval || key.has_boundaries(tokens_[index]->times)) return false;
    const TimeRange overlap = key.times.intersect(tokens_[index]->times);
    return !(2 * (overlap.end - overlap.start) > key.times.end - key.times.start);
  });
  if (candidates.empty()) {
    return std::unexpected(
        uses_interval
            ? std::format("{} has no token from {} to {} s", file_, key.times.start, key.times.end)
            : std::format("{} has no token at {} s", file_,
                          is_present(key.time) ? key.time : key.times.start));
  }
  std::erase_if(candidates, [&](std::size_t index) { return !has_speaker(index, key); });
  if (candidates.empty()) {
    return std::unexpected(
        std::format("{} has no token of speaker '{}' at {:.3f} s", file_, key.speaker, time));
  }
  const auto prefer_candidates = [&](auto is_preferred) {
    if (std::ranges::any_of(candidates, is_preferred))
      std::erase_if(candidates, std::not_fn(is_preferred));
  };
  prefer_candidates([&](std::size_t index) { return key.has_boundaries(tokens_[index]->times); });
  prefer_candidates([&](std::size_t index) { return has_label(index, key); });
  if (candidates.size() > 1) {
    return std::unexpected(std::format(
        "{} has two tokens at {:.3f} s, '{}' and '{}'; add a 'token' or 'speaker' column", file_,
        time, tokens_[candidates[0]]->id, tokens_[candidates[1]]->id));
  }
  return candidates[0];
}

}  // namespace glottis
