#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace glottis {

/// RFC 4648.
inline std::string encode_base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - first, 3);
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < count; ++k)
      group |= std::uint32_t{static_cast<unsigned char>(bytes[first + k])} << (16 - 8 * k);
    for (std::size_t k = 0; k <= count; ++k)
      text[first / 3 * 4 + k] = kDigits[group >> (18 - 6 * k) & 63U];
  }
  return text;
}

}  // namespace glottis
