#pragma once

#include <complex>
#include <memory>
#include <span>

#include "glottis/core/export.hpp"
#include "glottis/core/numbers.hpp"

namespace glottis {

/// The Fourier transform of real signals of one size, a power of two. It owns its two buffers; fill
/// one and transform it into the other. One object serves one thread at a time.
class GLOTTIS_API Fft {
 public:
  explicit Fft(Index size);
  Fft(Fft&& other) noexcept;
  Fft& operator=(Fft&& other) noexcept;
  ~Fft();

  /// `size` samples, initially zero.
  [[nodiscard]] std::span<float> samples();
  /// `size`/2 + 1 bins, from 0 Hz to the Nyquist frequency.
  [[nodiscard]] std::span<std::complex<float>> spectrum();

  /// Does not modify `samples`.
  void forward();
  /// Writes the power of each bin. It is faster than `forward`, and invalidates `spectrum`.
  void find_power(float* out);
  /// Gives `size` times the signal, and overwrites `spectrum`.
  void inverse();

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
};

}  // namespace glottis
