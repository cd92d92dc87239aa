// The kernels of glottis/core/simd.hpp that work in single precision.

#include "glottis/core/simd.hpp"

#include <algorithm>

#include <cmath>

#include <hwy/contrib/math/math-inl.h>

#include "simd/lanes-inl.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): only kernels.cpp includes this file.
HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {

const char* get_target_name() { return hwy::TargetName(HWY_TARGET); }

float dot(const float* a, const float* b, Index size) {
  const Floats d;
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  Index n = 0;
  for (; n + 2 * kLanes <= size; n += 2 * kLanes) {
    even = hn::MulAdd(hn::LoadU(d, a + n), hn::LoadU(d, b + n), even);
    odd = hn::MulAdd(hn::LoadU(d, a + n + kLanes), hn::LoadU(d, b + n + kLanes), odd);
  }
  if (n + kLanes <= size) {
    even = hn::MulAdd(hn::LoadU(d, a + n), hn::LoadU(d, b + n), even);
    n += kLanes;
  }
  if (n < size && size >= kLanes) {
    // The last whole vector, without the lanes that are already counted.
    const auto uncounted =
        hn::IfThenZeroElse(hn::FirstN(d, n + kLanes - size), hn::LoadU(d, a + size - kLanes));
    odd = hn::MulAdd(uncounted, hn::LoadU(d, b + size - kLanes), odd);
    n = size;
  }
  float sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; n < size; ++n) sum += a[n] * b[n];
  return sum;
}

float sum(const float* values, Index size) {
  const Floats d;
  auto sums = hn::Zero(d);
  Index n = 0;
  for (; n + kLanes <= size; n += kLanes) sums = hn::Add(sums, hn::LoadU(d, values + n));
  float tail_sum = 0;
  for (; n < size; ++n) tail_sum += values[n];
  return hn::GetLane(hn::SumOfLanes(d, sums)) + tail_sum;
}

float peak(const float* values, Index size) {
  const Floats d;
  auto peaks = hn::Zero(d);
  for (Index n = 0; size >= kLanes && n < size; n += kLanes) {
    peaks = hn::Max(peaks, hn::Abs(hn::LoadU(d, values + std::min(n, size - kLanes))));
  }
  float largest = hn::GetLane(hn::MaxOfLanes(d, peaks));
  for (Index n = 0; size < kLanes && n < size; ++n)
    largest = std::max(largest, std::abs(values[n]));
  return largest;
}

bool all_within(const float* values, Index size, float limit) {
  int outside = 0;  // An early return would prevent vectorisation.
  for (Index n = 0; n < size; ++n) outside |= std::abs(values[n]) <= limit ? 0 : 1;
  return outside == 0;
}

void multiply(const float* a, const float* b, float* out, Index size) {
  const Floats d;
  Index n = 0;
  for (; n + kLanes <= size; n += kLanes) {
    hn::StoreU(hn::Mul(hn::LoadU(d, a + n), hn::LoadU(d, b + n)), d, out + n);
  }
  for (; n < size; ++n) out[n] = a[n] * b[n];
}

float emphasise_and_scale(const float* x, float emphasis, float* out, Index size) {
  const Floats d;
  const auto factor = hn::Set(d, emphasis);
  const Index last = size - kLanes;
  auto sums = hn::Zero(d);
  auto lows = hn::Set(d, hwy::HighestValue<float>());
  auto highs = hn::Set(d, hwy::LowestValue<float>());
  for (Index n = 0; n < size; n += kLanes) {
    const Index start = std::min(n, last);
    const auto value = hn::NegMulAdd(factor, hn::LoadU(d, x + start - 1), hn::LoadU(d, x + start));
    sums = hn::Add(sums, n == start ? value : hn::IfThenZeroElse(hn::FirstN(d, n - start), value));
    lows = hn::Min(lows, value);
    highs = hn::Max(highs, value);
  }
  const float mean = hn::GetLane(hn::SumOfLanes(d, sums)) / static_cast<float>(size);
  const float largest = std::max(hn::GetLane(hn::MaxOfLanes(d, highs)) - mean,
                                 mean - hn::GetLane(hn::MinOfLanes(d, lows)));
  const bool silent = largest <= std::max(kMinPeakToOffsetRatio * std::abs(x[0]), kSilentPeak);
  const auto gain = hn::Set(d, silent ? 0 : 1 / largest);
  for (Index n = 0; n < size; n += kLanes) {
    const Index start = std::min(n, last);
    const auto value = hn::NegMulAdd(factor, hn::LoadU(d, x + start - 1), hn::LoadU(d, x + start));
    hn::StoreU(hn::Mul(hn::Sub(value, hn::Set(d, mean)), gain), d, out + start);
  }
  return silent ? kSilentPeak : largest;
}

