#pragma once

#include <algorithm>
#include <vector>

#include "glottis/pitch/pitched_speech.hpp"

namespace glottis {

struct GciCandidate {
  double time = 0;
  double log_odds = 0;  ///< That it is a GCI, from local evidence alone.
};

/// The period at `time`, from the nearest voiced frame within 15 ms; absent if there is none.
inline double find_period_near(const PitchedSpeech& voice, double time) {
  for (const double offset : {0.0, -0.005, 0.005, -0.01, 0.01}) {
    if (const PitchFrame& frame = voice.get_frame_at(time + offset); frame.voiced())
      return 1 / frame.f0;
  }
  return kAbsent;
}

/// Selects the candidates that maximise the sum of their log odds, plus a reward for each interval
/// of about one period. This keeps a weak GCI in a regular sequence, and a strong one in creak.
inline std::vector<double> select_gci_times(const std::vector<GciCandidate>& candidates,
                                            const PitchedSpeech& voice) {
  // These maximised detections minus false alarms on synthetic voices.
  constexpr double kRegularReward = 4;
  constexpr double kLogPeriodSd = 0.2;
  constexpr double kShortIntervalCost = 3;  // Of an interval under 0.6 periods.
  struct PathNode {
    double total = 0;
    Index previous = -1;
    Index best_end = -1;  // The end of the best path among this candidate and those before.
  };
  std::vector<PathNode> nodes(candidates.size());
  const auto get_total = [&](Index k) { return k < 0 ? 0 : nodes[k].total; };
  for (Index k = 0; k < std::ssize(candidates); ++k) {
    const double time = candidates[k].time;
    const double period = find_period_near(voice, time);
    // The first and last closures are where voicing begins and ends, so the larger voicing of the
    // two adjacent frames is used.
    const double voicing = std::max(voice.get_frame_at(time - 0.005).voicing,
                                    voice.get_frame_at(time + 0.005).voicing);
    const Index previous_best_end = k > 0 ? nodes[k - 1].best_end : -1;
    nodes[k] = {.total = -1e9, .previous = -1, .best_end = previous_best_end};
    if (!is_present(period)) continue;

    Index earlier = k - 1;
    const auto relax = [&](Index previous, double reward) {
      if (get_total(previous) + reward > nodes[k].total)
        nodes[k] = {.total = get_total(previous) + reward, .previous = previous};
    };
    for (; earlier >= 0 && time - candidates[earlier].time < 1.5 * period; --earlier) {
      const double ratio = (time - candidates[earlier].time) / period;
      const double regularity = std::exp(-0.5 * square(std::log(ratio) / kLogPeriodSd));
      if (ratio > 0.3)
        relax(earlier, ratio < 0.6 ? -kShortIntervalCost : kRegularReward * voicing * regularity);
    }
    relax(earlier < 0 ? -1 : nodes[earlier].best_end, 0);
    nodes[k].total += candidates[k].log_odds + std::log(std::min(2 * voicing, 1.0) + 1e-9);
    nodes[k].best_end = nodes[k].total > get_total(previous_best_end) ? k : previous_best_end;
  }
  std::vector<double> gci_times;
  for (Index k = nodes.empty() ? -1 : nodes.back().best_end; k >= 0; k = nodes[k].previous) {
    gci_times.push_back(candidates[k].time);
  }
  std::ranges::reverse(gci_times);
  return gci_times;
}

}  // namespace glottis
