#include "io/keyed_table.hpp"

#include <algorithm>
#include <unordered_map>

#include "io/file_matcher.hpp"

namespace glottis {
namespace {

// One distinct value of the `file` column.
struct FileCell {
  std::string name;
  std::string key;
  FileMatch match;
  std::vector<Index> rows;

  [[nodiscard]] Index count_components() const { return std::ranges::count(key, '/'); }
};

// In order of first appearance.
std::vector<FileCell> match_file_cells(const Table& table, std::span<const Input> inputs) {
  const FileMatcher matcher(inputs, table.get_path().parent_path());
  std::vector<FileCell> cells;
  std::unordered_map<std::string, std::size_t> cell_indices;
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string& name = table.text(row, "file");
    if (name.empty()) table.fail(row, "the 'file' cell is empty");
    const auto [entry, is_new] = cell_indices.try_emplace(name, cells.size());
    if (is_new) {
      cells.push_back({.name = name,
                       .key = make_file_key(name),
                       .match = matcher.match_name(name),
                       .rows = {}});
    }
    cells[entry->second].rows.push_back(row);
  }
  return cells;
}

// If "m02/day1/one" matches as it stands, the corpus has not moved, and "f01/day1/two" names a file
// that is not in this run.
void discard_false_relocations(std::vector<FileCell>& cells) {
  Index max_component_count = 0;
  for (const FileCell& cell : cells) {
    if (!cell.match.is_relocated && !cell.match.paths.empty() && !cell.name.starts_with('/'))
      max_component_count = std::max(max_component_count, cell.count_components());
  }
  for (FileCell& cell : cells) {
    if (cell.match.is_relocated && cell.count_components() <= max_component_count)
      cell.match.paths.clear();
  }
}

// Whether two cells that match the same input may have been written for different files.
bool may_name_different_files(const FileCell& a, const FileCell& b) {
  if (has_sound_extension(a.name) && has_sound_extension(b.name) &&
      get_lower_extension(a.name) != get_lower_extension(b.name))
    return true;
  if (a.key == b.key) return false;
  if (a.count_components() == 1 || b.count_components() == 1) return true;
  return (a.match.is_relocated || b.match.is_relocated) && !a.key.ends_with(b.key) &&
         !b.key.ends_with(a.key);
}

// A bare name may have been written for the file of that name in the table's own directory. A
// table above the input is taken to describe it.
void check_no_namesake(const Table& table, const FileCell& cell) {
  if (cell.count_components() != 1) return;
  const std::filesystem::path input = cell.match.paths.front();
  const std::filesystem::path namesake = table.get_path().parent_path() / input.filename();
  const std::filesystem::path directory = make_absolute_path(namesake).parent_path();
  if (find_common_ancestor(directory, make_absolute_path(input)) == directory) return;
  std::error_code ignored;
  if (!is_regular_file(namesake, ignored) || equivalent(namesake, input, ignored)) return;
  table.fail(cell.rows.front(),
             std::format("'{}' could be {} or {}, which is beside the table; add its directory",
                         cell.name, input.string(), namesake.string()));
}

}  // namespace

std::map<std::string, std::vector<Index>> group_rows_by_file(const Table& table,
                                                             std::span<const Input> inputs,
                                                             OtherFiles other_files) {
  std::vector<FileCell> cells = match_file_cells(table, inputs);
  discard_false_relocations(cells);
  std::map<std::string, std::vector<Index>> rows_by_file;
  std::unordered_map<std::string, const FileCell*> longest_cells;
  for (const FileCell& cell : cells) {
    const std::vector<std::string>& paths = cell.match.paths;
    const Index row = cell.rows.front();
    if (paths.size() > 1)
      table.fail(row, std::format("'{}' could be {} or {}", cell.name, paths[0], paths[1]));
    if (paths.empty()) {
      if (other_files == OtherFiles::kRefuse)
        table.fail(row, std::format("no sound is named '{}'", cell.name));
      continue;
    }
    check_no_namesake(table, cell);
    const FileCell*& other = longest_cells.try_emplace(paths[0], &cell).first->second;
    if (may_name_different_files(cell, *other)) {
      table.fail(row,
                 std::format("'{}' and '{}' could both be {}", cell.name, other->name, paths[0]));
    }
    if (cell.name.size() > other->name.size()) other = &cell;
    std::ranges::copy(cell.rows, std::back_inserter(rows_by_file[paths[0]]));
  }
  for (auto& [file, rows] : rows_by_file) std::ranges::sort(rows);
  return rows_by_file;
}

double read_time_cell(const Table& table, Index row) {
  const double time = table.number(row, "time");
  if (!(time >= 0 && time < 1e9)) {
    table.fail(row,
               std::format("the time is missing or negative: expected seconds from 0, got '{}'",
                           table.text(row, "time")));
  }
  return time;
}

std::map<std::string, std::vector<double>> read_marks(const std::filesystem::path& path,
                                                      std::span<const Input> inputs,
                                                      const std::string& encoding) {
  const Table table(path, {"time"}, encoding);
  require(!table.has("voicing") && !table.has("voiced"),
          "{}: this is a table of frames, not of closures", path.string());
  std::map<std::string, std::vector<double>> marks;
  if (table.has("file")) {
    for (const auto& [file, rows] : group_rows_by_file(table, inputs, OtherFiles::kIgnore)) {
      std::vector<double>& times = marks[file];
      for (const Index row : rows) times.push_back(read_time_cell(table, row));
      std::ranges::sort(times);
    }
    return marks;
  }
  require(inputs.size() == 1, "{}: the table needs a 'file' column, because there are {} inputs",
          path.string(), inputs.size());
  for (Index row = 0; row < table.rows(); ++row) {
    if (row > 0 && read_time_cell(table, row) < read_time_cell(table, row - 1))
      table.fail(row, "'time' decreases, and the table has no 'file' column");
    marks[inputs[0].path].push_back(read_time_cell(table, row));
  }
  return marks;
}

}  // namespace glottis
