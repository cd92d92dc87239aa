#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace glottis {

/// A file that one process at a time appends to and reads anywhere. Failures throw `OutputError`.
class LockedFile {
 public:
  /// Opens or creates `path`; if it is empty, an unnamed temporary file.
  explicit LockedFile(const std::filesystem::path& path);

  [[nodiscard]] std::int64_t size() const { return size_; }
  /// Returns fewer than `count` bytes only at the end of the file.
  [[nodiscard]] std::string read(std::int64_t offset, std::int64_t count) const;
  void append(std::string_view bytes);
  void truncate(std::int64_t size);
  /// Waits until the bytes so far would survive a power cut.
  void synchronise() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void check_call(bool succeeded) const;

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  int descriptor_ = -1;
  std::int64_t size_ = 0;
};

}  // namespace glottis
