#include "glottis/io/paths.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "glottis/core/error.hpp"
#include "io/flow_tag.hpp"
#include "io/text.hpp"
#include "platform/random_access_file.hpp"

namespace glottis {
namespace {

bool is_glottal_flow(const std::filesystem::directory_entry& entry) try {
  constexpr auto kWritableExtensions =
      std::to_array<std::string_view>({".wav", ".flac", ".aiff", ".aif"});
  if (!std::ranges::contains(kWritableExtensions, get_lower_extension(entry.path()))) return false;
  std::error_code ignored;
  if (!entry.is_regular_file(ignored)) return false;
  std::array<char, kGlottalFlowTagRange> header{};
  const std::size_t count = RandomAccessFile::open(entry.path()).read(0, header);
  return std::string_view(header.data(), count).contains(kGlottalFlowTag);
} catch (const Error&) {
  return false;  // The error is reported when the file is opened for analysis.
}

struct DirectorySearch {
  void search(const std::filesystem::path& directory) try {
    // Symbolic links may form a cycle.
    if (!visited.insert(std::filesystem::canonical(directory)).second) return;
    std::vector<std::filesystem::directory_entry> entries(
        std::filesystem::directory_iterator{directory}, {});
    std::ranges::sort(entries, {},
                      [](const auto& entry) -> auto& { return entry.path().native(); });
    for (const auto& entry : entries) {
      // Hidden files include the "._name.wav" metadata that macOS writes.
      if (entry.path().filename().native().starts_with('.')) continue;
      std::error_code ignored;
      if (entry.is_directory(ignored)) {
        search(entry.path());
      } else if (!is_selected(entry.path())) {
        continue;
      } else if (is_glottal_flow(entry)) {
        has_flows = true;
      } else {
        inputs.push_back({.path = entry.path().string()});
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    inputs.push_back({.path = directory.string(), .error_message = error.code().message()});
  }

  const PathPredicate& is_selected;
  std::vector<Input>& inputs;
  std::set<std::filesystem::path> visited;
  bool has_flows = false;
};

}  // namespace

std::string get_lower_extension(const std::filesystem::path& path) {
  return to_ascii_lower(path.extension().string());
}

bool has_sound_extension(const std::filesystem::path& path) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".wav",  ".wave", ".flac", ".mp3",  ".ogg",  ".oga",  ".opus", ".aif",  ".aiff",
       ".aifc", ".au",   ".snd",  ".sph",  ".nist", ".caf",  ".w64",  ".rf64", ".bwf",
       ".voc",  ".sf",   ".mp2",  ".paf",  ".avr",  ".8svx", ".m4a",  ".m4b",  ".aac",
       ".wma",  ".amr",  ".webm", ".weba", ".mka",  ".mp4",  ".wv1",  ".wv2"});
  return std::ranges::contains(kExtensions, get_lower_extension(path));
}

std::vector<Input> find_files(std::span<const std::string> paths,
                              const PathPredicate& is_selected) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    std::error_code reported_on_opening;
    if (path == kStandardInputPath || !std::filesystem::is_directory(path, reported_on_opening)) {
      inputs.push_back({.path = path});
      continue;
    }
    const std::size_t previous_count = inputs.size();
    DirectorySearch directory{.is_selected = is_selected, .inputs = inputs};
    directory.search(path);
    if (inputs.size() > previous_count) continue;
    inputs.push_back({.path = path,
                      .error_message = directory.has_flows
                                           ? "the directory holds only glottal flows that glottis "
                                             "wrote; to analyse them, name the files"
                                           : "the directory holds no sound files"});
  }
  return inputs;
}

std::string compute_file_fingerprint(const std::filesystem::path& path) {
  if (path.native() == kStandardInputPath) {
    static const std::string kProcessFingerprint = "stdin " +
                                                   std::to_string(std::random_device()()) + ' ' +
                                                   std::to_string(std::random_device()()) + ';';
    return kProcessFingerprint;
  }
  std::error_code failure;
  const auto write_time = std::filesystem::last_write_time(path, failure).time_since_epoch();
  const std::optional<FileStatus> status = get_file_status(path);
  if (failure || !status) return "-;";
  // A copy can preserve the modification time, but not the status change time.
  return std::to_string(status->size) + ' ' +
         std::to_string(static_cast<long long>(write_time.count())) + ' ' +
         std::to_string(status->change_time) + ';';
}

}  // namespace glottis
