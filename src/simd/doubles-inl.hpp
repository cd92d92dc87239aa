// The kernels of glottis/core/simd.hpp that work in double precision.

#include <array>

#include "glottis/core/simd.hpp"

#include "simd/lanes-inl.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): only kernels.cpp includes this file.
HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {

using Doubles = hn::ScalableTag<double>;
constexpr Index kDoubleLanes = hn::MaxLanes(Doubles());

// The 4 × 4 sums from lags `top` and `left` on, which share their loads. Lags past the order repeat
// the last one.
HWY_INLINE void compute_covariance_tile(const double* x, const double* weights, Index size,
                                        Index order, Index top, Index left, double* out) {
  const Doubles d;
  const double* rows[4];
  const double* columns[4];
  for (Index k = 0; k < 4; ++k) {
    rows[k] = x - std::min(top + k, order);
    columns[k] = x - std::min(left + k, order);
  }
  hn::Vec<decltype(d)> sums[kSums];
  for (auto& sum : sums) sum = hn::Zero(d);
  Index n = 0;
  for (; n + kDoubleLanes <= size; n += kDoubleLanes) {
    const auto weight = hn::LoadU(d, weights + n);
    for (Index i = 0; i < 4; ++i) {
      const auto row = hn::Mul(weight, hn::LoadU(d, rows[i] + n));
      for (Index j = 0; j < 4; ++j) {
        sums[4 * i + j] = hn::MulAdd(row, hn::LoadU(d, columns[j] + n), sums[4 * i + j]);
      }
    }
  }
  sum_each(d, sums, out);
  for (; n < size; ++n) {
    for (Index k = 0; k < kSums; ++k) out[k] += weights[n] * rows[k / 4][n] * columns[k % 4][n];
  }
}

void weighted_covariance(const double* x, const double* weights, Index size, Index order,
                         double* out) {
  const Index width = order + 1;
  for (Index top = 0; top < width; top += 4) {
    for (Index left = top; left < width; left += 4) {
      double tile[kSums];
      compute_covariance_tile(x, weights, size, order, top, left, tile);
      for (Index i = top; i < std::min(top + 4, width); ++i) {
        for (Index j = std::max(i, left); j < std::min(left + 4, width); ++j) {
          out[i * width + j] = out[j * width + i] = tile[4 * (i - top) + j - left];
        }
      }
    }
  }
}

// Four columns at a time share the loads and stores of `x`. Columns past the last have a
// coefficient of 0.
void remove_projections(const double* columns, Index size, Index count, double* x,
                        double* projections) {
  const Doubles d;
  const Index vector_end = size / kDoubleLanes * kDoubleLanes;
  for (Index first = 0; first < count; first += 4) {
    const double* group[4];
    hn::Vec<Doubles> sums[4];
    for (Index k = 0; k < 4; ++k) {
      group[k] = columns + std::min(first + k, count - 1) * size;
      sums[k] = hn::Zero(d);
    }
    for (Index n = 0; n < vector_end; n += kDoubleLanes) {
      for (Index k = 0; k < 4; ++k)
        sums[k] = hn::MulAdd(hn::LoadU(d, group[k] + n), hn::LoadU(d, x + n), sums[k]);
    }
    double coefficients[4]{};
    for (Index k = 0; k < 4 && first + k < count; ++k) {
      coefficients[k] = hn::GetLane(hn::SumOfLanes(d, sums[k]));
      for (Index n = vector_end; n < size; ++n) coefficients[k] += group[k][n] * x[n];
      projections[first + k] = coefficients[k];
    }
    for (Index n = 0; n < vector_end; n += kDoubleLanes) {
      auto residual = hn::LoadU(d, x + n);
      for (Index k = 0; k < 4; ++k)
        residual = hn::NegMulAdd(hn::Set(d, coefficients[k]), hn::LoadU(d, group[k] + n), residual);
      hn::StoreU(residual, d, x + n);
    }
    for (Index n = vector_end; n < size; ++n) {
      for (Index k = 0; k < 4; ++k) x[n] -= coefficients[k] * group[k][n];
    }
  }
}

void goertzel(const double* x, Index size, const double* coefficients, Index count, double* last,
              double* second_last) {
  const Doubles d;
  constexpr Index kVectors = kLanes == 16 ? 8 : 5;  // Enough to hide each step's latency.
  for (Index first = 0; first < count; first += kVectors * kDoubleLanes) {
    const Index batch_size = std::min(kVectors * kDoubleLanes, count - first);
    std::array<double, kVectors * kDoubleLanes> lanes{};
    std::copy_n(coefficients + first, batch_size, lanes.begin());
    hn::Vec<Doubles> current[kVectors];
    hn::Vec<Doubles> previous[kVectors];
    for (Index v = 0; v < kVectors; ++v) current[v] = previous[v] = hn::Zero(d);
    for (Index n = 0; n < size; ++n) {
      for (Index v = 0; v < kVectors; ++v) {
        const auto next = hn::MulAdd(hn::LoadU(d, &lanes[v * kDoubleLanes]), current[v],
                                     hn::Set(d, x[n]) - previous[v]);
        previous[v] = current[v];
        current[v] = next;
      }
    }
    for (Index v = 0; v < kVectors; ++v) hn::StoreU(current[v], d, &lanes[v * kDoubleLanes]);
    std::copy_n(lanes.begin(), batch_size, last + first);
    for (Index v = 0; v < kVectors; ++v) hn::StoreU(previous[v], d, &lanes[v * kDoubleLanes]);
    std::copy_n(lanes.begin(), batch_size, second_last + first);
  }
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glottis::simd {

HWY_EXPORT(weighted_covariance);
HWY_EXPORT(remove_projections);
HWY_EXPORT(goertzel);

void weighted_covariance(const double* x, const double* weights, Index size, Index order,
                         double* out) {
  HWY_DYNAMIC_DISPATCH(weighted_covariance)(x, weights, size, order, out);
}

void remove_projections(const double* columns, Index size, Index count, double* x,
                        double* projections) {
  HWY_DYNAMIC_DISPATCH(remove_projections)(columns, size, count, x, projections);
}

void goertzel(const double* x, Index size, const double* coefficients, Index count, double* last,
              double* second_last) {
  HWY_DYNAMIC_DISPATCH(goertzel)(x, size, coefficients, count, last, second_last);
}

}  // namespace glottis::simd
#endif
// NOLINTEND(misc-definitions-in-headers)
