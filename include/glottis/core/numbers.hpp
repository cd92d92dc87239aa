#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <iterator>
#include <limits>
#include <numbers>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "glottis needs NaN for absent values: add -fno-finite-math-only after -ffast-math or -Ofast"
#endif

namespace glottis {

using Index = std::ptrdiff_t;

inline constexpr double kPi = std::numbers::pi;

/// Represents every value that could not be measured. It is NaN, so test it with `is_present`.
inline constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

inline bool is_present(double value) { return !std::isnan(value); }

template <class T>
constexpr T square(T value) {
  return value * value;
}

inline double from_db(double decibels) { return std::pow(10.0, decibels / 20); }

inline double sigmoid(double logit) { return 1 / (1 + std::exp(-logit)); }

/// Division that rounds up, for a positive divisor and a dividend that is not negative.
constexpr Index divide_ceil(Index dividend, Index divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// `values` at a fractional index, by linear interpolation. `position` is clamped to the valid
/// range.
template <class Values>
auto interpolate_at(const Values& values, double position) {
  const Index last = std::ssize(values) - 1;
  position = std::clamp(position, 0.0, static_cast<double>(last));
  const auto before = static_cast<Index>(position);
  const auto low = values[before];
  const auto high = values[std::min(before + 1, last)];
  return low + static_cast<decltype(std::abs(low))>(position - std::floor(position)) * (high - low);
}

/// Where the parabola through three evenly spaced values peaks, in steps from the middle one.
inline double find_parabola_peak(double before, double middle, double after) {
  const double curvature = before - 2 * middle + after;
  return curvature < 0 ? 0.5 * (before - after) / curvature : 0.0;
}

}  // namespace glottis
