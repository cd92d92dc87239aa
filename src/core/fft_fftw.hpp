#pragma once

#include <fftw3.h>

#include <array>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include <cstdint>
#include "glottis/core/aligned.hpp"
#include "glottis/core/fft.hpp"
#include "glottis/core/simd.hpp"

namespace glottis {

struct Fft::Backend {
  explicit Backend(Index count) : size(count) {}

  enum Kind : std::uint8_t { kForward, kInverse, kPacked };

  struct Plan {
    fftwf_plan fftw = nullptr;
    std::vector<std::complex<float>> twiddles;  // For `simd::unpack_power`.
  };

  // FFTW's planner serves one thread at a time, but any thread may run a plan on buffers of its
  // own. So each plan is made on first use, and kept. FFTW_ESTIMATE picks the same one on every
  // run, and does not modify the buffers.
  const Plan& get_plan(Kind kind) {
    if (cached_plans[kind] != nullptr) return *cached_plans[kind];
    static std::mutex planner_mutex;
    static auto* const plans = new std::map<std::pair<Index, Kind>, Plan>;
    const std::scoped_lock lock(planner_mutex);
    Plan& shared_plan = (*plans)[{size, kind}];
    if (shared_plan.fftw == nullptr) shared_plan = make_plan(kind);
    return *(cached_plans[kind] = &shared_plan);
  }

  [[nodiscard]] Plan make_plan(Kind kind) {
    const auto count = static_cast<int>(size);
    if (kind == kForward)
      return {.fftw = fftwf_plan_dft_r2c_1d(count, samples.data(), get_bins(), FFTW_ESTIMATE)};
    if (kind == kInverse)
      return {.fftw = fftwf_plan_dft_c2r_1d(count, get_bins(), samples.data(), FFTW_ESTIMATE)};
    Plan packed{.fftw = fftwf_plan_dft_1d(count / 2, get_sample_pairs(), get_bins(), FFTW_FORWARD,
                                          FFTW_ESTIMATE)};
    for (int k = 0; k < count / 2; ++k)
      packed.twiddles.emplace_back(std::polar(1.0, -2 * kPi * k / count));
    return packed;
  }

  [[nodiscard]] fftwf_complex* get_sample_pairs() {
    return reinterpret_cast<fftwf_complex*>(samples.data());
  }

  [[nodiscard]] fftwf_complex* get_bins() {
    return reinterpret_cast<fftwf_complex*>(spectrum.data());
  }

  void transform() { fftwf_execute_dft_r2c(get_plan(kForward).fftw, samples.data(), get_bins()); }
  void transform_inverse() {
    fftwf_execute_dft_c2r(get_plan(kInverse).fftw, get_bins(), samples.data());
  }

  // FFTW's complex transforms use wider vectors than its real ones, and take half the time.
  void find_power(float* out) {
    const Plan& packed = get_plan(kPacked);
    fftwf_execute_dft(packed.fftw, get_sample_pairs(), get_bins());
    spectrum.back() = spectrum.front();
    simd::unpack_power(spectrum.data(), packed.twiddles.data(), size / 2, out);
  }

  Index size;
  // A plan runs on any buffers that are aligned like its own.
  AlignedVector<float> samples = AlignedVector<float>(size);
  AlignedVector<std::complex<float>> spectrum = AlignedVector<std::complex<float>>(size / 2 + 1);
  std::array<const Plan*, 3> cached_plans{};
};

}  // namespace glottis
