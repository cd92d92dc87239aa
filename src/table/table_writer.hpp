#pragma once

#include <string>
#include <string_view>

#include "glottis/table/result_table.hpp"

/// CSV cells.
namespace glottis {

/// Text as one cell, which no spreadsheet will execute.
std::string format_text_cell(std::string_view text, TableStyle style = TableStyle::kPlain);

/// A path as one cell. One that starts like a formula gains "./", and so stays a valid path.
std::string format_path_cell(const std::string& path);

/// Appends `value` with 0 to 9 `decimals` or `ColumnInfo::kSignificantDigits`; nothing if it is not
/// finite.
void append_number_cell(std::string& text, double value, int decimals);

}  // namespace glottis
