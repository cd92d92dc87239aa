#pragma once

#include <Eigen/Core>
#include <array>
#include <span>

#include "glottis/core/error.hpp"
#include "glottis/core/frames.hpp"
#include "glottis/core/windows.hpp"
#include "lp/lp_kernels.hpp"

namespace glottis {

/// The poles of plain LP on a 30 ms frame nearest to four initial frequencies. It runs Newton's
/// method from each, which is far cheaper than finding every root.
class NearestPoles {
 public:
  using Pole = simd::RefinedPole;
  using Poles = simd::RefinedPoles;

  static constexpr float kNoiseFloor = simd::kPoleNoiseFloor;

  /// `sample_rate` is `kRate16k` or `kRate8k`.
  explicit NearestPoles(int sample_rate)
      : sample_rate_(sample_rate), window_(hann(simd::get_pole_frame_size(sample_rate))) {
    require(sample_rate == kRate16k || sample_rate == kRate8k,
            "sample_rate must be 8000 or 16000 Hz, got {}", sample_rate);
  }

  /// Replaces the initial frequencies in `poles` by the poles for the frame around each of the
  /// `centres`. Several frames share each vector.
  void operator()(std::span<const float* const> centres, Poles* poles) const {
    simd::find_poles(sample_rate_, centres, window_.data(), poles);
  }

 private:
  int sample_rate_;
  Eigen::ArrayXf window_;
};

}  // namespace glottis
