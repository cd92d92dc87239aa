#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "glottis/io/paths.hpp"
#include "io/keyed_table.hpp"

namespace glottis {

struct NamedSpeaker {
  std::string name;  ///< Names that are equal under `fold_text` all get the table's first spelling.
  int channel = 0;   ///< Counted from 1, or 0 if the table gives none.
};

/// A user's table with the columns `speaker` and `file`, and optionally `channel`. Without `file`,
/// it gives the channels of speakers who are named elsewhere.
class SpeakerTable {
 public:
  SpeakerTable() = default;
  SpeakerTable(const std::filesystem::path& path, std::span<const Input> inputs,
               const std::string& encoding = {});

  [[nodiscard]] bool is_empty() const { return speakers_by_file_.empty(); }
  [[nodiscard]] bool has_file_column() const { return has_file_column_; }

  /// In the table's order. Empty if the table has no `file` column.
  [[nodiscard]] std::span<const NamedSpeaker> find_speakers(const std::string& sound) const;

  /// Null if no row applies to this speaker of this sound.
  [[nodiscard]] const NamedSpeaker* find_speaker(const std::string& sound,
                                                 const std::string& speaker) const;

 private:
  struct SpeakerList {
    std::vector<NamedSpeaker> speakers;
    std::map<std::string, std::size_t> indices;  ///< By folded name.
  };

  bool has_file_column_ = false;
  /// Without a `file` column, the only key is the empty string.
  std::map<std::string, SpeakerList> speakers_by_file_;
};

}  // namespace glottis
