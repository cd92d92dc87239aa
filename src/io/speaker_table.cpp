#include "io/speaker_table.hpp"

#include <cmath>

#include "io/text.hpp"

namespace glottis {
namespace {

NamedSpeaker read_speaker_row(const Table& table, Index row) {
  constexpr int kMaxChannel = 1024;
  const double channel = table.number(row, "channel");
  if (channel < 1 || channel > kMaxChannel || channel > std::floor(channel)) {
    table.fail(row, std::format("the channel must be an integer from 1 to {}, got '{}'",
                                kMaxChannel, table.text(row, "channel")));
  }
  if (table.text(row, "speaker").empty()) table.fail(row, "the 'speaker' cell is empty");
  return {.name = normalise_text(table.text(row, "speaker")),
          .channel = is_present(channel) ? static_cast<int>(channel) : 0};
}

}  // namespace

SpeakerTable::SpeakerTable(const std::filesystem::path& path, std::span<const Input> inputs,
                           const std::string& encoding) {
  const Table table(path, {"speaker"}, encoding);
  has_file_column_ = table.has("file");
  require(has_file_column_ || table.has("channel"), "{}: the table needs a 'file' column",
          path.string());

  std::map<std::string, std::string> spellings;
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string& name = table.text(row, "speaker");
    spellings.try_emplace(fold_text(name), normalise_text(name));
  }
  const auto add_row = [&](Index row, SpeakerList& list) {
    NamedSpeaker speaker = read_speaker_row(table, row);
    const auto [entry, is_new] =
        list.indices.try_emplace(fold_text(speaker.name), list.speakers.size());
    speaker.name = spellings.at(entry->first);
    if (is_new) list.speakers.push_back(speaker);
    if (list.speakers[entry->second].channel != speaker.channel)
      table.fail(row, std::format("an earlier row gives '{}' another channel", speaker.name));
  };
  if (!has_file_column_) {
    for (Index row = 0; row < table.rows(); ++row) add_row(row, speakers_by_file_[""]);
    return;
  }
  for (const auto& [file, rows] : group_rows_by_file(table, inputs, OtherFiles::kIgnore)) {
    for (const Index row : rows) add_row(row, speakers_by_file_[file]);
  }
  require(!is_empty(), "{}: its 'file' column names none of the sounds", path.string());
}

std::span<const NamedSpeaker> SpeakerTable::find_speakers(const std::string& sound) const {
  const auto list = speakers_by_file_.find(sound);
  if (list == speakers_by_file_.end()) return {};
  return list->second.speakers;
}

const NamedSpeaker* SpeakerTable::find_speaker(const std::string& sound,
                                               const std::string& speaker) const {
  const auto list = speakers_by_file_.find(has_file_column_ ? sound : "");
  if (list == speakers_by_file_.end()) return nullptr;
  const auto index = list->second.indices.find(fold_text(speaker));
  return index == list->second.indices.end() ? nullptr : &list->second.speakers[index->second];
}

}  // namespace glottis
