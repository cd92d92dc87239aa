#pragma once

#include <span>

#include <algorithm>
#include <array>
#include "glottis/core/windows.hpp"
#include "glottis/lp/predictor.hpp"
#include "lp/lp_kernels.hpp"

namespace glottis {

/// An all-pole fit to the closed phases of a 30 ms frame that needs no closure instants.
///
/// Like QCP, it weights the samples where the tract resonates freely. It selects them as those that
/// follow high energy (Ma, Kamp and Willems 1993) and have a small plain LP residual, so it is
/// independent of polarity and reduces to plain LP in whisper.
class ClosedPhaseLp {
 public:
  static constexpr Index kOrder = simd::kClosedPhaseOrder;
  static constexpr Index kSize = simd::kClosedPhaseFrameSize;
  /// How far past the frame's centre it reads.
  static constexpr Index kLookaheadSamples = kSize / 2 + 2;

  /// Fits the frame around each of the `centres`, which point into signals at 8 kHz. Several frames
  /// share each vector.
  void operator()(std::span<const float* const> centres, Predictor* fits) const {
    std::array<simd::ClosedPhaseCoefficients, simd::kMaxLaneCount> coefficients;
    for (Index first = 0; first < std::ssize(centres); first += simd::kMaxLaneCount) {
      const Index count = std::min(simd::kMaxLaneCount, std::ssize(centres) - first);
      simd::fit_closed_phases(centres.subspan(first, count), window_.data(), coefficients.data());
      for (Index k = 0; k < count; ++k) {
        fits[first + k].resize(kOrder + 1);
        std::ranges::copy(coefficients[k], fits[first + k].data());
      }
    }
  }

 private:
  Eigen::ArrayXf window_ = hann(kSize);
};

}  // namespace glottis
