#pragma once

#include <algorithm>

#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/lp/predictor.hpp"

namespace glottis {

/// The LP residual of a whole stream at 16 kHz, at an arbitrary level: order 18, from 25 ms Hann
/// frames every 5 ms. The fit is to the signal minus its frame's mean, high-passed by `emphasis`.
template <class = void>
Eigen::ArrayXf compute_lp_residual(const MultirateBuffer& speech, float emphasis = 0) {
  constexpr Index kOrder = kRate16k / 1000 + 2;
  constexpr Index kWindowSize = kRate16k / 40;
  constexpr Index kHop = kRate16k / 200;
  const Index size = 2 * speech.size();
  const float* x = speech.get_samples_16k(0);
  const float max_peak = std::max(simd::peak(x, size), 1e-30F);
  const Eigen::ArrayXf window = hann(kWindowSize);
  Eigen::ArrayXf frame(kWindowSize);
  Eigen::ArrayXf residual(size);
  for (Index first = 0; first < size; first += kHop) {
    const float* start = x + first + kHop / 2 - kWindowSize / 2;
    extract_frame(start, emphasis, frame);
    frame *= window;
    const Predictor a = autocorrelation_lp(as_span(frame), kOrder, 1e-6);
    const float level = std::exp(extract_frame(start, 0, frame)) / max_peak;
    const Index count = std::min(kHop, size - first);
    inverse_filter(a * level, &frame[(kWindowSize - kHop) / 2],
                   as_span(residual).subspan(first, count));
  }
  return residual;
}

}  // namespace glottis