template <Index kVectors, class D>
HWY_INLINE void correlate_block(D d, const float* taps, Index tap_count, const float* x,
                                Index stride, float* out) {
  constexpr Index kStep = hn::MaxLanes(D());
  hn::Vec<D> sums[kVectors];
  for (auto& sum : sums) sum = hn::Zero(d);
  for (Index i = 0; i < tap_count; ++i, x += stride) {
    const auto tap = hn::Set(d, taps[i]);
    for (Index v = 0; v < kVectors; ++v) {
      sums[v] = hn::MulAdd(tap, hn::LoadU(d, x + v * kStep), sums[v]);
    }
  }
  for (Index v = 0; v < kVectors; ++v) hn::StoreU(sums[v], d, out + v * kStep);
}

// Covers the outputs with blocks; the last one overlaps its neighbour rather than run past the end.
template <Index kVectors, class D>
HWY_INLINE bool try_correlate(D d, const float* taps, Index tap_count, const float* x, Index stride,
                              float* out, Index out_count) {
  constexpr Index kBlock = kVectors * hn::MaxLanes(D());
  if (out_count < kBlock) return false;
  for (Index k = 0; k < out_count; k += kBlock) {
    const Index start = std::min(k, out_count - kBlock);
    correlate_block<kVectors>(d, taps, tap_count, x + start, stride, out + start);
  }
  return true;
}

void correlate(const float* taps, Index tap_count, const float* x, Index stride, float* out,
               Index out_count) {
  if (try_correlate<4>(Floats(), taps, tap_count, x, stride, out, out_count)) return;
  if (try_correlate<1>(Floats(), taps, tap_count, x, stride, out, out_count)) return;
  try_correlate<1>(hn::CappedTag<float, 1>(), taps, tap_count, x, stride, out, out_count);
}

void squared_magnitude(const std::complex<float>* values, Index size, float* out) {
  const Floats d;
  const auto* parts = reinterpret_cast<const float*>(values);
  Index n = 0;
  for (; n + kLanes <= size; n += kLanes) {
    auto real = hn::Zero(d);
    auto imaginary = hn::Zero(d);
    hn::LoadInterleaved2(d, parts + 2 * n, real, imaginary);
    hn::StoreU(hn::MulAdd(real, real, hn::Mul(imaginary, imaginary)), d, out + n);
  }
  for (; n < size; ++n) out[n] = square(parts[2 * n]) + square(parts[2 * n + 1]);
}

template <class D>
HWY_INLINE bool try_unpack_power(D d, const float* packed, const float* twiddles, Index half,
                                 float* out) {
  constexpr Index kStep = hn::MaxLanes(D());
  if (half < kStep) return false;
  for (Index k = 0; k < half; k += kStep) {
    hn::Vec<D> real, imaginary, mirror_real, mirror_imaginary, cosine, sine;
    hn::LoadInterleaved2(d, packed + 2 * k, real, imaginary);
    hn::LoadInterleaved2(d, packed + 2 * (half - k - kStep + 1), mirror_real, mirror_imaginary);
    hn::LoadInterleaved2(d, twiddles + 2 * k, cosine, sine);
    mirror_real = hn::Reverse(d, mirror_real);
    mirror_imaginary = hn::Reverse(d, mirror_imaginary);
    // Twice the odd samples' spectrum times the twiddle factor, plus twice the even samples'.
    const auto odd_real = imaginary + mirror_imaginary;
    const auto odd_imaginary = mirror_real - real;
    const auto x = (real + mirror_real) + (cosine * odd_real - sine * odd_imaginary);
    const auto y = (imaginary - mirror_imaginary) + (cosine * odd_imaginary + sine * odd_real);
    hn::StoreU((x * x + y * y) * hn::Set(d, 0.25F), d, out + k);
  }
  return true;
}

