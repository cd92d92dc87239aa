#include "io/output_names.hpp"

#include <set>

#include "glottis/core/error.hpp"
#include "io/file_matcher.hpp"
#include "io/text.hpp"

namespace glottis {

std::map<std::string, std::filesystem::path> name_outputs(std::span<const Input> inputs,
                                                          const std::filesystem::path& directory,
                                                          const std::string& extension) {
  namespace fs = std::filesystem;
  const auto get_named_path = [](const Input& input) {
    return make_absolute_path(input.path == kStandardInputPath ? std::string(kStandardInputName)
                                                               : input.path);
  };
  struct StemGroup {
    fs::path common_ancestor;
    std::map<fs::path, std::set<fs::path>> files_by_directory;
  };
  std::map<std::string, StemGroup> groups;  // By folded stem, as some file systems compare names.
  std::set<fs::path> canonical_inputs;
  std::error_code ignored;  // An unreadable path is reported when it is opened.
  for (const Input& input : inputs) {
    const fs::path path = get_named_path(input);
    StemGroup& group = groups[fold_text(path.stem().string())];
    group.common_ancestor = group.files_by_directory.empty()
                                ? path.parent_path()
                                : find_common_ancestor(group.common_ancestor, path.parent_path());
    group.files_by_directory[path.parent_path()].insert(path.filename());
    canonical_inputs.insert(fs::weakly_canonical(path, ignored));
  }
  std::map<std::string, fs::path> outputs;
  std::set<fs::path> used_outputs;
  for (const Input& input : inputs) {
    const fs::path path = get_named_path(input);
    const StemGroup& group = groups.at(fold_text(path.stem().string()));
    const bool keeps_extension = group.files_by_directory.at(path.parent_path()).size() > 1;
    const fs::path name = path.lexically_relative(group.common_ancestor).parent_path() /
                          (keeps_extension ? path.filename() : path.stem());
    const fs::path output = (directory / name).concat(extension);
    require(!canonical_inputs.contains(fs::weakly_canonical(make_absolute_path(output), ignored)),
            "{} is also an input", output.string());
    require(used_outputs.insert(output).second, "two inputs would both be written to {}",
            output.string());
    outputs[input.path] = output;
  }
  return outputs;
}

}  // namespace glottis
