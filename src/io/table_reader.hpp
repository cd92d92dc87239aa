#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glottis/core/numbers.hpp"

namespace glottis {

/// A user's CSV table, as spreadsheets save them: cells separated by commas, semicolons or tabs,
/// any line end, and a header in any letter case, perhaps under a title. Blank rows are skipped,
/// and cells are trimmed. Errors name the file, and the line where there is one.
class Table {
 public:
  /// The header is the first row that has all the `required` columns, given in lower case.
  Table(const std::filesystem::path& path, const std::vector<std::string>& required,
        const std::string& encoding = {});

  [[nodiscard]] Index rows() const { return std::ssize(rows_); }
  [[nodiscard]] Index line(Index row) const { return rows_[row].line; }
  /// Case-folded, with an underscore for each space, hyphen or full stop.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] bool has(std::string_view column) const { return find_column(column).has_value(); }

  /// Empty if the table has no such column. Takes constant time.
  [[nodiscard]] const std::string& text(Index row, std::string_view column) const;
  /// Absent for an empty cell, NA or a missing column.
  [[nodiscard]] double number(Index row, std::string_view column) const;

  /// The same for a formant in Hz, where 0 also means absent.
  [[nodiscard]] double frequency(Index row, std::string_view column) const;
  [[noreturn]] void fail(Index row, const std::string& cause) const;

  [[nodiscard]] std::filesystem::path get_path() const { return path_; }

  struct Row {
    Index line = 0;
    std::vector<std::string> cells;
  };

 private:
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view column) const;

  struct ColumnHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::string path_;
  char separator_ = ',';
  std::vector<std::string> columns_;
  /// Has no index for a name that several columns share.
  std::unordered_map<std::string, std::optional<std::size_t>, ColumnHash, std::equal_to<>>
      column_indices_;
  std::vector<Row> rows_;
};

}  // namespace glottis
