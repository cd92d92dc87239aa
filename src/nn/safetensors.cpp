#include "safetensors.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "glottis/core/error.hpp"
#include "glottis/core/simd.hpp"

namespace glottis {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors are little-endian");

constexpr std::uint64_t kMaxHeaderBytes = 1U << 20U;
constexpr int kMaxJsonDepth = 16;
constexpr float kMaxValueMagnitude = 1e9F;

float decode_half(std::uint32_t bits) {
  // Shifted into a float's bit positions, the exponent is 112 too small. The maximum exponent
  // encodes infinity or NaN.
  const std::uint32_t magnitude = (bits & 0x7FFFU) << 13U;
  const std::uint32_t not_finite = (bits & 0x7C00U) == 0x7C00U ? 0x7F800000U : 0;
  const auto scaled = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
  return std::bit_cast<float>(scaled | not_finite | (bits & 0x8000U) << 16U);
}

template <class Stored, class Convert>
std::vector<float> decode_values(std::span<const char> bytes, double count, Convert convert) {
  require(count * sizeof(Stored) == static_cast<double>(bytes.size()),
          "a tensor's shape does not match its size: {} values of {} bytes, in {} bytes", count,
          sizeof(Stored), bytes.size());
  std::vector<float> values(bytes.size() / sizeof(Stored));
  for (std::size_t n = 0; n < values.size(); ++n) {
    Stored stored{};
    std::memcpy(&stored, bytes.data() + n * sizeof stored, sizeof stored);
    values[n] = convert(stored);
  }
  return values;
}

}  // namespace

nlohmann::json parse_integer_json(std::string_view text) {
  return nlohmann::json::parse(text, [](int depth, auto /*event*/, const nlohmann::json& value) {
    require(depth <= kMaxJsonDepth, "the header is nested deeper than {} levels", kMaxJsonDepth);
    // nlohmann::json would silently convert 1.5 or 1e300 to an integer.
    if (value.is_number_float())
      throw Error("the header holds a number that is not whole: {}", value.get<double>());
    return true;
  });
}

Safetensors::Safetensors(std::span<const char> bytes) {
  std::uint64_t length = 0;
  require(bytes.size() > sizeof length && bytes[sizeof length] == '{', "not a safetensors file");
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes = bytes.subspan(sizeof length);
  require(length <= kMaxHeaderBytes,
          "not a safetensors file, or its header is over 1 MiB: the header length is {} bytes",
          length);
  require(length <= bytes.size(),
          "the file is truncated: the header length is {} bytes, and {} remain", length,
          bytes.size());
  const auto header = parse_integer_json({bytes.data(), length});
  bytes = bytes.subspan(length);

  std::vector<std::array<std::uint64_t, 2>> extents;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(metadata_);
      continue;
    }
    const auto [start, end] =
        extents.emplace_back(entry.at("data_offsets").get<std::array<std::uint64_t, 2>>());
    require(
        start <= end && end <= bytes.size(),
        "the file is truncated: the tensor {} has data_offsets [{}, {}], and the data has {} bytes",
        name, start, end, bytes.size());
    tensors_[name] = {.type = entry.at("dtype").get<std::string>(),
                      .shape = entry.at("shape").get<std::vector<Index>>(),
                      .bytes = bytes.subspan(start, end - start)};
  }
  // The format forbids gaps, and overlaps, which would let a small file cause a large allocation.
  std::ranges::sort(extents);
  std::uint64_t covered = 0;
  for (const auto [start, end] : extents) {
    require(start >= covered, "two tensors overlap at data offset {}", start);
    require(start == covered, "data bytes {} to {} belong to no tensor", covered, start);
    covered = end;
  }
  require(covered == bytes.size(), "data bytes {} to {} belong to no tensor", covered,
          bytes.size());
}

const Safetensors::Tensor& Safetensors::get_tensor(const std::string& name) const {
  const auto entry = tensors_.find(name);
  require(entry != tensors_.end(), "the tensor {} is missing", name);
  return entry->second;
}

const std::vector<Index>& Safetensors::get_shape(const std::string& name) const {
  return get_tensor(name).shape;
}

std::vector<float> Safetensors::read_values(const std::string& name) const {
  const Tensor& tensor = get_tensor(name);
  double count = 1;
  for (const Index extent : tensor.shape) count *= static_cast<double>(extent);
  std::vector<float> values;
  if (tensor.type == "F32") {
    values = decode_values<float>(tensor.bytes, count, [](float value) { return value; });
  } else if (tensor.type == "F16") {
    values = decode_values<std::uint16_t>(tensor.bytes, count,
                                          [](auto bits) { return decode_half(bits); });
  } else if (tensor.type == "BF16") {
    values = decode_values<std::uint16_t>(
        tensor.bytes, count, [](std::uint32_t bits) { return std::bit_cast<float>(bits << 16U); });
  } else {
    throw Error("the tensor {} is {}; it must be F32, F16 or BF16", name, tensor.type);
  }
  require(simd::all_within(values.data(), std::ssize(values), kMaxValueMagnitude),
          "the tensor {} holds a value that is not finite, or over {}", name, kMaxValueMagnitude);
  return values;
}

}  // namespace glottis
