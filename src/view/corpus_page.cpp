#include "glottis/view/corpus_page.hpp"

#include <map>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>

#include "corpus/token_cells.hpp"
#include "glottis/view/excerpt.hpp"
#include "io/chunk_reader.hpp"
#include "io/table_reader.hpp"
#include "page.hpp"

namespace glottis {
namespace {

constexpr double kClipMarginSeconds = 0.08;
constexpr double kMaxTokenSeconds = 1e9;
constexpr int kMaxClipChannel = 1024;

// Where one row's token is in its file.
struct TokenLocation {
  Index row = 0;
  TimeRange times;         // As in the TextGrid.
  double time_offset = 0;  // Added to `times`, it gives the sound's times.
  int channel = 1;
};

TokenLocation read_token_location(const Table& table, Index row) {
  const TimeRange times{.start = table.number(row, "start"), .end = table.number(row, "end")};
  if (!(times.start <= times.end && std::max(-times.start, times.end) < kMaxTokenSeconds))
    table.fail(row, std::format("start must be before end, got {} and {}", times.start, times.end));
  const double time_offset = table.number(row, "time_offset");
  if (std::abs(time_offset) >= kMaxTokenSeconds)
    table.fail(row, std::format("time_offset is out of range: {}", time_offset));
  const double channel = table.number(row, "channel");
  return {.row = row,
          .times = times,
          .time_offset = is_present(time_offset) ? time_offset : 0,
          .channel = channel >= 1 && channel <= kMaxClipChannel ? static_cast<int>(channel) : 1};
}

// The midpoint of `times`, with as few decimals as keep it in their middle half.
std::string format_inner_time(TimeRange times) {
  const double midpoint = std::midpoint(times.start, times.end);
  int decimals = 3;
  while (decimals < 7 && std::pow(10.0, -decimals) > (times.end - times.start) / 2) ++decimals;
  return std::format("{:.{}f}", midpoint, decimals);
}

// Gives each token of a file a `time` that a correction can name it by: in its longest part that no
// other token overlaps, if there is one.
void add_selection_times(std::span<const TokenLocation> locations, nlohmann::json& tokens) {
  std::vector<std::pair<double, std::size_t>> boundaries;
  for (std::size_t index = 0; index < locations.size(); ++index) {
    boundaries.emplace_back(locations[index].times.start, index);
    boundaries.emplace_back(locations[index].times.end, index);
  }
  std::ranges::sort(boundaries);
  std::vector<TimeRange> exclusive_parts(locations.size(), {.start = 0, .end = 0});
  std::set<std::size_t> active;
  double previous_time = 0;
  for (const auto& [time, index] : boundaries) {
    if (active.size() == 1) {
      TimeRange& part = exclusive_parts[*active.begin()];
      if (time - previous_time > part.end - part.start)
        part = {.start = previous_time, .end = time};
    }
    if (!active.insert(index).second) active.erase(index);
    previous_time = time;
  }
  for (const auto& [location, part] : std::views::zip(locations, exclusive_parts))
    tokens[location.row]["time"] = format_inner_time(part.end > part.start ? part : location.times);
}

// A table's paths are relative to where it was made: the current directory, or its own.
std::filesystem::path find_sound_file(const std::filesystem::path& file,
                                      const std::filesystem::path& table_directory) {
  const std::filesystem::path table_relative = table_directory / file;
  require(exists(file) || exists(table_relative),
          "no such file; run this in the directory where 'glottis measure' was run");
  require(!exists(file) || !exists(table_relative) || equivalent(file, table_relative),
          "it exists both in the current directory and beside the table; run this in the directory "
          "where 'glottis measure' was run");
  return exists(file) ? file : table_relative;
}

// Gives each token of a file its `clip`, and adds their duration to `total_seconds`. Each channel
// is read once, forward, because a backward seek decodes a lossy file from its start.
void add_clips(const std::filesystem::path& path, std::vector<TokenLocation> locations,
               nlohmann::json& tokens, double& total_seconds) {
  std::ranges::sort(locations, {}, [](const TokenLocation& location) {
    return std::pair(location.channel, location.times.start + location.time_offset);
  });
  SoundReader reader(path);
  std::optional<ChunkReader> chunk_reader;
  int channel = 0;
  Index read_end = 0;
  for (const TokenLocation& location : locations) {
    const TimeRange times = location.times.shift(location.time_offset);
    if (times.end < 0 || times.start >= reader.duration()) continue;
    if (!chunk_reader || channel != location.channel) {
      channel = location.channel;
      chunk_reader.emplace(reader, channel);
      read_end = 0;
    }
    Chunk chunk = make_chunk_around(times, kClipMarginSeconds, reader.rate(), reader.size());
    const auto sample_count = static_cast<std::size_t>(chunk.end_sample - chunk.first_sample);
    total_seconds += static_cast<double>(sample_count) / reader.rate();
    require(total_seconds <= kMaxViewSeconds,
            "a page holds at most {} minutes of sound; view a table with fewer rows",
            kMaxViewSeconds / 60);
    // A token that ends before the previous one must not move the reader backward.
    chunk.end_sample = read_end = std::max(read_end, chunk.end_sample);
    SignalView clip = chunk_reader->read(chunk);
    clip.samples = clip.samples.first(std::min(sample_count, clip.samples.size()));
    tokens[location.row]["clip"] = {
        {"start", chunk.get_origin() - location.time_offset},
        {"sound", encode_sound_base64(resample(clip, kRate16k).samples)}};
  }
}

// A page is shared with others, and the directories above a corpus may name its owner.
std::size_t compute_common_directory_length(const Table& table) {
  std::string_view prefix = table.text(0, "file");
  for (Index row = 1; row < table.rows(); ++row) {
    prefix = prefix.substr(
        0, std::ranges::mismatch(prefix, table.text(row, "file")).in1 - prefix.begin());
  }
  return prefix.rfind('/') + 1;
}

nlohmann::json read_page_token(const Table& table, Index row, std::size_t directory_length) {
  nlohmann::json token{{"file", table.text(row, "file").substr(directory_length)}};
  for (const char* column : {"token", "speaker", "word", "label", "vowel", "reason", "corrected"})
    token[column] = table.text(row, column);
  for (const char* column : {"start", "end", "outlier", "excluded", "f0"})
    token[column] = table.number(row, column);
  for (std::size_t cell = 1; cell < kCellCount; ++cell) {
    const std::string& column = get_cell_column(cell);
    token["formants"][get_cell_formant(cell)][get_cell_point(cell)] = table.number(row, column);
    token["sds"][get_cell_formant(cell)][get_cell_point(cell)] = table.number(row, column + "_sd");
  }
  return token;
}

}  // namespace

std::string make_corpus_page(const std::filesystem::path& path, TokenAudio audio,
                             const std::string& encoding) {
  const Table table(path, {"file", "speaker", "label", "start", "end", "f1_50", "f2_50"}, encoding);
  require(table.rows() > 0, "{}: it has no tokens", path.string());
  const std::size_t directory_length = compute_common_directory_length(table);
  nlohmann::json tokens = nlohmann::json::array();
  std::map<std::string, std::vector<TokenLocation>> locations_by_file;
  for (Index row = 0; row < table.rows(); ++row) {
    tokens.push_back(read_page_token(table, row, directory_length));
    locations_by_file[table.text(row, "file")].push_back(read_token_location(table, row));
  }
  double total_seconds = 0;
  for (const auto& [file, locations] : locations_by_file) {
    add_selection_times(locations, tokens);
    if (audio != TokenAudio::kIncluded) continue;
    try {
      add_clips(find_sound_file(file, path.parent_path()), locations, tokens, total_seconds);
    } catch (const Error& error) {
      throw Error("{}: {}", file, error.what());
    }
  }
  return assemble_page(page_files::get_text(page_files::kCorpusHtml),
                       page_files::get_text(page_files::kCorpusJs),
                       {{"title", path.filename().string()},
                        {"points", kTokenPoints},
                        {"tokens", std::move(tokens)}});
}

}  // namespace glottis
