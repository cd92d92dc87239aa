#pragma once

#include <Eigen/Core>
#include <unsupported/Eigen/FFT>
#include <vector>

#include "glottis/core/fft.hpp"
#include "glottis/core/simd.hpp"

namespace glottis {

/// Eigen's KISS FFT: slower than FFTW, but under the BSD licence.
struct Fft::Backend {
  explicit Backend(Index count) : size(count) {
    kiss.SetFlag(Eigen::FFT<float>::HalfSpectrum);
    kiss.SetFlag(Eigen::FFT<float>::Unscaled);
    transform();  // It plans on first use, which a live tracker must not wait for.
  }

  void transform() { kiss.fwd(spectrum.data(), samples.data(), size); }
  void find_power(float* out) {
    transform();
    simd::squared_magnitude(spectrum.data(), size / 2 + 1, out);
  }
  void transform_inverse() { kiss.inv(samples.data(), spectrum.data(), size); }

  Index size;
  std::vector<float> samples = std::vector<float>(size);
  std::vector<std::complex<float>> spectrum = std::vector<std::complex<float>>(size / 2 + 1);
  Eigen::FFT<float> kiss;
};

}  // namespace glottis
