#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "glottis/io/paths.hpp"
#include "io/text.hpp"

namespace glottis {

/// One output for each input: `directory`/NAME`extension`. Inputs with the same stem keep the
/// directories that distinguish them, and then their own extension. Throws if an output would
/// replace an input.
std::map<std::string, std::filesystem::path> name_outputs(std::span<const Input> inputs,
                                                          const std::filesystem::path& directory,
                                                          const std::string& extension);

}  // namespace glottis
