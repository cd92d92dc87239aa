#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace glottis {

/// An open regular file. It has no read position, so any number of threads may read it at once.
/// Errors give the cause but not the path.
class RandomAccessFile {
 public:
  static RandomAccessFile open(const std::filesystem::path& path);
  /// An empty file in the temporary directory. It has no name, so that it cannot outlive the
  /// process.
  static RandomAccessFile create_temporary();

  RandomAccessFile(RandomAccessFile&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  RandomAccessFile& operator=(RandomAccessFile&&) = delete;
  ~RandomAccessFile();

  [[nodiscard]] int get_descriptor() const { return descriptor_; }
  [[nodiscard]] std::uint64_t get_size() const;

  /// Returns the number of bytes read, which is less than `out.size()` only at the end of the file.
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> out) const;

  /// For a temporary file only.
  void append(std::string_view bytes) const;

 private:
  explicit RandomAccessFile(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

struct FileStatus {
  std::int64_t size = 0;
  std::int64_t change_time = 0;  ///< Of the contents or the metadata, in seconds since the epoch.
};

std::optional<FileStatus> get_file_status(const std::filesystem::path& path);

/// Blocks until `out` is full or standard input ends, and returns the number of bytes read.
std::size_t read_standard_input(std::span<char> out);

bool is_standard_input_terminal();

}  // namespace glottis
