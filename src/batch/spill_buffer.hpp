#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "platform/locked_file.hpp"

namespace glottis {

/// Holds one file's rows until it has succeeded: in memory if they are few, or else in a temporary
/// file.
class SpillBuffer {
 public:
  void append(std::string bytes) {
    buffer_ = buffer_.empty() ? std::move(bytes) : std::move(buffer_) + bytes;
    if (buffer_.size() < kMaxBufferSize) return;
    if (!file_) file_.emplace("");
    file_->append(buffer_);
    buffer_.clear();
  }

  void drain(const std::function<void(std::string_view)>& sink) const {
    constexpr std::int64_t kBlockSize = 1 << 18;
    for (std::int64_t offset = 0; file_ && offset < file_->size(); offset += kBlockSize)
      sink(file_->read(offset, kBlockSize));
    sink(buffer_);
  }

 private:
  static constexpr std::size_t kMaxBufferSize = 1 << 21;

  std::string buffer_;
  std::optional<LockedFile> file_;
};

}  // namespace glottis
