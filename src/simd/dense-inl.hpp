// The kernels of glottis/nn/dense.hpp.

#include "glottis/nn/dense.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include <hwy/contrib/math/math-inl.h>

#include "simd/lanes-inl.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): only kernels.cpp includes this file.
HWY_BEFORE_NAMESPACE();
namespace glottis::simd::HWY_NAMESPACE {

using Sums = hn::RebindToSigned<Floats>;
// Highway's integer vectors change type at each step, and GCC then keeps two copies of every sum.
using SumLanes [[gnu::vector_size(kLanes * sizeof(std::int32_t))]] = std::int32_t;
// A tile's sums, one line of weights and one input must all fit in the registers.
constexpr Index kTileVectors = kLanes == 16 ? 4 : 2;
constexpr Index kTileRows = 6;

HWY_INLINE Lanes compute_row_norms(const float* rows, Index count, Index width) {
  Lanes squares[kLanes]{};
  const float* starts[kLanes];
  for (Index row = 0; row < kLanes; ++row) starts[row] = reinterpret_cast<float*>(squares + row);
  for (Index row = 0; row < count; ++row) {
    for (Index n = 0; n < width; n += kLanes) {
      const Lanes values = load(rows + row * width + n);
      squares[row] += values * values;
    }
  }
  transpose(starts, 0, squares);
  Lanes sum{};
  for (const Lanes& batch_size : squares) sum += batch_size;
  return square_root(sum);
}

void quantise(const float* rows, Index count, Index width, Index normalised_width,
              std::int16_t* out, float* scales) {
  const Floats d;
  const hn::RebindToUnsigned<Floats> bits;
  const hn::Rebind<std::uint16_t, Floats> d16;
  // Adding this rounds a float, and leaves the integer in its lowest bits.
  const auto rounder = hn::Set(d, 0x1.8p23F);
  for (Index first = 0; first < count; first += kLanes) {
    const Index batch_size = std::min(kLanes, count - first);
    const Lanes norms = compute_row_norms(rows + first * width, batch_size, width);
    const Lanes gains = norms > 0 ? 32767 / norms : 0;
    Lanes steps = norms / 32767;
    if (normalised_width > 0)
      steps /= square_root(norms * norms / static_cast<float>(normalised_width) + 1e-5F);
    for (Index row = first; row < first + batch_size; ++row) {
      scales[row] = steps[row - first];
      const auto gain = hn::Set(d, gains[row - first]);
      for (Index n = row * width; n < (row + 1) * width; n += kLanes) {
        const auto rounded = hn::BitCast(bits, hn::MulAdd(hn::LoadU(d, rows + n), gain, rounder));
        hn::StoreU(hn::TruncateTo(d16, rounded), d16, reinterpret_cast<std::uint16_t*>(out + n));
      }
    }
  }
}

// Each 32-bit lane holds two 16-bit numbers; adds their two products to the lane's sum.
template <bool kAvxVnni>
HWY_INLINE void add_pair_products(SumLanes& sum, hn::Vec<Sums> a, hn::Vec<Sums> b) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (kAvxVnni) {
    asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(a.raw), "x"(b.raw));
    return;
  }
#endif
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // Highway 1.0 does not use VNNI here, and GCC 12 wraps its intrinsic in needless copies.
  asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a.raw), "v"(b.raw));
#elif HWY_TARGET == HWY_SCALAR
  const auto low = [](std::int32_t pair) { return static_cast<std::int16_t>(pair); };
  sum += low(a.raw) * low(b.raw) + (a.raw >> 16) * (b.raw >> 16);
#else
  const hn::Repartition<std::int16_t, Sums> halves;
  auto second = hn::Zero(Sums());
  const auto first = hn::ReorderWidenMulAccumulate(
      Sums(), hn::BitCast(halves, a), hn::BitCast(halves, b), hn::Zero(Sums()), second);
  SumLanes products;
  hn::StoreU(hn::RearrangeToOddPlusEven(first, second), Sums(),
             reinterpret_cast<std::int32_t*>(&products));
  sum += products;
#endif
}

#if HWY_TARGET == HWY_AVX2
// Many processors without AVX-512 have that instruction too, and Highway has no target for them.
bool has_avx_vnni() {
  static const bool is_supported = [] {
    unsigned a = 0;
    unsigned unused = 0;
    return __get_cpuid_count(7, 1, &a, &unused, &unused, &unused) != 0 && (a & 1U << 4U) != 0;
  }();
  return is_supported;
}
#endif

struct Product {
  const std::int16_t* weights;
  const float* weight_scales;
  Index inputs;
  Index outputs;
  const std::int16_t* rows;
  const float* row_scales;
  const float* base;
  Index base_stride;
  float* out;
};

