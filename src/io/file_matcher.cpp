#include "io/file_matcher.hpp"

#include <algorithm>
#include <unordered_set>

#include "io/text.hpp"

namespace glottis {
namespace {

std::filesystem::path parse_portable_path(std::string text) {
  std::ranges::replace(text, '\\', '/');
  return std::filesystem::path(text).lexically_normal();
}

std::filesystem::path remove_known_extension(std::filesystem::path path) {
  if (has_sound_extension(path) || has_textgrid_extension(path)) path.replace_extension();
  return path;
}

bool is_existing_directory(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

// Resolves links in the directory only: a linked file keeps its own name.
std::string make_canonical_key(const std::filesystem::path& path) {
  std::error_code error;
  const auto directory = std::filesystem::canonical(path.parent_path(), error);
  return make_file_key((error ? path : directory / path.filename()).string());
}

// Keeps the elements that satisfy `predicate`, if any does.
template <class Element>
void prefer_matching(std::vector<Element>& elements, auto predicate) {
  if (elements.size() > 1 && std::ranges::any_of(elements, predicate))
    std::erase_if(elements, std::not_fn(predicate));
}

// The path of `input` with its last components replaced by those of `name`.
std::filesystem::path replace_path_suffix(std::filesystem::path input,
                                          const std::filesystem::path& name) {
  const std::filesystem::path extension = has_sound_extension(input) ? input.extension() : "";
  for (auto count = std::ranges::distance(name); count > 0; --count) input = input.parent_path();
  return (input / remove_known_extension(name)).concat(extension.native());
}

}  // namespace

std::filesystem::path make_absolute_path(const std::filesystem::path& path) {
  return (std::filesystem::absolute(path.empty() ? "." : path) / "")
      .lexically_normal()
      .parent_path();
}

std::filesystem::path find_common_ancestor(const std::filesystem::path& a,
                                           const std::filesystem::path& b) {
  std::filesystem::path ancestor;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end() && *i == *j; ++i, ++j)
    ancestor /= *i;
  return ancestor;
}

bool has_textgrid_extension(const std::filesystem::path& path) {
  return get_lower_extension(path) == ".textgrid";
}

std::string make_file_key(std::string_view path) {
  return remove_known_extension(parse_portable_path("/" + fold_text(path))).generic_string();
}

std::vector<std::string_view> list_key_suffixes(std::string_view key) {
  std::vector<std::string_view> suffixes;
  for (auto start = key.find('/'); start != key.npos; start = key.find('/', start + 1))
    suffixes.push_back(key.substr(start));
  return suffixes;
}

FileMatcher::FileMatcher(std::span<const Input> inputs,
                         const std::filesystem::path& table_directory)
    : base_directories_{make_absolute_path("."), make_absolute_path(table_directory)} {
  std::unordered_set<std::string_view> seen_paths;
  for (const Input& input : inputs) {
    if (!seen_paths.insert(input.path).second) continue;
    const std::filesystem::path absolute_path = make_absolute_path(input.path);
    entries_.push_back({.path = input.path,
                        .absolute_path = absolute_path,
                        .key = make_file_key(absolute_path.string())});
  }
  for (const Entry& entry : entries_) {
    const std::vector<std::string_view> suffixes = list_key_suffixes(entry.key);
    for (const std::string_view suffix : suffixes) by_suffix_[suffix].push_back(&entry);
    by_canonical_key_[make_canonical_key(entry.absolute_path)].push_back(&entry);

    // Only directories that also contain a base directory may have changed. The file's own
    // directory may not, because it is often all that distinguishes two speakers' files.
    std::ptrdiff_t movable_count = 0;
    for (const std::filesystem::path& base : base_directories_) {
      const auto ancestor = find_common_ancestor(base, entry.absolute_path).relative_path();
      movable_count = std::max(movable_count, std::ranges::distance(ancestor));
    }
    if (suffixes.size() >= 2)
      by_stable_suffix_[suffixes[std::min(movable_count, std::ssize(suffixes) - 2)]].push_back(
          &entry);
  }
}

FileMatcher::Entries FileMatcher::exclude_other_spellings(Entries entries,
                                                          const std::filesystem::path& name) {
  std::erase_if(entries, [&](const Entry* entry) {
    const auto spelled_path = replace_path_suffix(entry->absolute_path, name);
    std::error_code ignored;
    return spelled_path != entry->absolute_path && std::filesystem::exists(spelled_path, ignored) &&
           !std::filesystem::equivalent(spelled_path, entry->absolute_path, ignored);
  });
  return entries;
}

FileMatcher::Entries FileMatcher::find_by_suffix(const std::filesystem::path& name) const {
  const std::string key = make_file_key(name.string());
  const auto iterator = by_suffix_.find(key);
  if (iterator == by_suffix_.end()) return {};
  return exclude_other_spellings(iterator->second, name);
}

FileMatcher::Entries FileMatcher::find_relocated(const std::filesystem::path& name) const {
  const std::string key = make_file_key(name.string());
  for (const std::string_view suffix : list_key_suffixes(key)) {
    const auto iterator = by_stable_suffix_.find(suffix);
    if (iterator == by_stable_suffix_.end()) continue;
    Entries entries = iterator->second;
    // A directory that still exists has not moved, so `name` refers to a file in it.
    std::erase_if(entries, [&](const Entry* entry) {
      for (auto base = entry->absolute_path; base.has_relative_path();) {
        base = base.parent_path();
        if (is_existing_directory(base / name.parent_path())) return true;
      }
      return false;
    });
    return exclude_other_spellings(entries, name.filename());
  }
  return {};
}

FileMatch FileMatcher::match_name(const std::string& name) const {
  const std::filesystem::path path = parse_portable_path(name);
  if (path.empty()) return {};
  const bool starts_in_parent = *path.begin() == "..";
  Entries entries = starts_in_parent ? Entries() : find_by_suffix(path);

  bool has_existing_directory = false;
  for (const std::filesystem::path& base : base_directories_) {
    if (!entries.empty() || !is_existing_directory(base / path.parent_path())) continue;
    has_existing_directory = true;
    const auto iterator = by_canonical_key_.find(make_canonical_key(base / path));
    if (iterator != by_canonical_key_.end())
      entries = exclude_other_spellings(iterator->second, path.filename());
  }
  if (entries.empty() && starts_in_parent) {
    // The directory that the name started from is unknown, so only what follows ".." counts.
    const auto suffix = ("/" / path).lexically_normal().relative_path();
    if (suffix.has_parent_path() || !has_existing_directory) entries = find_by_suffix(suffix);
  }
  FileMatch match{.paths = {}, .is_relocated = entries.empty() && !has_existing_directory};
  if (match.is_relocated) entries = find_relocated(path);

  prefer_matching(entries, [&](const Entry* entry) {
    return make_file_key(entry->path) == make_file_key(name);
  });
  prefer_matching(entries, [&](const Entry* entry) {
    return get_lower_extension(entry->path) == get_lower_extension(path);
  });
  for (const Entry* entry : entries) match.paths.push_back(entry->path);
  return match;
}

}  // namespace glottis
