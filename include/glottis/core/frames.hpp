#pragma once

#include <cmath>

#include "glottis/core/numbers.hpp"

namespace glottis {

/// The sample rates, in Hz, that the trackers work at.
inline constexpr int kRate16k = 16000;
inline constexpr int kRate8k = 8000;

/// Every tracker measures this many frames a second. Other steps are interpolated from them.
inline constexpr int kFrameRate = 100;
inline constexpr double kFrameStep = 1.0 / kFrameRate;

/// Frame n is at time n × step, at any sample rate.
struct FrameGrid {
  double step = kFrameStep;

  [[nodiscard]] double time(Index frame) const { return static_cast<double>(frame) * step; }

  /// The number of frames before `seconds`, which is also the index of the first frame at or after
  /// it. Given a recording's duration, this is its number of frames.
  [[nodiscard]] Index count(double seconds) const {
    constexpr double kRoundingTolerance = 1e-6;  // 0.07 / 0.01 is a little over 7.
    return static_cast<Index>(std::ceil(seconds / step - kRoundingTolerance));
  }
};

}  // namespace glottis
