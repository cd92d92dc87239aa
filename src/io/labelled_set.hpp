#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "io/keyed_table.hpp"

namespace glottis {

struct FormantLabel {
  double time = 0;
  std::array<double, 3> formants{};  ///< Absent where not measured.
  std::string group;                 ///< Such as "women"; may be empty.
  std::string phone_class;           ///< Such as "vowel"; may be empty.
};

struct LabelledRecording {
  std::string path;
  std::vector<FormantLabel> labels;
};

/// Reads `directory`/formants.csv, with the columns file, time, f1, f2 and f3, and optionally group
/// and class. The sounds may be anywhere under `directory`/audio if it exists, or else under
/// `directory`.
inline std::vector<LabelledRecording> read_labelled_set(const std::filesystem::path& directory) {
  const Table table(directory / "formants.csv", {"file", "time", "f1", "f2", "f3"});
  const std::array audio{
      (is_directory(directory / "audio") ? directory / "audio" : directory).string()};
  std::vector<LabelledRecording> recordings;
  for (const auto& [path, rows] :
       group_rows_by_file(table, find_sounds(audio), OtherFiles::kRefuse)) {
    recordings.push_back({.path = path, .labels = {}});
    for (const Index row : rows) {
      FormantLabel label{.time = read_time_cell(table, row),
                         .formants = {table.frequency(row, "f1"), table.frequency(row, "f2"),
                                      table.frequency(row, "f3")},
                         .group = table.text(row, "group"),
                         .phone_class = table.text(row, "class")};
      recordings.back().labels.push_back(std::move(label));
    }
  }
  return recordings;
}

}  // namespace glottis
