#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "glottis/formants/tracker.hpp"

namespace glottis {

/// The default tracker for an audio thread, with networks whose look-ahead is 20 ms. After its
/// constructor it neither allocates nor locks, and its work is proportional to the block's length.
class LiveTracker {
 public:
  /// The maximum delay, in seconds, from pushing the sample at a frame's time to receiving the
  /// frame.
  static constexpr double kLatency = 0.05;

  explicit LiveTracker(int sample_rate)
      : tracker_(sample_rate, Mlp::load_builtin("formants-live"), Mlp::load_builtin("pitch-live")),
        hop_size_(sample_rate / kFrameRate) {
    // Buffers never shrink, so processing oversized blocks here preallocates for every later block.
    std::vector<float> warm_up(8 * hop_size_);
    for (int block = 0; block < 4; ++block) tracker_.push(warm_up, block == 3, frames_);
    reset();
  }

  /// Restarts the stream at time 0.
  void reset() {
    tracker_.reset();
    frames_.clear();
  }

  /// Calls `on_frame(frame)` for each 10 ms frame that the block completes. A block with a sample
  /// that is not finite is rejected entirely.
  template <class Callback>
  void push(std::span<const float> block, Callback&& on_frame) {
    tracker_.check(block);
    for (std::size_t first = 0; first < block.size(); first += hop_size_)
      process_block(block.subspan(first, std::min(hop_size_, block.size() - first)), false,
                    on_frame);
  }

  /// Emits the remaining frames at the end of a recording. Call `reset` before pushing again.
  template <class Callback>
  void finish(Callback&& on_frame) {
    process_block({}, true, on_frame);
  }

 private:
  template <class Callback>
  void process_block(std::span<const float> samples, bool is_last, Callback& on_frame) {
    frames_.clear();
    tracker_.push(samples, is_last, frames_);
    for (const FormantFrame& frame : frames_) on_frame(frame);
  }

  FormantTracker tracker_;
  std::size_t hop_size_;
  std::vector<FormantFrame> frames_;
};

}  // namespace glottis
