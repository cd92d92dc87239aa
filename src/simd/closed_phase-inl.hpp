// The kernel of `ClosedPhaseLp`.

#include "lp/lp_kernels.hpp"

#include "simd/lp_lanes-inl.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): only kernels.cpp includes this file.
HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {
namespace {

constexpr float kNoiseFloor = 1e-5F;  // Sums of floats need this much.

// The square of plain LP's residual, smoothed over five samples. `errors` has `kClosedPhaseOrder`
// extra elements.
HWY_INLINE void compute_squared_errors(const Lanes* frames, const float* window, Lanes* errors) {
  for (Index n = 0; n < kClosedPhaseFrameSize; ++n) errors[n] = frames[n] * window[n];
  std::fill_n(errors + kClosedPhaseFrameSize, kClosedPhaseOrder, Lanes{});
  Lanes a[kClosedPhaseOrder + 1];
  fit_autocorrelation_lp<kClosedPhaseOrder>(errors, kClosedPhaseFrameSize, kNoiseFloor, a);
  for (Index n = 0; n < kClosedPhaseFrameSize + 4; n += 4) {
    correlate_lanes<4, kClosedPhaseOrder + 1>(
        [&a](Index k) HWY_ATTR { return a[kClosedPhaseOrder - k]; }, kClosedPhaseOrder + 1,
        frames + n - 2 - kClosedPhaseOrder, errors + n);
    for (Index k = n; k < n + 4; ++k) errors[k] *= errors[k];
  }
  for (Lanes* e = errors; e < errors + kClosedPhaseFrameSize; ++e)
    e[0] = e[2] + 0.75F * (e[1] + e[3]) + 0.25F * (e[0] + e[4]);
}

// Each sample's weight is the energy of the preceding millisecond divided by its squared error.
HWY_INLINE void convert_errors_to_weights(const Lanes* frames, const float* window, Lanes* values) {
  Lanes total_error{};
  for (Index n = 0; n < kClosedPhaseFrameSize; ++n) total_error += values[n] * window[n];
  const Lanes inverse_mean_error = 1 / (total_error / (kClosedPhaseFrameSize / 2.0F) + 1e-20F);
  for (Index n = 0; n < kClosedPhaseFrameSize; ++n) {
    Lanes energy{};
    for (Index k = 1; k <= 8; ++k) energy += frames[n - k] * frames[n - k];
    const Lanes error = values[n] * inverse_mean_error + 0.1F;
    values[n] = energy * window[n] / (error * error);
  }
}

// Rows 0 to `kLag` of what `solve_covariance` takes.
template <Index kLag>
HWY_INLINE void sum_products(const Lanes* frames, const Lanes* weights, Lanes* products) {
  if constexpr (kLag > 0) sum_products<kLag - 1>(frames, weights, products);
  const Lanes* x = frames - kLag;
  Lanes row[kLag + 1];
  correlate_lanes<kLag + 1>([=](Index n) HWY_ATTR { return weights[n] * x[n]; },
                            kClosedPhaseFrameSize, x, row);
  for (Index k = 0; k <= kLag; ++k) products[kLag * (kClosedPhaseOrder + 1) + k] = row[kLag - k];
}

}  // namespace

void fit_closed_phases(std::span<const float* const> centres, const float* window,
                       ClosedPhaseCoefficients* fits) {
  constexpr Index kLead = kClosedPhaseOrder + 2;
  for (Index first = 0; first < std::ssize(centres); first += kLanes) {
    Lanes samples[kLead + kClosedPhaseFrameSize + 2];
    extract_frames(centres.subspan(first), -kClosedPhaseFrameSize / 2 - kLead, 0.9F,
                   std::ssize(samples), samples);
    Lanes weights[kClosedPhaseFrameSize + kClosedPhaseOrder];
    compute_squared_errors(samples + kLead, window, weights);
    convert_errors_to_weights(samples + kLead, window, weights);
    Lanes products[(kClosedPhaseOrder + 1) * (kClosedPhaseOrder + 1)];
    sum_products<kClosedPhaseOrder>(samples + kLead, weights, products);
    Lanes a[kClosedPhaseOrder + 1];
    solve_covariance(products, kClosedPhaseOrder, kNoiseFloor, a);
    for (Index lane = 0; lane < std::min(kLanes, std::ssize(centres) - first); ++lane) {
      for (Index k = 0; k <= kClosedPhaseOrder; ++k) fits[first + lane][k] = a[k][lane];
    }
  }
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glottis::simd {

HWY_EXPORT(fit_closed_phases);

void fit_closed_phases(std::span<const float* const> centres, const float* window,
                       ClosedPhaseCoefficients* fits) {
  HWY_DYNAMIC_DISPATCH(fit_closed_phases)(centres, window, fits);
}

}  // namespace glottis::simd
#endif
// NOLINTEND(misc-definitions-in-headers)
