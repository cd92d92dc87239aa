// The kernel of `Correlations`.

#include "pitch/correlations.hpp"

#include "simd/lanes-inl.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): only kernels.cpp includes this file.
HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {
namespace {

constexpr Index kSpan = Correlations::kSpan;
constexpr Index kFirstLag = Correlations::kFirstLag;
constexpr Index kLags = Correlations::kLags;

HWY_INLINE Lanes compute_energy(const Lanes* x) {
  Lanes sum{};
  for (Index n = 0; n < kSpan; ++n) sum += x[n] * x[n];
  return sum;
}

HWY_INLINE void normalise_products(const Lanes* x, Lanes* products) {
  const Lanes* lagged = x + kFirstLag;
  const Lanes reference_energy = compute_energy(x);
  Lanes energies[kLags];
  Lanes energy = compute_energy(lagged);
  Lanes max_energy = reference_energy;
  for (Index k = 0; k < kLags; ++k) {
    energies[k] = energy;
    max_energy = energy > max_energy ? energy : max_energy;
    energy += lagged[k + kSpan] * lagged[k + kSpan] - lagged[k] * lagged[k];
  }
  // The floor masks the running sum's rounding error where the sound stops.
  const Lanes floor = 1e-4F * max_energy + 1e-12F;
  for (Index k = 0; k < kLags; ++k)
    products[k] *=
        Correlations::kScale / square_root((energies[k] + floor) * (reference_energy + floor));
}

}  // namespace

void correlate_frames(std::span<const float* const> starts, float* out, Index stride) {
  constexpr Index kLagsPerPass = kLanes == 16 ? 16 : 8;  // As many sums as the registers hold.
  for (Index first = 0; first < std::ssize(starts); first += kLanes) {
    Lanes x[Correlations::kSize];
    extract_frames(starts.subspan(first), 0, 0, std::ssize(x), x);
    Lanes products[kLags];
    for (Index lag = 0; lag < kLags; lag += kLagsPerPass) {
      correlate_lanes<kLagsPerPass>([&x](Index n) HWY_ATTR { return x[n]; }, kSpan,
                                    x + kFirstLag + lag, products + lag);
    }
    normalise_products(x, products);
    store_frames(products, kLags, std::min(kLanes, std::ssize(starts) - first),
                 out + first * stride, stride);
  }
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glottis {
namespace simd {
HWY_EXPORT(correlate_frames);
}

void Correlations::write(std::span<const float* const> starts, float* out, Index stride) {
  using namespace simd;
  HWY_DYNAMIC_DISPATCH(correlate_frames)(starts, out, stride);
}

}  // namespace glottis
#endif
// NOLINTEND(misc-definitions-in-headers)
