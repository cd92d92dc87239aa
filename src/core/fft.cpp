#include "glottis/core/fft.hpp"

#include <bit>

#include "glottis/core/error.hpp"

#ifdef GLOTTIS_PERMISSIVE
#include "fft_kiss.hpp"
#else
#include "fft_fftw.hpp"
#endif

namespace glottis {

Fft::Fft(Index size) {
  require(size >= 2 && size <= 1 << 30 && std::has_single_bit(static_cast<std::size_t>(size)),
          "the FFT size must be a power of two, from 2 to 2^30, got {}", size);
  backend_ = std::make_unique<Backend>(size);
}

Fft::Fft(Fft&&) noexcept = default;
Fft& Fft::operator=(Fft&&) noexcept = default;
Fft::~Fft() = default;

std::span<float> Fft::samples() { return backend_->samples; }
std::span<std::complex<float>> Fft::spectrum() { return backend_->spectrum; }

void Fft::forward() { backend_->transform(); }
void Fft::find_power(float* out) { backend_->find_power(out); }
void Fft::inverse() { backend_->transform_inverse(); }

}  // namespace glottis
