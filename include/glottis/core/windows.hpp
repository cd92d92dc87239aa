#pragma once

#include "glottis/core/eigen.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/numbers.hpp"

namespace glottis {

/// a0 − a1·cos(2πx) + a2·cos(4πx), sampled at the middles of `size` equal parts of 0 ≤ x ≤ 1, so
/// that the window is symmetric and has no zero sample.
GLOTTIS_API Eigen::ArrayXf cosine_window(Index size, double a0, double a1, double a2);

inline Eigen::ArrayXf hann(Index size) { return cosine_window(size, 0.5, 0.5, 0); }
inline Eigen::ArrayXf hamming(Index size) { return cosine_window(size, 0.54, 0.46, 0); }
inline Eigen::ArrayXf blackman(Index size) { return cosine_window(size, 0.42, 0.5, 0.08); }

}  // namespace glottis
