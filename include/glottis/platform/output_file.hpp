#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "glottis/core/error.hpp"

namespace glottis {

enum class OverwritePolicy : std::uint8_t {
  kKeep,
  kReplace,
  kKeepOrConfirm,  ///< Like `kKeep`, but it is no error if the existing file has the same bytes.
};

/// Results could not be stored, as on a full disk. It stops a batch, since no input is at fault.
class GLOTTIS_API OutputError : public Error {
 public:
  using Error::Error;
};

/// A file that appears whole and durable, on `commit`, or not at all. A device or a pipe is written
/// directly. Errors name the path and the cause.
class GLOTTIS_API OutputFile {
 public:
  /// With `OverwritePolicy::kKeep`, throws if `path` exists, now or at the commit.
  OutputFile(std::filesystem::path path, OverwritePolicy overwrite);
  static OutputFile standard_output();

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  OutputFile();
  void open_temporary_file();
  [[noreturn]] void throw_error(int code) const;

  std::filesystem::path path_;            // As the user gave it.
  std::filesystem::path target_;          // With links resolved; empty when writing directly.
  std::filesystem::path temporary_path_;  // Empty while the file has no name.
  OverwritePolicy overwrite_ = OverwritePolicy::kKeep;
  int descriptor_ = -1;
};

inline void write_file(const std::filesystem::path& path, std::string_view bytes,
                       OverwritePolicy overwrite) {
  OutputFile file(path, overwrite);
  file.write(bytes);
  file.commit();
}

}  // namespace glottis
