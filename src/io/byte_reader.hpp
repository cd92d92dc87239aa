#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace glottis {

/// An offset or a size in a file.
using ByteCount = std::uint64_t;

/// Buffered random access to a file, for parsers. Bytes past the end read as zeros.
class ByteReader {
 public:
  /// Copies the bytes at an offset, and returns their number.
  using ReadFunction = std::function<std::size_t(ByteCount, std::span<char>)>;

  ByteReader(ByteCount size, ReadFunction read) : size_(size), read_(std::move(read)) {}

  [[nodiscard]] ByteCount get_size() const { return size_; }

  /// The number of bytes from `offset` to the end.
  [[nodiscard]] ByteCount count_from(ByteCount offset) const {
    return size_ - std::min(offset, size_);
  }

  /// The result is valid until the next call.
  std::string_view read_bytes(ByteCount offset, std::size_t count) {
    offset = std::min(offset, size_);
    if (offset < start_ || offset + count > start_ + buffer_.size()) {
      // A header needs one small read, and a sequential scan soon gets large ones.
      const bool is_sequential = offset >= start_ && offset <= start_ + 2 * buffer_.size();
      const std::size_t block_size =
          std::clamp(is_sequential ? 2 * buffer_.size() : 0, kMinBlockSize, kMaxBlockSize);
      start_ = offset;
      buffer_.resize(std::max(count, block_size));
      const std::span<char> block(buffer_);
      const std::size_t available = std::min<ByteCount>(block.size(), count_from(offset));
      std::ranges::fill(block.subspan(available > 0 ? read_(offset, block.first(available)) : 0),
                        '\0');
    }
    return {&buffer_[offset - start_], count};
  }

  std::uint64_t read_integer(ByteCount offset, std::size_t width,
                             std::endian order = std::endian::big) {
    const std::string_view bytes = read_bytes(offset, width);
    std::uint64_t value = 0;
    for (std::size_t n = 0; n < width; ++n) {
      value = value << 8U |
              static_cast<unsigned char>(bytes[order == std::endian::big ? n : width - 1 - n]);
    }
    return value;
  }

  bool matches(ByteCount offset, std::string_view text) {
    return read_bytes(offset, text.size()) == text;
  }

  /// The first offset in [`start`, `end`) at which `text` starts and `accept(offset)` holds.
  std::optional<ByteCount> find(std::string_view text, ByteCount start, ByteCount end,
                                auto accept) {
    end = std::min(end, size_);
    while (start < end) {
      const std::size_t count = std::min<ByteCount>(end - start, kSearchStep);
      const std::size_t index = read_bytes(start, count + text.size() - 1).find(text);
      if (index == std::string_view::npos) {
        start += count;
      } else if (accept(start + index)) {
        return start + index;
      } else {
        start += index + 1;
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kSearchStep = 2048;
  static constexpr std::size_t kMinBlockSize = 4096;
  static constexpr std::size_t kMaxBlockSize = 65536;

  ByteCount size_;
  ReadFunction read_;
  ByteCount start_ = 0;
  std::string buffer_;
};

}  // namespace glottis
