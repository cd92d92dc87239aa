#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/export.hpp"

namespace glottis {

enum class ColumnType : std::uint8_t { kNumber, kInteger, kFlag, kText, kPath };

struct ColumnInfo {
  /// For `decimals`: five significant digits, for a value of any magnitude.
  static constexpr int kSignificantDigits = -1;

  std::string name;
  ColumnType type = ColumnType::kNumber;
  std::string_view unit;  ///< Empty if there is none.
  int decimals = 0;       ///< In CSV.
  std::string_view description;

  [[nodiscard]] bool is_text() const {
    return type == ColumnType::kText || type == ColumnType::kPath;
  }
};

struct ResultColumn {
  ColumnInfo info;
  std::vector<double> numbers;     ///< Unrounded, and NaN where absent. Empty in a text column.
  std::vector<std::string> texts;  ///< Empty in any other.
};

/// Typed results, by column.
struct GLOTTIS_API ResultTable {
  std::vector<ResultColumn> columns;
  std::size_t row_count = 0;

  /// Adds the rows of a table with the same columns. A table with no columns takes those of
  /// `other`.
  void append(const ResultTable& other);
};

enum class TableStyle : std::uint8_t {
  kPlain,        ///< For R and pandas: only text that a spreadsheet could execute is escaped.
  kSpreadsheet,  ///< For Excel: a byte order mark, and everything that starts like a formula is
                 ///< escaped.
};

/// The names, separated by commas.
GLOTTIS_API std::string join_column_names(std::span<const ColumnInfo> schema);

/// The header row, from the result of `join_column_names`.
GLOTTIS_API std::string format_table_header(std::string_view names,
                                            TableStyle style = TableStyle::kPlain);

/// Numbers ignore the locale, and an absent one is an empty cell.
GLOTTIS_API std::string format_csv_rows(const ResultTable& table,
                                        TableStyle style = TableStyle::kPlain);

}  // namespace glottis
