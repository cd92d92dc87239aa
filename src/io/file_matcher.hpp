#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glottis/io/paths.hpp"
#include "io/text.hpp"

namespace glottis {

/// Absolute and lexically normal, with no trailing separator. Links are not resolved.
std::filesystem::path make_absolute_path(const std::filesystem::path& path);

/// The deepest directory that contains both absolute paths.
std::filesystem::path find_common_ancestor(const std::filesystem::path& a,
                                           const std::filesystem::path& b);

bool has_textgrid_extension(const std::filesystem::path& path);

/// The identity of a path or of a trailing part of one, as in "/ann/one": Unicode-folded, with a
/// forward slash before each component, and without leading ".." components or the extension of a
/// sound or TextGrid.
std::string make_file_key(std::string_view path);

/// The suffixes of a key that consist of whole components, longest first.
std::vector<std::string_view> list_key_suffixes(std::string_view key);

struct FileMatch {
  std::vector<std::string> paths;  ///< As in the inputs. Several if the name is ambiguous.
  /// Whether the name's leading directories were discarded, because the corpus has moved.
  bool is_relocated = false;
};

/// Resolves the names in a table's `file` column to inputs, by their absolute paths. The cost of a
/// lookup does not grow with the number of inputs.
class FileMatcher {
 public:
  /// Relative names may start from the working directory or from `table_directory`.
  explicit FileMatcher(std::span<const Input> inputs,
                       const std::filesystem::path& table_directory = {});
  FileMatcher(const FileMatcher&) = delete;
  FileMatcher& operator=(const FileMatcher&) = delete;

  /// `name` is, in order of priority: a suffix of an input's absolute path; another path to the
  /// same directory and file name; or the path that the input had before its corpus moved.
  [[nodiscard]] FileMatch match_name(const std::string& name) const;

 private:
  struct Entry {
    std::string path;
    std::filesystem::path absolute_path;
    std::string key;  ///< Of `absolute_path`.
  };
  using Entries = std::vector<const Entry*>;

  /// "E" does not match e.wav if E.wav exists too, whether or not it is an input.
  static Entries exclude_other_spellings(Entries entries, const std::filesystem::path& name);
  [[nodiscard]] Entries find_by_suffix(const std::filesystem::path& name) const;
  [[nodiscard]] Entries find_relocated(const std::filesystem::path& name) const;

  std::vector<std::filesystem::path> base_directories_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, Entries> by_suffix_;
  std::unordered_map<std::string, Entries> by_canonical_key_;
  /// By the suffix that stays the same when the corpus moves.
  std::unordered_map<std::string_view, Entries> by_stable_suffix_;
};

}  // namespace glottis
