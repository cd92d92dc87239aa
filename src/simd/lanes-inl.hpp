// Arithmetic on many frames at once, one in each lane of a vector. Recursions such as Levinson's,
// which are latency-bound, then use the full vector width, and no sum crosses lanes. So a frame's
// result does not depend on which others share its vector.
//
// Highway's toggle lets this header be read again for each instruction set.
#if defined(GLOTTIS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GLOTTIS_LANES_INL
#undef GLOTTIS_LANES_INL
#else
#define GLOTTIS_LANES_INL
#endif

#include <hwy/highway.h>
#include <cstring>

#include <algorithm>
#include <span>

#include "glottis/core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
inline constexpr Index kLanes = hn::MaxLanes(Floats());

// The compiler's own vectors, unlike Highway's, can go through the same templates as numbers do.
using Lanes [[gnu::vector_size(kLanes * sizeof(float))]] = float;

HWY_INLINE Lanes load(const float* from) {
  Lanes values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

HWY_INLINE void store(Lanes values, float* to) { std::memcpy(to, &values, sizeof values); }

HWY_INLINE Lanes square_root(Lanes values) {
  auto* floats = reinterpret_cast<float*>(&values);
  hn::Store(hn::Sqrt(hn::Load(Floats(), floats)), Floats(), floats);
  return values;
}

inline constexpr Index kSums = 16;

/// out[k] is the sum of the lanes of sums[k]. Adding neighbours while halving the number of vectors
/// takes a third of the work of summing each alone, and gives each the same order of additions.
template <class D>
HWY_INLINE void sum_each(D d, hn::Vec<D> (&sums)[kSums], hn::TFromD<D>* out) {
  constexpr Index kStep = hn::MaxLanes(D());
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(4)
  for (Index count = kSums / 2; count >= kSums / kStep; count /= 2) {
    HWY_UNROLL(8)
    for (Index k = 0; k < count; ++k) {
      sums[k] = hn::Add(hn::ConcatEven(d, sums[2 * k + 1], sums[2 * k]),
                        hn::ConcatOdd(d, sums[2 * k + 1], sums[2 * k]));
    }
  }
#endif
  for (Index k = 0; k < kSums / kStep; ++k) hn::StoreU(sums[k], d, out + k * kStep);
}

/// out[k] holds element `offset` + k of each of the `kLanes` rows.
HWY_INLINE void transpose(const float* const* rows, Index offset, Lanes* out) {
  const Floats d;
  hn::Vec<Floats> block[kLanes];
  for (Index k = 0; k < kLanes; ++k) block[k] = hn::LoadU(d, rows[k] + offset);
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(4)
  for (Index stride = 1; stride < kLanes; stride *= 2) {
    hn::Vec<Floats> next[kLanes];
    for (Index k = 0; k < kLanes / 2; ++k) {
      next[k] = hn::ConcatEven(d, block[2 * k + 1], block[2 * k]);
      next[k + kLanes / 2] = hn::ConcatOdd(d, block[2 * k + 1], block[2 * k]);
    }
    for (Index k = 0; k < kLanes; ++k) block[k] = next[k];
  }
#endif
  for (Index k = 0; k < kLanes; ++k) hn::Store(block[k], d, reinterpret_cast<float*>(out + k));
}

/// What `extract_frame` gives for up to `kLanes` frames, which begin `offset` after their
/// `positions`. Unused lanes repeat the last frame.
HWY_INLINE void extract_frames(std::span<const float* const> positions, Index offset,
                               float emphasis, Index size, Lanes* out) {
  const float* rows[kLanes];
  Lanes previous{};
  for (Index lane = 0; lane < kLanes; ++lane) {
    rows[lane] = positions[std::min(lane, std::ssize(positions) - 1)] + offset;
    previous[lane] = rows[lane][-1];
  }
  for (Index n = 0; n < size; n += kLanes) {
    const Index start = std::min(n, size - kLanes);
    transpose(rows, start, out + start);
  }
  const Lanes rounding = kMinPeakToOffsetRatio * (out[0] < 0 ? -out[0] : out[0]);
  Lanes sum{};
  Lanes low = out[0] - emphasis * previous;
  Lanes high = low;
  for (Index n = 0; n < size; ++n) {
    const Lanes value = out[n] - emphasis * previous;
    previous = out[n];
    out[n] = value;
    sum += value;
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  const Lanes mean = sum / static_cast<float>(size);
  const Lanes peak = high - mean > mean - low ? high - mean : mean - low;
  const Lanes gain = peak > rounding && peak > kSilentPeak ? 1 / peak : 0;
  for (Index n = 0; n < size; ++n) out[n] = (out[n] - mean) * gain;
}

/// Writes the first `count` lanes as rows, `stride` apart. `size` is a multiple of `kMaxLaneCount`.
HWY_INLINE void store_frames(const Lanes* values, Index size, Index count, float* out,
                             Index stride) {
  const float* rows[kLanes];
  for (Index k = 0; k < kLanes; ++k) rows[k] = reinterpret_cast<const float*>(values + k);
  for (Index n = 0; n < size; n += kLanes) {
    Lanes frames[kLanes];
    transpose(rows, n * kLanes, frames);
    for (Index lane = 0; lane < count; ++lane) store(frames[lane], out + lane * stride + n);
  }
}

/// out[k] = Σ_i tap(i)·x[i + k], for `kCount` outputs and a multiple of `kRun` taps. The taps of a
/// run share their loads.
template <Index kCount, Index kRun = 4, class Tap>
HWY_INLINE void correlate_lanes(Tap tap, Index tap_count, const Lanes* x, Lanes* out) {
  Lanes sums[kCount]{};
  for (Index i = 0; i < tap_count; i += kRun) {
    Lanes taps[kRun];
    HWY_UNROLL(16)
    for (Index j = 0; j < kRun; ++j) taps[j] = tap(i + j);
    HWY_UNROLL(32)
    for (Index k = 0; k < kCount; ++k) {
      Lanes run = taps[0] * x[i + k];
      HWY_UNROLL(16)
      for (Index j = 1; j < kRun; ++j) run += taps[j] * x[i + j + k];
      sums[k] += run;
    }
  }
  HWY_UNROLL(32)
  for (Index k = 0; k < kCount; ++k) out[k] = sums[k];
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
