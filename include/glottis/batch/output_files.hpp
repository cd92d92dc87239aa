#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "glottis/platform/output_file.hpp"

namespace glottis {

/// The file that a job writes for each input, by the input's path.
struct OutputFiles {
  std::map<std::string, std::filesystem::path> paths;
  OverwritePolicy overwrite = OverwritePolicy::kKeep;

  /// Creates the output's directory, and returns its path. Empty if there are no `paths`.
  [[nodiscard]] std::filesystem::path prepare_path(const std::string& input) const {
    if (paths.empty()) return {};
    const std::filesystem::path directory = paths.at(input).parent_path();
    std::error_code failure;
    if (!directory.empty()) std::filesystem::create_directories(directory, failure);
    if (failure) throw OutputError("{}: {}", directory.string(), failure.message());
    return paths.at(input);
  }
};

}  // namespace glottis
