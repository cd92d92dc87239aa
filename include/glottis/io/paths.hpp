#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/platform/standard_input.hpp"

namespace glottis {

/// The extension in lower case, such as ".wav".
GLOTTIS_API std::string get_lower_extension(const std::filesystem::path& path);

GLOTTIS_API bool has_sound_extension(const std::filesystem::path& path);

/// A file to analyse or, with an `error_message`, a directory whose search failed.
struct Input {
  std::string path;
  std::string error_message;
};

using PathPredicate = std::function<bool(const std::filesystem::path&)>;

/// Replaces each directory in `paths` by the files under it that satisfy `is_selected`, in order of
/// name, except hidden files and sounds written as `SoundContent::kGlottalFlow`. Other paths,
/// including `kStandardInputPath`, are returned unchanged.
GLOTTIS_API std::vector<Input> find_files(std::span<const std::string> paths,
                                          const PathPredicate& is_selected);

inline std::vector<Input> find_sounds(std::span<const std::string> paths) {
  return find_files(paths, has_sound_extension);
}

/// One line that changes whenever the file does. Standard input's differs in every process.
GLOTTIS_API std::string compute_file_fingerprint(const std::filesystem::path& path);

}  // namespace glottis
