#include "glottis/table/result_table.hpp"

#include <ranges>

#include "table/column_list.hpp"

namespace glottis {

void ResultTable::append(const ResultTable& other) {
  if (columns.empty()) {
    *this = other;
    return;
  }
  for (auto&& [column, more] : std::views::zip(columns, other.columns)) {
    column.numbers.insert(column.numbers.end(), more.numbers.begin(), more.numbers.end());
    column.texts.insert(column.texts.end(), more.texts.begin(), more.texts.end());
  }
  row_count += other.row_count;
}

std::string join_column_names(std::span<const ColumnInfo> schema) {
  std::string names;
  for (const ColumnInfo& column : schema)
    names.append(names.empty() ? "" : ",").append(column.name);
  return names;
}

void ColumnListBase::append_projected(const ColumnListBase& other, const Projection& project,
                                      std::string_view prefix) {
  for (Column column : other.columns_) {
    column.info.name.insert(0, prefix);
    column.get_number = [=, get = column.get_number](const void* row) { return get(project(row)); };
    column.get_text = [=, get = column.get_text](const void* row) { return get(project(row)); };
    columns_.push_back(std::move(column));
  }
}

void ColumnListBase::add_column(ColumnInfo info, NumberGetter get_number, TextGetter get_text) {
  columns_.push_back({.info = std::move(info),
                      .get_number = std::move(get_number),
                      .get_text = std::move(get_text)});
}

namespace {

ColumnInfo make_file_column() {
  return {.name = "file", .type = ColumnType::kPath, .description = "The sound's path, or `stdin`"};
}

}  // namespace

std::vector<ColumnInfo> ColumnListBase::get_schema(FileColumn file_column) const {
  std::vector<ColumnInfo> schema;
  if (file_column == FileColumn::kIncluded) schema.push_back(make_file_column());
  for (const Column& column : columns_) schema.push_back(column.info);
  return schema;
}

ResultTable ColumnListBase::tabulate_rows(const void* rows, std::size_t row_size,
                                          std::size_t row_count,
                                          const std::optional<std::string>& path) const {
  ResultTable table{.row_count = row_count};
  table.columns.reserve(columns_.size() + 1);
  if (path)
    table.columns.push_back({.info = make_file_column(), .texts = std::vector(row_count, *path)});
  for (const auto& [info, get_number, get_text] : columns_) {
    ResultColumn& column = table.columns.emplace_back(info);
    info.is_text() ? column.texts.resize(row_count) : column.numbers.resize(row_count);
    for (std::size_t index = 0; index < row_count; ++index) {
      const void* row = static_cast<const std::byte*>(rows) + index * row_size;
      if (info.is_text()) {
        column.texts[index] = get_text(row);
      } else {
        column.numbers[index] = get_number(row);
      }
    }
  }
  return table;
}

}  // namespace glottis