void unpack_power(const std::complex<float>* packed, const std::complex<float>* twiddles,
                  Index half, float* out) {
  const auto* parts = reinterpret_cast<const float*>(packed);
  const auto* twiddle_parts = reinterpret_cast<const float*>(twiddles);
  if (!try_unpack_power(Floats(), parts, twiddle_parts, half, out))
    try_unpack_power(hn::CappedTag<float, 1>(), parts, twiddle_parts, half, out);
  out[half] = square(parts[0] - parts[1]);
}

template <class D>
HWY_INLINE bool try_log_above(D d, float* values, Index size, float floor) {
  constexpr Index kStep = hn::MaxLanes(D());
  if (size < kStep) return false;
  // The last vector overlaps the one before, so it is read first.
  const auto last = hn::Log(d, hn::LoadU(d, values + size - kStep) + hn::Set(d, floor));
  for (Index n = 0; n + kStep < size; n += kStep)
    hn::StoreU(hn::Log(d, hn::LoadU(d, values + n) + hn::Set(d, floor)), d, values + n);
  hn::StoreU(last, d, values + size - kStep);
  return true;
}

void log_above(float* values, Index size, float floor) {
  if (try_log_above(Floats(), values, size, floor)) return;
  if (try_log_above(hn::CappedTag<float, 4>(), values, size, floor)) return;
  try_log_above(hn::CappedTag<float, 1>(), values, size, floor);
}

void centre_and_scale(float* values, Index size, float scale) {
  const float mean = sum(values, size) / static_cast<float>(size);
  for (Index n = 0; n < size; ++n) values[n] = scale * (values[n] - mean);
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glottis::simd {

HWY_EXPORT(get_target_name);
HWY_EXPORT(dot);
HWY_EXPORT(sum);
HWY_EXPORT(peak);
HWY_EXPORT(centre_and_scale);
HWY_EXPORT(all_within);
HWY_EXPORT(multiply);
HWY_EXPORT(unpack_power);
HWY_EXPORT(emphasise_and_scale);
HWY_EXPORT(correlate);
HWY_EXPORT(squared_magnitude);
HWY_EXPORT(log_above);

void avoid_avx512() {
  hwy::DisableTargets(HWY_AVX2 - 1);  // Better targets have lower bits.
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

std::string get_instruction_set() { return HWY_DYNAMIC_DISPATCH(get_target_name)(); }

float dot(const float* a, const float* b, Index size) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b, size);
}

float sum(const float* values, Index size) { return HWY_DYNAMIC_DISPATCH(sum)(values, size); }

void centre_and_scale(float* values, Index size, float scale) {
  HWY_DYNAMIC_DISPATCH(centre_and_scale)(values, size, scale);
}

float peak(const float* values, Index size) { return HWY_DYNAMIC_DISPATCH(peak)(values, size); }

bool all_within(const float* values, Index size, float limit) {
  return HWY_DYNAMIC_DISPATCH(all_within)(values, size, limit);
}

void unpack_power(const std::complex<float>* packed, const std::complex<float>* twiddles,
                  Index half, float* out) {
  HWY_DYNAMIC_DISPATCH(unpack_power)(packed, twiddles, half, out);
}

void multiply(const float* a, const float* b, float* out, Index size) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, out, size);
}

float emphasise_and_scale(const float* x, float emphasis, float* out, Index size) {
  return HWY_DYNAMIC_DISPATCH(emphasise_and_scale)(x, emphasis, out, size);
}

void correlate(const float* taps, Index tap_count, const float* x, Index stride, float* out,
               Index out_count) {
  HWY_DYNAMIC_DISPATCH(correlate)(taps, tap_count, x, stride, out, out_count);
}

void squared_magnitude(const std::complex<float>* values, Index size, float* out) {
  HWY_DYNAMIC_DISPATCH(squared_magnitude)(values, size, out);
}

void log_above(float* values, Index size, float floor) {
  HWY_DYNAMIC_DISPATCH(log_above)(values, size, floor);
}

}  // namespace glottis::simd
#endif
// NOLINTEND(misc-definitions-in-headers)
