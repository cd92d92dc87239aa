// Linear prediction of one frame in each lane.
#if defined(GLOTTIS_LP_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GLOTTIS_LP_LANES_INL
#undef GLOTTIS_LP_LANES_INL
#else
#define GLOTTIS_LP_LANES_INL
#endif

#include "glottis/lp/normal_equations.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {

/// `autocorrelation_lp` in single precision, which needs a `noise_floor` of 1e-5 or more. The
/// windowed frames, whose `size` is a multiple of 80, must be followed by `kOrder` zeros.
template <Index kOrder>
HWY_INLINE void fit_autocorrelation_lp(const Lanes* frames, Index size, float noise_floor,
                                       Lanes* a) {
  constexpr Index kSegmentSize = 80;  // Longer sums' rounding error would reach the floor.
  Lanes r[kOrder + 1]{};
  for (const Lanes* x = frames; x < frames + size; x += kSegmentSize) {
    Lanes partial_sums[kOrder + 1];
    correlate_lanes<kOrder + 1>([x](Index n) HWY_ATTR { return x[n]; }, kSegmentSize, x,
                                partial_sums);
    for (Index lag = 0; lag <= kOrder; ++lag) r[lag] += partial_sums[lag];
  }
  r[0] += noise_floor * r[0];
  Lanes error;
  solve_toeplitz(r, kOrder, a, error);
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
