#pragma once

#include <functional>
#include <optional>
#include <span>

#include "glottis/table/result_table.hpp"

namespace glottis {

enum class FileColumn : bool { kOmitted, kIncluded };

/// The part of `ColumnList` that does not depend on the row's type, so that it is compiled once.
class ColumnListBase {
 public:
  [[nodiscard]] std::vector<ColumnInfo> get_schema(
      FileColumn file_column = FileColumn::kIncluded) const;

 protected:
  using NumberGetter = std::function<double(const void* row)>;
  using TextGetter = std::function<std::string(const void* row)>;
  using Projection = std::function<const void*(const void* row)>;

  void add_column(ColumnInfo info, NumberGetter get_number, TextGetter get_text);
  void append_projected(const ColumnListBase& other, const Projection& project,
                        std::string_view prefix);
  [[nodiscard]] ResultTable tabulate_rows(const void* rows, std::size_t row_size,
                                          std::size_t row_count,
                                          const std::optional<std::string>& path) const;

 private:
  struct Column {
    ColumnInfo info;
    NumberGetter get_number;
    TextGetter get_text;
  };

  std::vector<Column> columns_;
};

/// A task's columns. CSV, Python's arrays and docs/columns.md all come from this list. Each getter
/// is a member pointer of `Row` or a function of one.
template <class Row>
class ColumnList : public ColumnListBase {
 public:
  using Text = std::string_view;

  template <class Getter>
  void add_number(std::string name, Text unit, int decimals, Getter get, Text description) {
    add_numeric(ColumnInfo{.name = std::move(name),
                           .unit = unit,
                           .decimals = decimals,
                           .description = description},
                get);
  }

  template <class Getter>
  void add_integer(std::string name, Getter get, Text description) {
    add_numeric(
        ColumnInfo{
            .name = std::move(name), .type = ColumnType::kInteger, .description = description},
        get);
  }

  template <class Getter>
  void add_flag(std::string name, Getter get, Text description) {
    add_numeric(
        ColumnInfo{.name = std::move(name), .type = ColumnType::kFlag, .description = description},
        get);
  }

  template <class Getter>
  void add_text(std::string name, Getter get, Text description) {
    add_column(
        ColumnInfo{.name = std::move(name), .type = ColumnType::kText, .description = description},
        nullptr, [get](const void* row) { return std::string(std::invoke(get, cast_row(row))); });
  }

  /// Adds the columns of the part of a row that `project` returns a reference to.
  template <class Part, class Project>
  void append(const ColumnList<Part>& columns, Project project, Text prefix = "") {
    append_projected(
        columns,
        [project](const void* row) -> const Part* { return &std::invoke(project, cast_row(row)); },
        prefix);
  }

  /// With a `path`, the first column is `file`.
  [[nodiscard]] ResultTable tabulate(std::span<const Row> rows,
                                     const std::optional<std::string>& path = {}) const {
    return tabulate_rows(rows.data(), sizeof(Row), rows.size(), path);
  }

 private:
  static const Row& cast_row(const void* row) { return *static_cast<const Row*>(row); }

  template <class Getter>
  void add_numeric(ColumnInfo info, Getter get) {
    add_column(
        std::move(info),
        [get](const void* row) { return static_cast<double>(std::invoke(get, cast_row(row))); },
        nullptr);
  }
};

/// Such as "f1_sd", for formant index 0.
inline std::string name_formant_column(std::string_view prefix, std::size_t index,
                                       std::string_view suffix = "") {
  return std::string(prefix).append(std::to_string(index + 1)).append(suffix);
}

}  // namespace glottis
