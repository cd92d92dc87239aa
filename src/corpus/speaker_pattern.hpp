#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace glottis {

/// A user's ECMAScript regular expression that extracts a speaker's name from a sound's path.
class SpeakerPattern {
 public:
  /// Throws if `pattern` is invalid.
  explicit SpeakerPattern(const std::string& pattern);
  ~SpeakerPattern();

  /// The first group, or else the whole match, of the first non-empty match in: the stem, the file
  /// name, the path below `root_directory` and, if the pattern contains a slash, `path` itself and
  /// its absolute form. Empty if there is none.
  [[nodiscard]] std::string extract_speaker(const std::filesystem::path& path,
                                            const std::filesystem::path& root_directory) const;

 private:
  struct Expression;
  std::unique_ptr<const Expression> expression_;
  bool has_slash_;
};

}  // namespace glottis
