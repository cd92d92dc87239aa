#include "analysis/length_analysis.hpp"
#include "batch/analysis_task.hpp"
#include "batch/record.hpp"
#include "glottis/batch/length_tables.hpp"
#include "io/speaker_table.hpp"
#include "io/text.hpp"
#include "table/task_columns.hpp"

#include <ranges>

namespace glottis {
namespace {

struct ChannelLength {
  int channel = 0;
  LengthAccumulator accumulator;
};

// One row for each chunk, to be summed over a speaker's files.
struct ChunkLengthAnalysis : StatelessAnalysis<ChannelLength> {
  static double get_overlap_seconds(const StageOptions& stages) {
    return LengthAnalysis::get_overlap_seconds(stages);
  }
  std::vector<ChannelLength> map(AnalysisContext& context) const {
    return {{.channel = context.get_recording().channel, .accumulator = length.map(context)}};
  }

  LengthAnalysis length;
};

// Its record is a speaker's name and an accumulator for each chunk.
std::unique_ptr<FileTask> make_speaker_length_task(const FileContext& file,
                                                   const LengthAnalysis& analysis,
                                                   std::span<const NamedSpeaker> speakers) {
  require(!speakers.empty(), "the `speakers` table does not name it");
  std::map<int, std::string> names;  // By channel.
  for (const NamedSpeaker& speaker : speakers) {
    require(
        names.emplace(speaker.channel == 0 ? file.channel : speaker.channel, speaker.name).second,
        "the `speakers` table gives it two speakers, who need a channel each");
  }
  std::vector<int> channels;
  if (speakers.size() > 1 || speakers[0].channel != 0)
    channels = std::views::keys(names) | std::ranges::to<std::vector>();
  const auto encode = [names](std::span<const ChannelLength> rows) {
    RecordWriter record;
    for (const auto& [channel, accumulator] : rows) record(names.at(channel), accumulator);
    return std::move(record.bytes);
  };
  return make_analysis_task(file, ChunkLengthAnalysis{.length = analysis}, {}, {.encode = encode},
                            channels);
}

std::vector<SpeakerLength> sum_by_speaker(const RecordReplay& replay,
                                          const Job::ListNames& list_speakers) {
  std::map<std::string, std::pair<SpeakerLength, LengthAccumulator>> totals;  // By folded name.
  replay([&](const std::string& path, std::string_view bytes) {
    for (const std::string& name : list_speakers(path)) {
      SpeakerLength& row = totals[fold_text(name)].first;
      if (row.file_count++ == 0) row.speaker = name;
    }
    for (RecordReader record{bytes}; !record.bytes.empty();) {
      std::string name;
      LengthAccumulator accumulator;
      record(name, accumulator);
      totals[fold_text(name)].second.add(accumulator);
    }
  });
  std::vector<SpeakerLength> rows;
  for (auto& [row, accumulator] : std::views::values(totals)) {
    row.length = accumulator.summarise();
    rows.push_back(std::move(row));
  }
  std::ranges::sort(rows, {}, &SpeakerLength::speaker);
  return rows;
}

}  // namespace

Job speaker_length_job(const LengthOptions& options, const std::filesystem::path& speakers,
                       std::span<const Input> inputs, const std::string& encoding) {
  const auto table = std::make_shared<const SpeakerTable>(speakers, inputs, encoding);
  require(table->has_file_column(), "{}: it needs a 'file' column", speakers.string());
  const auto list_speakers = [table](const std::string& sound) {
    std::vector<std::string> names;
    for (const NamedSpeaker& speaker : table->find_speakers(sound)) names.push_back(speaker.name);
    return names;
  };
  return {
      .columns = join_column_names(make_speaker_length_columns().get_schema(FileColumn::kOmitted)),
      .create_task =
          [table, analysis = LengthAnalysis(options)](const FileContext& file) {
            return make_speaker_length_task(file, analysis, table->find_speakers(file.path));
          },
      .summarise =
          [=](const RecordReplay& replay, const BatchListener& listener, TableStyle style) {
            deliver_table(
                make_speaker_length_columns().tabulate(sum_by_speaker(replay, list_speakers)),
                listener, style);
          },
      .list_speakers = list_speakers,
      .shards_by_speaker = true};
}

}  // namespace glottis