template <bool kAvxVnni, Index kRows, Index kVectors>
HWY_NOINLINE void multiply_tile(const Product& p, Index row, Index column) {
  const Sums di;
  const Index inputs = p.inputs;
  const auto* weights =
      reinterpret_cast<const std::int32_t*>(p.weights + column / kPanel * kPanel * inputs) +
      column % kPanel;
  SumLanes sums[kRows][kVectors]{};
  const std::int16_t* rows = p.rows + row * inputs;
  Index k = 0;
  do {
    hn::Vec<Sums> line[kVectors];
    HWY_UNROLL(8)
    for (Index v = 0; v < kVectors; ++v) {
      const Index panel = v * kLanes / kPanel;
      line[v] = hn::Load(di, weights + (panel * inputs + k) * (kPanel / 2) + v * kLanes % kPanel);
    }
    HWY_UNROLL(8)
    for (Index r = 0; r < kRows; ++r) {
      std::int32_t pair = 0;
      std::memcpy(&pair, rows + r * inputs + k, sizeof pair);
      const auto input = hn::Set(di, pair);
      HWY_UNROLL(8)
      for (Index v = 0; v < kVectors; ++v) add_pair_products<kAvxVnni>(sums[r][v], input, line[v]);
    }
    k += 2;
  } while (k < inputs);

  const float* weight_scales = p.weight_scales + column;
  HWY_UNROLL(8)
  for (Index r = 0; r < kRows; ++r) {
    const float row_scale = p.row_scales[row + r];
    const float* base = p.base + (row + r) * p.base_stride + column;
    float* out = p.out + (row + r) * p.outputs + column;
    HWY_UNROLL(8)
    for (Index v = 0; v < kVectors; ++v) {
      const Lanes scale = row_scale * load(weight_scales + v * kLanes);
      store(__builtin_convertvector(sums[r][v], Lanes) * scale + load(base + v * kLanes),
            out + v * kLanes);
    }
  }
}

template <bool kAvxVnni, Index kVectors>
HWY_INLINE Index multiply_columns(const Product& product, Index count, Index column) {
  for (; column + kVectors * kLanes <= product.outputs; column += kVectors * kLanes) {
    Index row = 0;
    for (; row + kTileRows <= count; row += kTileRows) {
      multiply_tile<kAvxVnni, kTileRows, kVectors>(product, row, column);
    }
    for (; row < count; ++row) multiply_tile<kAvxVnni, 1, kVectors>(product, row, column);
  }
  return column;
}

void multiply_add(const PackedMatrix& weights, const std::int16_t* rows, const float* scales,
                  Index count, const float* base, Index base_stride, float* out) {
  const Product product{.weights = weights.values(),
                        .weight_scales = weights.scales(),
                        .inputs = weights.inputs(),
                        .outputs = weights.outputs(),
                        .rows = rows,
                        .row_scales = scales,
                        .base = base,
                        .base_stride = base_stride,
                        .out = out};
  Index column = 0;
#if HWY_TARGET == HWY_AVX2
  if (has_avx_vnni()) column = multiply_columns<true, kTileVectors>(product, count, column);
#endif
  column = multiply_columns<false, kTileVectors>(product, count, column);
  column = multiply_columns<false, 2>(product, count, column);
  multiply_columns<false, 1>(product, count, column);
}

void activate(Activation activation, const float* skip_input, float* values, Index size) {
  const Floats d;
  for (Index n = 0; n < size; n += kLanes) {
    auto value = hn::LoadU(d, values + n);
    if (activation == Activation::kRelu) value = hn::Max(value, hn::Zero(d));
    if (activation == Activation::kTanh) value = hn::Tanh(d, value);
    if (skip_input != nullptr) value = hn::Add(value, hn::LoadU(d, skip_input + n));
    hn::StoreU(value, d, values + n);
  }
}

}  // namespace glottis::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glottis::simd {

HWY_EXPORT(quantise);
HWY_EXPORT(multiply_add);
HWY_EXPORT(activate);

void quantise(const float* rows, Index count, Index width, Index normalised_width,
              std::int16_t* out, float* scales) {
  HWY_DYNAMIC_DISPATCH(quantise)(rows, count, width, normalised_width, out, scales);
}

void multiply_add(const PackedMatrix& weights, const std::int16_t* rows, const float* scales,
                  Index count, const float* base, Index base_stride, float* out) {
  HWY_DYNAMIC_DISPATCH(multiply_add)(weights, rows, scales, count, base, base_stride, out);
}

void activate(Activation activation, const float* skip_input, float* values, Index size) {
  HWY_DYNAMIC_DISPATCH(activate)(activation, skip_input, values, size);
}

PackedMatrix::PackedMatrix(const float* weights, Index outputs, Index inputs, Index stride)
    : inputs_(padded(inputs)), values_(padded(outputs) * inputs_), scales_(padded(outputs)) {
  std::vector<float> row(inputs_);
  std::vector<std::int16_t> rounded(inputs_);
  for (Index output = 0; output < outputs; ++output) {
    std::copy_n(weights + output * stride, inputs, row.begin());
    quantise(row.data(), 1, inputs_, 0, rounded.data(), &scales_[output]);
    std::int16_t* first = &values_[(output - output % kPanel) * inputs_ + 2 * (output % kPanel)];
    for (Index k = 0; k < inputs_; k += 2) std::memcpy(first + k * kPanel, &rounded[k], 4);
  }
}

}  // namespace glottis::simd
#endif
// NOLINTEND(misc-definitions-in-headers)
