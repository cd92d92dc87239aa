// The kernel of `NearestPoles`.

#include <hwy/contrib/math/math-inl.h>
#include "glottis/core/frames.hpp"
#include "lp/lp_kernels.hpp"

#include "simd/lp_lanes-inl.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): only kernels.cpp includes this file.
HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<Floats>;

struct Root {
  Vector x;
  Vector y;
  Vector squared_step;  // The square of the last step, before damping.
};

template <Index kOrder>
HWY_INLINE void take_newton_step(const Lanes* a, float max_step, Root& root) {
  const Floats d;
  const Vector x = root.x;
  const Vector y = root.y;
  Vector value_x = hn::Set(d, 1);
  Vector value_y = hn::Zero(d);
  Vector derivative_x = value_y;
  Vector derivative_y = value_y;
  for (Index k = 1; k <= kOrder; ++k) {
    const Vector next_derivative =
        hn::NegMulAdd(derivative_y, y, hn::MulAdd(derivative_x, x, value_x));
    derivative_y = hn::MulAdd(derivative_y, x, hn::MulAdd(derivative_x, y, value_y));
    derivative_x = next_derivative;
    const Vector coefficient = hn::Load(d, reinterpret_cast<const float*>(a + k));
    const Vector next_value = hn::NegMulAdd(value_y, y, hn::MulAdd(value_x, x, coefficient));
    value_y = hn::MulAdd(value_x, y, value_y * x);
    value_x = next_value;
  }
  const Vector scale = hn::Set(d, 1) / (derivative_x * derivative_x + derivative_y * derivative_y);
  const Vector squared_step = (value_x * value_x + value_y * value_y) * scale;
  // Long steps are chaotic, so rounding would determine the pole. Levenberg's damping keeps each
  // step under `max_step`, and a smooth function of its start.
  const Vector damped_scale =
      scale / hn::MulAdd(squared_step, hn::Set(d, 0.25F / square(max_step)), hn::Set(d, 1));
  root = {.x = x - (value_x * derivative_x + value_y * derivative_y) * damped_scale,
          .y = y - (value_y * derivative_x - value_x * derivative_y) * damped_scale,
          .squared_step = squared_step};
}

template <int kRate>
HWY_INLINE void find_poles_at(std::span<const float* const> centres, const float* window,
                              RefinedPoles* poles) {
  constexpr Index kSize = get_pole_frame_size(kRate);
  constexpr Index kOrder = kRate / 1000 + 2;
  Lanes frames[kSize + kOrder];
  extract_frames(centres, -kSize / 2, 0.97F, kSize, frames);
  for (Index n = 0; n < kSize; ++n) frames[n] *= window[n];
  std::fill_n(frames + kSize, kOrder, Lanes{});
  Lanes a[kOrder + 1];
  fit_autocorrelation_lp<kOrder>(frames, kSize, kPoleNoiseFloor, a);

  const Floats d;
  const Index count = std::min(kLanes, std::ssize(centres));
  constexpr auto kHzPerRadian = static_cast<float>(kRate / (2 * kPi));
  const Vector radius = hn::Set(d, 1 - 50 / kHzPerRadian);
  Root roots[4]{};  // Root's own constructor would be built without NEON, and fail to compile.
  for (Index k = 0; k < 4; ++k) {
    float angles[kLanes]{};
    for (Index lane = 0; lane < count; ++lane)
      angles[lane] = static_cast<float>(poles[lane][k].frequency) / kHzPerRadian;
    roots[k].x = radius * hn::Cos(d, hn::LoadU(d, angles));
    roots[k].y = radius * hn::Sin(d, hn::LoadU(d, angles));
  }
  for (int step = 0; step < 4; ++step) {
    for (Root& root : roots) take_newton_step<kOrder>(a, 100 / kHzPerRadian, root);
  }
  for (Index k = 0; k < 4; ++k) {
    const auto [x, y, squared_step] = roots[k];
    const auto is_converged =
        hn::And(hn::Lt(squared_step, hn::Set(d, 1)), hn::Gt(y, hn::Set(d, 0.01F)));
    const Vector norm = hn::IfThenElse(is_converged, x * x + y * y, hn::Set(d, 1));
    float angles[kLanes];
    float decays[kLanes];
    float steps[kLanes];
    hn::StoreU(hn::Sqrt(squared_step), d, steps);
    const Vector angle = hn::Acos(d, hn::IfThenElseZero(is_converged, x) / hn::Sqrt(norm));
    hn::StoreU(hn::IfThenElseZero(is_converged, angle), d, angles);
    hn::StoreU(hn::Abs(hn::Log(d, norm)), d, decays);
    for (Index lane = 0; lane < count; ++lane) {
      poles[lane][k] = {};
      if (angles[lane] > 0)
        poles[lane][k] = {
            {.frequency = kHzPerRadian * angles[lane], .bandwidth = kHzPerRadian * decays[lane]},
            kHzPerRadian * steps[lane]};
    }
  }
}

}  // namespace

void find_poles(int sample_rate, std::span<const float* const> centres, const float* window,
                RefinedPoles* poles) {
  const auto find = sample_rate == kRate16k ? find_poles_at<kRate16k> : find_poles_at<kRate8k>;
  for (Index first = 0; first < std::ssize(centres); first += kLanes)
    find(centres.subspan(first), window, poles + first);
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glottis::simd {

HWY_EXPORT(find_poles);

void find_poles(int sample_rate, std::span<const float* const> centres, const float* window,
                RefinedPoles* poles) {
  HWY_DYNAMIC_DISPATCH(find_poles)(sample_rate, centres, window, poles);
}

}  // namespace glottis::simd
#endif
// NOLINTEND(misc-definitions-in-headers)
