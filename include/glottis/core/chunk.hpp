#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "glottis/core/frames.hpp"
#include "glottis/core/signal.hpp"

/// Every analysis processes a recording in fixed, overlapping chunks. So memory does not grow with
/// duration, chunks can go to any number of threads, and the results are always the same.
namespace glottis {

struct TimeRange {
  double start = 0;
  double end = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool contains(double time) const { return time >= start && time < end; }
  [[nodiscard]] TimeRange shift(double seconds) const {
    return {.start = start + seconds, .end = end + seconds};
  }
  [[nodiscard]] TimeRange intersect(TimeRange other) const {
    return {.start = std::max(start, other.start), .end = std::min(end, other.end)};
  }
};

/// The index of the first sample that is not before `time`.
inline Index find_first_sample(double time, int sample_rate) {
  return FrameGrid{1.0 / sample_rate}.count(time);
}

struct Chunk {
  /// The samples to analyse: those of `output_range`, and the overlap on both sides.
  Index first_sample = 0;
  Index end_sample = 0;
  /// The 10 ms frame that `first_sample` falls on, exactly.
  Index first_frame = 0;
  /// The times whose results this chunk gives.
  TimeRange output_range;

  /// The time of `first_sample`. Local times count from it.
  [[nodiscard]] double get_origin() const { return FrameGrid{}.time(first_frame); }
  [[nodiscard]] TimeRange to_local(TimeRange times) const { return times.shift(-get_origin()); }
  [[nodiscard]] SignalView slice_signal(SignalView sound) const {
    return {.samples = sound.samples.first(end_sample).subspan(first_sample), .rate = sound.rate};
  }
};

/// The chunk for `output_range`, with `overlap_seconds` on either side.
inline Chunk make_chunk_around(TimeRange output_range, double overlap_seconds, int sample_rate,
                               Index sample_count) {
  // Frames this far apart fall on samples.
  const Index alignment = kFrameRate / std::gcd(sample_rate, kFrameRate);
  const auto unaligned_frame =
      static_cast<Index>(std::max(output_range.start - overlap_seconds, 0.0) * kFrameRate);
  const Index first_frame =
      std::min(unaligned_frame, sample_count * kFrameRate / sample_rate) / alignment * alignment;
  return {.first_sample = first_frame * sample_rate / kFrameRate,
          .end_sample = std::min(find_first_sample(output_range.end + overlap_seconds, sample_rate),
                                 sample_count),
          .first_frame = first_frame,
          .output_range = output_range};
}

class ChunkLayout {
 public:
  static constexpr double kSeconds = 20;

  /// Covers `range` of a recording. The boundaries do not depend on `range`, so neither do the
  /// results.
  ChunkLayout(int sample_rate, Index sample_count, double overlap_seconds, TimeRange range = {})
      : sample_rate_(sample_rate),
        sample_count_(sample_count),
        overlap_seconds_(overlap_seconds),
        range_(range) {
    check_sample_rate(sample_rate);
    require(range.start >= 0 && range.end > range.start,
            "`start` must be from 0 to before `end`, got {} and {}", range.start, range.end);
    const double duration = static_cast<double>(sample_count) / sample_rate;
    if (range.start >= duration) return;
    first_index_ = static_cast<Index>(range.start / kSeconds);
    size_ = static_cast<Index>(std::ceil(std::min(range.end, duration) / kSeconds)) - first_index_;
  }

  [[nodiscard]] Index size() const { return size_; }

  Chunk operator[](Index index) const {
    const double start = static_cast<double>(first_index_ + index) * kSeconds;
    const TimeRange times{.start = start, .end = start + kSeconds};
    Chunk chunk = make_chunk_around(times, overlap_seconds_, sample_rate_, sample_count_);
    chunk.output_range = times.intersect(range_);
    return chunk;
  }

 private:
  int sample_rate_;
  Index sample_count_;
  double overlap_seconds_;
  TimeRange range_;
  Index first_index_ = 0;
  Index size_ = 0;
};

/// Linear interpolation between two frames' values, or the nearer one's if either is absent.
inline double interpolate(double before, double after, double fraction) {
  if (is_present(before) && is_present(after)) return before + fraction * (after - before);
  return fraction < 0.5 ? before : after;
}

/// Interpolates the 10 ms `frames` of a chunk's `samples` to the recording's `grid`, over the
/// chunk's output range.
template <class Frame>
std::vector<Frame> resample_frames(std::span<const Frame> frames, const Chunk& chunk,
                                   SignalView samples, FrameGrid grid = {}) {
  constexpr double kTolerance = 1e-6;  // Frames.
  std::vector<Frame> result;
  if (frames.empty()) return result;
  const Index first = grid.count(chunk.output_range.start);
  const Index end =
      grid.count(std::min(chunk.output_range.end, chunk.get_origin() + samples.duration()));
  result.reserve(std::max<Index>(end - first, 0));
  const Index last = std::ssize(frames) - 1;
  for (Index n = first; n < end; ++n) {
    const double position = grid.time(n) * kFrameRate - static_cast<double>(chunk.first_frame);
    const auto before = static_cast<Index>(position + kTolerance);
    const double fraction = position - static_cast<double>(before);
    result.push_back(fraction < kTolerance || before >= last
                         ? frames[std::min(before, last)]
                         : Frame::interpolate(frames[before], frames[before + 1], fraction));
    result.back().time = grid.time(n);
  }
  return result;
}

}  // namespace glottis
