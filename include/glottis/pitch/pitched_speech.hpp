#pragma once

#include <algorithm>
#include <vector>

#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/pitch/pitch.hpp"

namespace glottis {

/// The frames from `first` to before `end`.
struct FrameRun {
  Index first = 0;
  Index end = 0;

  /// Each frame stands for the 10 ms around it.
  [[nodiscard]] TimeRange times() const {
    return TimeRange{.start = FrameGrid{}.time(first), .end = FrameGrid{}.time(end)}.shift(
        -kFrameStep / 2);
  }
};

/// A chunk of a recording, held whole, with its pitch: where pitch-synchronous methods start.
struct GLOTTIS_API PitchedSpeech {
  explicit PitchedSpeech(SignalView sound, const std::optional<Mlp>& pitch_model = {});

  [[nodiscard]] const PitchFrame& get_frame_at(double time) const {
    return pitch[std::clamp<Index>(std::lround(time * kFrameRate), 0, std::ssize(pitch) - 1)];
  }

  [[nodiscard]] std::vector<FrameRun> find_voiced_runs() const {
    std::vector<FrameRun> runs;
    for (Index n = 0; n < std::ssize(pitch); ++n) {
      if (!pitch[n].voiced()) continue;
      if (runs.empty() || runs.back().end < n) runs.push_back({.first = n, .end = n});
      ++runs.back().end;
    }
    return runs;
  }

  [[nodiscard]] double compute_median_f0(FrameRun run) const {
    std::vector<double> values;
    for (Index n = run.first; n < run.end; ++n) values.push_back(pitch[n].f0);
    return median(std::move(values));
  }

  MultirateBuffer speech;
  std::vector<PitchFrame> pitch;
};

}  // namespace glottis
