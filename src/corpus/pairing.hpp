#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "glottis/io/paths.hpp"

namespace glottis {

struct PairedSound {
  Input input;  ///< It has an `error_message` unless it has exactly one TextGrid.
  std::string grid;
};

struct Pairing {
  std::vector<PairedSound> sounds;
  std::vector<std::string> unpaired_grids;
  /// The common ancestor of the arguments that contain sounds. Absolute.
  std::filesystem::path root_directory;
};

/// Pairs the sounds and TextGrids in some directories and files by their folded stems. A wrong pair
/// gives wrong values with no error, so a pair must be in one directory, in directories that differ
/// only in names such as `audio` and `textgrids`, or in a sound tree and a TextGrid tree that
/// mirror each other.
Pairing pair_files(std::span<const std::string> paths);

}  // namespace glottis
