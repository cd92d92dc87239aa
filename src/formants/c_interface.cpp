#include <climits>

#include "glottis/formants/live.hpp"
#include "glottis/glottis.h"

struct glottis_live {  // NOLINT(readability-identifier-naming)
  glottis::LiveTracker tracker;
  int sample_rate;
  bool finished = false;
};

namespace {

// `process(on_frame)` runs the tracker. The arguments are validated first, because even
// constructing an exception allocates.
template <class Process>
int collect_frames(glottis_live* live, size_t count, glottis_frame* frames, size_t capacity,
                   Process process) noexcept try {
  if (live == nullptr || frames == nullptr || count > INT_MAX ||
      capacity < glottis_live_room(live, count))
    return GLOTTIS_BAD_ARGUMENT;
  if (live->finished) return GLOTTIS_FINISHED;
  int frame_count = 0;
  process([&](const glottis::FormantFrame& source) {
    glottis_frame& frame = frames[frame_count++];
    frame.time = source.time;
    frame.f0 = source.f0;
    frame.voiced = source.voiced ? 1 : 0;
    for (size_t k = 0; k < source.formants.size(); ++k) {
      frame.frequency[k] = source.formants[k].frequency;
      frame.bandwidth[k] = source.formants[k].bandwidth;
      frame.sd[k] = source.formants[k].sd;
    }
  });
  return frame_count;
} catch (...) {
  return GLOTTIS_FAILED;
}

}  // namespace

glottis_live* glottis_live_create(int sample_rate) try {
  return new glottis_live{.tracker = glottis::LiveTracker(sample_rate), .sample_rate = sample_rate};
} catch (...) {
  return nullptr;
}

void glottis_live_destroy(glottis_live* live) { delete live; }

size_t glottis_live_room(const glottis_live* live, size_t count) {
  constexpr size_t kMaxPendingFrames = 6;  // The latency, and one for rounding.
  return live == nullptr ? 0
                         : count / (live->sample_rate / glottis::kFrameRate) +
                               (count > 0 ? 2 : kMaxPendingFrames);
}

int glottis_live_push(glottis_live* live, const float* samples, size_t count, glottis_frame* frames,
                      size_t capacity) {
  if (count == 0) return live == nullptr ? GLOTTIS_BAD_ARGUMENT : 0;
  if (samples == nullptr) return GLOTTIS_BAD_ARGUMENT;
  if (!glottis::can_be_analysed({samples, count})) return GLOTTIS_BAD_SAMPLE;
  return collect_frames(live, count, frames, capacity,
                        [&](auto on_frame) { live->tracker.push({samples, count}, on_frame); });
}

int glottis_live_finish(glottis_live* live, glottis_frame* frames, size_t capacity) {
  return collect_frames(live, 0, frames, capacity, [&](auto on_frame) {
    live->tracker.finish(on_frame);
    live->finished = true;
  });
}

int glottis_live_reset(glottis_live* live) try {
  if (live == nullptr) return GLOTTIS_BAD_ARGUMENT;
  live->tracker.reset();
  live->finished = false;
  return 0;
} catch (...) {
  return GLOTTIS_FAILED;
}
