#include "outputs.hpp"

#include <utility>

#include "glottis/io/paths.hpp"
#include "glottis/io/sound_file.hpp"

namespace glottis::cli {

namespace fs = std::filesystem;

// Standard output may be a file that the shell appends to, which must not be replaced.
bool is_standard_output(const std::string& path) {
  return path.empty() || path == "-" || path == "/dev/stdout" || path == "/dev/fd/1";
}

bool is_named_output(const std::string& path) {
  std::error_code missing;
  return !is_standard_output(path) && !fs::is_other(path, missing);
}

void Outputs::add_inputs(const std::vector<std::string>& inputs) {
  unidentified_inputs_.insert(unidentified_inputs_.end(), inputs.begin(), inputs.end());
  for (const fs::path& path : reserved_) check_not_input(path);
}

void Outputs::check_not_input(const std::string& path) {
  const std::optional<FileIdentity> output = find_file_identity(path);
  if (!output) return;
  // Only an output that exists can be an input, so most runs never identify their inputs.
  for (const std::string& input : std::exchange(unidentified_inputs_, {}))
    inputs_.insert(find_file_identity(input).value_or(FileIdentity()));
  if (inputs_.contains(*output)) throw UsageError("{} is also an input", path);
}

OverwritePolicy Outputs::reserve_file(const std::string& path) {
  std::error_code reported_on_opening;
  const fs::path canonical =
      fs::weakly_canonical(fs::absolute(path, reported_on_opening), reported_on_opening);
  check_not_input(path);
  if (overwrite_ == OverwritePolicy::kKeep && find_file_identity(path))
    throw UsageError("{} already exists; --force replaces it", path);
  if (!canonical.empty() && !reserved_.insert(canonical).second)
    throw UsageError("{} is named for two outputs", path);
  return overwrite_;
}

OverwritePolicy Outputs::reserve_sound(const std::string& path) {
  if (path.empty()) throw UsageError("name the sound to write with -o");
  check_usage([&] { check_sound_extension(path); });
  return reserve_file(path);
}

OverwritePolicy Outputs::reserve_with_extension(const std::string& path,
                                                const std::string& extension) {
  if (get_lower_extension(path) != extension)
    throw UsageError("{}: its name must end in {}", path, extension);
  return reserve_file(path);
}

OverwritePolicy Outputs::reserve_text(const std::string& path) {
  // This is what "-o *.wav" looks like once the shell has expanded it.
  if (has_sound_extension(path) || get_lower_extension(path) == ".textgrid")
    throw UsageError("{} is named like an input; the output is text", path);
  return reserve_file(path);
}

OutputFile Outputs::open_text(const std::string& path) {
  if (is_standard_output(path)) return OutputFile::standard_output();
  return {path, reserve_text(path)};
}

}  // namespace glottis::cli
