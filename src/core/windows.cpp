#include "glottis/core/windows.hpp"

namespace glottis {

Eigen::ArrayXf cosine_window(Index size, double a0, double a1, double a2) {
  Eigen::ArrayXf window(size);
  for (Index n = 0; n < size; ++n) {
    const double cosine =
        std::cos(2 * kPi * (static_cast<double>(n) + 0.5) / static_cast<double>(size));
    window[n] = static_cast<float>(a0 - a1 * cosine + a2 * (2 * square(cosine) - 1));
  }
  return window;
}

}  // namespace glottis
