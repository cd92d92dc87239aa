#pragma once

#include "glottis/core/numbers.hpp"

/// The two solvers behind all linear prediction. Each writes the coefficients 1, a1 … ap to `a`.
///
/// `Value` is a double, or a vector that holds one frame's in each lane. So they do not branch, and
/// are inlined into their caller to be compiled for its instruction set.
namespace glottis {

/// Levinson's recursion on the autocorrelation r0 … rp. `error` is the prediction error's power.
template <class Value>
[[gnu::always_inline]] inline void solve_toeplitz(const Value* r, Index order, Value* a,
                                                  Value& error) {
  a[0] = Value{} + 1;
  error = r[0];
  for (Index m = 1; m <= order; ++m) {
    Value sum = r[m];
    for (Index k = 1; k < m; ++k) sum += a[k] * r[m - k];
    Value reflection = -sum / error;
    // In silence, or once the error is down to rounding level, a step adds nothing.
    reflection = reflection * reflection < 1 ? reflection : Value{};
    for (Index low = 1, high = m - 1; low <= high; ++low, --high) {
      const Value old_low = a[low];
      const Value old_high = a[high];
      a[low] = old_low + reflection * old_high;
      a[high] = old_high + reflection * old_low;
    }
    a[m] = reflection;
    error *= 1 - reflection * reflection;
  }
}

/// Least squares, from products[i·(order + 1) + j] = Σ x[n−i]·x[n−j] for j ≤ i, which it
/// overwrites. `noise_floor` is white noise added to the fit, as a fraction of its power.
///
/// It eliminates the lags from the last to the first, which is an LDLᵀ factorisation that carries
/// the right-hand side along. At these sizes that is several times as fast as a general solver.
template <class Value, class Number>
[[gnu::always_inline]] inline void solve_covariance(Value* products, Index order,
                                                    Number noise_floor, Value* a) {
  const Index size = order + 1;
  Value noise{};
  for (Index k = 0; k < size; ++k) noise += products[k * size + k];
  noise *= noise_floor / static_cast<Number>(size);
  for (Index lag = order; lag > 0; --lag) {
    Value* row = products + lag * size;
    const Value pivot = row[lag] + noise;
    row[lag] = pivot > 0 ? 1 / pivot : Value{};
    for (Index other = lag - 1; other > 0; --other) {
      const Value factor = row[other] * row[lag];
      for (Index k = 0; k <= other; ++k) products[other * size + k] -= factor * row[k];
    }
  }
  a[0] = Value{} + 1;
  for (Index lag = 1; lag < size; ++lag) {
    const Value* row = products + lag * size;
    Value sum{};
    for (Index k = 0; k < lag; ++k) sum -= row[k] * a[k];
    a[lag] = sum * row[lag];
  }
}

}  // namespace glottis
