#include "corpus/overlap.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace glottis {
namespace {

// Seconds. Aligners round boundaries to 10 ms, which moves one by up to 5 ms.
constexpr double kOverlapTolerance = 0.0051;

struct SpeechInterval {
  TimeRange times;
  const SpeakerTokens* tier = nullptr;
};

// The latest end among some intervals, and the latest among those of the other tiers.
struct LatestEnds {
  const SpeakerTokens* tier = nullptr;
  double end = -HUGE_VAL;
  double other_end = -HUGE_VAL;

  void add(const SpeechInterval& interval) {
    if (interval.tier != tier) other_end = std::max(other_end, std::min(end, interval.times.end));
    if (interval.times.end <= end) return;
    tier = interval.tier;
    end = interval.times.end;
  }
};

}  // namespace

void mark_overlaps(std::span<SpeakerTokens> tiers) {
  if (tiers.size() < 2) return;
  const auto is_long_enough = [](const Token& token) {
    return token.times.end - token.times.start > kOverlapTolerance;
  };
  std::vector<SpeechInterval> speech;
  for (const SpeakerTokens& tier : tiers) {
    for (const Token& token : tier.tokens) {
      if (token.label_class != LabelClass::kPause && is_long_enough(token))
        speech.push_back({.times = token.times, .tier = &tier});
    }
  }
  const auto get_start = [](const SpeechInterval& interval) { return interval.times.start; };
  std::ranges::sort(speech, {}, get_start);
  std::vector<LatestEnds> prefix_ends(1);  // Element n covers the first n intervals.
  for (const SpeechInterval& interval : speech) {
    prefix_ends.push_back(prefix_ends.back());
    prefix_ends.back().add(interval);
  }
  for (SpeakerTokens& tier : tiers) {
    for (Token& token : tier.tokens) {
      const auto first_later =
          std::ranges::lower_bound(speech, token.times.end - kOverlapTolerance, {}, get_start);
      const LatestEnds& ends = prefix_ends[first_later - speech.begin()];
      token.overlap =
          (ends.tier == &tier ? ends.other_end : ends.end) > token.times.start + kOverlapTolerance;
    }
  }
}

}  // namespace glottis
