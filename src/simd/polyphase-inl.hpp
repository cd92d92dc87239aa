// The resampler's kernel.

#include "glottis/core/simd.hpp"

#include "simd/lanes-inl.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): only kernels.cpp includes this file.
HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {
namespace {

// At any ratio: one dot product for each output.
HWY_INLINE void filter_each(const PolyphaseBank& bank, const float* x, Index start, float* out,
                            Index out_count) {
  const Floats d;
  const auto [all_filters, taps, phases, up, down] = bank;
  const Index integer_step = down / up;
  const Index fractional_step = down % up;
  for (Index first = 0; first < out_count; first += kSums) {
    const Index count = std::min(kSums, out_count - first);
    hn::Vec<Floats> sums[kSums];
    HWY_UNROLL(4)
    for (Index group = 0; group < kSums; group += 4) {
      const float* filters[4];
      const float* inputs[4];
      for (Index k = 0; k < 4; ++k) {
        const Index phase = phases == up ? start : (start * phases + up / 2) / up;
        filters[k] = all_filters + taps * phase;
        inputs[k] = x;
        sums[group + k] = hn::Zero(d);
        if (first + group + k + 1 >= out_count) continue;  // Unused sums repeat the last output.
        const bool carry = start + fractional_step >= up;
        x += integer_step + (carry ? 1 : 0);
        start += fractional_step - (carry ? up : 0);
      }
      for (Index n = 0; n < taps; n += kLanes) {
        for (Index k = 0; k < 4; ++k) {
          sums[group + k] = hn::MulAdd(hn::LoadU(d, filters[k] + n), hn::LoadU(d, inputs[k] + n),
                                       sums[group + k]);
        }
      }
    }
    float partial_block[kSums];
    sum_each(d, sums, count == kSums ? out + first : partial_block);
    if (count < kSums) std::copy_n(partial_block, count, out + first);
  }
}

// Keeps every `kDown`th sample, with neighbouring outputs in the lanes. The input is first
// deinterleaved into `kDown` phases, so that each tap is one load. One phase holds the filter's
// centre and otherwise only its zeros.
template <Index kDown, Index kTaps>
HWY_INLINE void decimate(const float* filter, const float* x, float* out, Index out_count) {
  constexpr Index kVectors = 8;
  constexpr Index kBlock = kVectors * kLanes;
  constexpr Index kPhaseTaps = divide_ceil(kTaps, kDown);
  constexpr Index kCentre = kTaps / 2 - 1;
  HWY_ALIGN float phases[kDown][kBlock + divide_ceil(kPhaseTaps, kLanes) * kLanes]{};
  for (Index first = 0; first < out_count; first += kBlock, x += kDown * kBlock) {
    const Index count = std::min(kBlock, out_count - first);
    const Index size = (count - 1) * kDown + kTaps;
    for (Index n = 0; n < size / kDown; ++n) {
      for (Index p = 0; p < kDown; ++p) phases[p][n] = x[n * kDown + p];
    }
    for (Index n = size - size % kDown; n < size; ++n) phases[n % kDown][n / kDown] = x[n];

    Lanes sums[kVectors];
    for (Index v = 0; v < kVectors; ++v)
      sums[v] = filter[kCentre] * load(phases[kCentre % kDown] + kCentre / kDown + v * kLanes);
    for (Index p = 0; p < kDown; ++p) {
      if (p == kCentre % kDown) continue;
      // Taps a vector apart share their loads.
      HWY_UNROLL(16)
      for (Index shift = 0; shift < kLanes; ++shift) {
        HWY_UNROLL(64)
        for (Index i = shift; i < kPhaseTaps; i += kLanes) {
          if (i * kDown + p >= kTaps) continue;
          HWY_UNROLL(8)
          for (Index v = 0; v < kVectors; ++v)
            sums[v] += filter[i * kDown + p] * load(phases[p] + i + v * kLanes);
        }
      }
    }
    float block[kBlock];
    for (Index v = 0; v < kVectors; ++v)
      store(sums[v], (count == kBlock ? out + first : block) + v * kLanes);
    if (count < kBlock) std::copy_n(block, count, out + first);
  }
}

}  // namespace

void polyphase(const PolyphaseBank& bank, const float* x, Index start, float* out,
               Index out_count) {
  // Fast paths for the most common conversions: 48 to 16 kHz, and 16 to 8 kHz.
  if (bank.up == 1 && bank.down == 3 && bank.taps == 112)
    return decimate<3, 112>(bank.filters, x, out, out_count);
  if (bank.up == 1 && bank.down == 2 && bank.taps == 80)
    return decimate<2, 80>(bank.filters, x, out, out_count);
  filter_each(bank, x, start, out, out_count);
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glottis::simd {

HWY_EXPORT(polyphase);

void polyphase(const PolyphaseBank& bank, const float* x, Index start, float* out,
               Index out_count) {
  HWY_DYNAMIC_DISPATCH(polyphase)(bank, x, start, out, out_count);
}

}  // namespace glottis::simd
#endif
// NOLINTEND(misc-definitions-in-headers)
