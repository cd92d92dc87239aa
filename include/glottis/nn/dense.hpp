#pragma once

#include <cstdint>

#include "glottis/core/aligned.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/numbers.hpp"

/// The network's inner loops, in 16-bit integers.
///
/// Each row of inputs and of weights is scaled to a Euclidean norm of 32767 and rounded. By the
/// Cauchy–Schwarz inequality no dot product can then overflow 32 bits, whatever the weights, and
/// the rounding error is about 1e-4 of the product of the two norms.
namespace glottis::simd {

/// Outputs are computed in panels this wide, and rows are padded to a multiple of it.
inline constexpr Index kPanel = 16;

constexpr Index padded(Index width) { return divide_ceil(width, kPanel) * kPanel; }

/// A matrix of weights, laid out for `multiply_add`.
class GLOTTIS_API PackedMatrix {
 public:
  /// Row r of `weights` starts at r·`stride` and holds output r's weights.
  PackedMatrix(const float* weights, Index outputs, Index inputs, Index stride);

  [[nodiscard]] Index inputs() const { return inputs_; }
  [[nodiscard]] Index outputs() const { return std::ssize(scales_); }
  /// Ordered by panel, pair of inputs, output, and input within the pair.
  [[nodiscard]] const std::int16_t* values() const { return values_.data(); }
  [[nodiscard]] const float* scales() const { return scales_.data(); }

 private:
  Index inputs_;
  AlignedVector<std::int16_t> values_;
  AlignedVector<float> scales_;
};

/// Quantises rows of `width` floats (a multiple of `kPanel`). Row r then equals `out` ×
/// `scales[r]`; or, if `normalised_width` is not 0, the row divided by the RMS of its first
/// `normalised_width` values.
GLOTTIS_API void quantise(const float* rows, Index count, Index width, Index normalised_width,
                          std::int16_t* out, float* scales);

/// out[r] = base[r] + weights · (rows[r] × scales[r]) for each of `count` rows. The rows of `base`
/// are `base_stride` apart, so it may be one bias for all, or `out` itself.
GLOTTIS_API void multiply_add(const PackedMatrix& weights, const std::int16_t* rows,
                              const float* scales, Index count, const float* base,
                              Index base_stride, float* out);

enum class Activation : std::uint8_t { kNone, kRelu, kTanh };

/// values = activation(values) + skipped, over a multiple of `kPanel`. `skip_input` may be null.
GLOTTIS_API void activate(Activation activation, const float* skip_input, float* values,
                          Index size);

}  // namespace glottis::simd
