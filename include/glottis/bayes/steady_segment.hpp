#pragma once

#include <span>

#include "glottis/formants/frame.hpp"

namespace glottis {

struct SteadySegment {
  TimeRange times;
  /// The mean change in log frequency from frame to frame. Infinite if there is no voicing.
  double cost = HUGE_VAL;
};

/// The segment of about six whole periods, starting in `start_range`, whose pitch, F1 and F2 change
/// least and are most certain.
inline SteadySegment find_steady_segment(std::span<const FormantFrame> frames,
                                         TimeRange start_range) {
  constexpr double kPeriodCount = 7;  // One is lost at the edges.
  constexpr Index kMinStepCount = 4;
  constexpr double kRelativeSdWeight = 0.3;
  SteadySegment best;
  for (Index first = 0; first < std::ssize(frames); ++first) {
    if (!frames[first].voiced || !start_range.contains(frames[first].time)) continue;
    const double duration = kPeriodCount / frames[first].f0;
    const Index target_count = std::max(FrameGrid{}.count(duration), kMinStepCount) + 1;
    double sum = 0;
    Index count = 1;
    for (; count < target_count && first + count < std::ssize(frames); ++count) {
      const FormantFrame& a = frames[first + count - 1];
      const FormantFrame& b = frames[first + count];
      double change = std::abs(std::log(b.f0 / a.f0));
      for (std::size_t k = 0; k < 2; ++k) {
        change += std::abs(std::log(b.formants[k].frequency / a.formants[k].frequency)) +
                  kRelativeSdWeight * b.formants[k].sd / b.formants[k].frequency;
      }
      if (!is_present(change)) break;
      sum += change;
    }
    // Each missing frame costs 1, so a short vowel is chosen only if there is no longer one.
    const double cost =
        sum / static_cast<double>(count - 1) + static_cast<double>(target_count - count);
    const double start = frames[first].time;
    if (cost < best.cost)
      best = {.times = {.start = start, .end = start + std::min(duration, FrameGrid{}.time(count))},
              .cost = cost};
  }
  return best;
}

}  // namespace glottis
