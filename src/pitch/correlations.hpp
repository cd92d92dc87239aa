#pragma once

#include <span>

#include "glottis/core/numbers.hpp"

namespace glottis {

/// The normalised correlations of `kSpan` samples at `kLags` lags from `kFirstLag`.
struct Correlations {
  static constexpr Index kSpan = 128;
  static constexpr Index kFirstLag = 6;
  static constexpr Index kLags = 176;
  static constexpr Index kSize = kSpan + kFirstLag + kLags;  ///< The samples that it reads.
  static constexpr float kScale = 2;                         ///< The output for a correlation of 1.

  /// Writes a row for each of the `starts`, `stride` apart. Several frames share each vector.
  static void write(std::span<const float* const> starts, float* out, Index stride);
};

}  // namespace glottis
