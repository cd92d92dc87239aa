#pragma once

#include <complex>
#include <string>

#include "glottis/core/export.hpp"
#include "glottis/core/numbers.hpp"

/// The signal-processing inner loops. Each is compiled for several instruction sets, and the best
/// one that the processor has is chosen at run time. No pointer needs to be aligned.
namespace glottis::simd {

/// The maximum number of floats in a vector. Some kernels work on this many frames at once.
inline constexpr Index kMaxLaneCount = 16;

/// A frame is silent if its peak is below `kSilentPeak`, or below `kMinPeakToOffsetRatio` times its
/// DC offset.
inline constexpr float kSilentPeak = 1e-30F;
inline constexpr float kMinPeakToOffsetRatio = 1e-5F;

/// The instruction set in use, such as "AVX2".
GLOTTIS_API std::string get_instruction_set();

/// Disables AVX-512 for the whole process. Call it before any other thread analyses.
GLOTTIS_API void avoid_avx512();

GLOTTIS_API float dot(const float* a, const float* b, Index size);

GLOTTIS_API float sum(const float* values, Index size);

/// Subtracts the mean, then multiplies by `scale`.
GLOTTIS_API void centre_and_scale(float* values, Index size, float scale);

/// The largest magnitude, or 0 for no values.
GLOTTIS_API float peak(const float* values, Index size);

/// Whether every magnitude is at most `limit`, which a NaN's is not.
GLOTTIS_API bool all_within(const float* values, Index size, float limit);

GLOTTIS_API void multiply(const float* a, const float* b, float* out, Index size);

/// out[n] = x[n] − `emphasis`·x[n−1], minus its mean and divided by its peak, for 16 or more
/// samples. Returns that peak, or `kSilentPeak` and zeros if only rounding error is left.
GLOTTIS_API float emphasise_and_scale(const float* x, float emphasis, float* out, Index size);

/// out[k] = Σ_i taps[i]·x[k + i·stride]. With stride 1 this is an FIR filter or a correlation; with
/// the length of a row it is a vector times a matrix.
GLOTTIS_API void correlate(const float* taps, Index tap_count, const float* x, Index stride,
                           float* out, Index out_count);

/// A bank of `phases` + 1 filters, each `taps` long (a multiple of 16), that delay by 0 to 1
/// sample. They are windowed sincs, which for downsampling are cut off at the new Nyquist
/// frequency.
struct PolyphaseBank {
  const float* filters;
  Index taps;
  Index phases;
  Index up;
  Index down;
};

/// out[k] is the filtered `x` at (start + k·down)/up samples.
GLOTTIS_API void polyphase(const PolyphaseBank& bank, const float* x, Index start, float* out,
                           Index out_count);

/// out[i·(order+1) + j] = Σ_n weights[n]·x[n−i]·x[n−j], for 0 ≤ n < size and 0 ≤ i, j ≤ order.
GLOTTIS_API void weighted_covariance(const double* x, const double* weights, Index size,
                                     Index order, double* out);

/// Subtracts from `x` its projection on each of `count` orthonormal columns of `size` values, and
/// writes the coefficients to `projections`.
GLOTTIS_API void remove_projections(const double* columns, Index size, Index count, double* x,
                                    double* projections);

/// Goertzel's recurrence s[n] = x[n] + c·s[n−1] − s[n−2] for each of `count` coefficients c. Writes
/// the last two values of each.
GLOTTIS_API void goertzel(const double* x, Index size, const double* coefficients, Index count,
                          double* last, double* second_last);

GLOTTIS_API void squared_magnitude(const std::complex<float>* values, Index size, float* out);

/// The `half` + 1 powers of a real signal, from the transform of its samples taken in pairs as
/// complex numbers. `packed` ends with its first bin again, and twiddles[k] = exp(−πik/half).
GLOTTIS_API void unpack_power(const std::complex<float>* packed,
                              const std::complex<float>* twiddles, Index half, float* out);

/// values[k] = ln(values[k] + floor), for a positive floor.
GLOTTIS_API void log_above(float* values, Index size, float floor);

}  // namespace glottis::simd
