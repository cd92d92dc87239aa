#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "glottis/core/error.hpp"

namespace glottis {

/// Returns the file's bytes. Errors give the cause but omit the path.
inline std::string read_file(const std::filesystem::path& path, std::uintmax_t max_mebibytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(error.message());
  require(size <= max_mebibytes << 20U, "the file has {} bytes, which is over {} MiB", size,
          max_mebibytes);
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  require(file.read(bytes.data(), std::ssize(bytes)).good(), "the file cannot be read");
  return bytes;
}

}  // namespace glottis
