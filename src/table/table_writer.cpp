#include "table/table_writer.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "glottis/io/paths.hpp"
#include "io/text.hpp"

namespace glottis {

std::string format_text_cell(std::string_view text, TableStyle style) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_formula = first != text.npos && std::string_view("=+-@").contains(text[first]);
  // A formula needs a bracket to call a function, and '|' or '!' to refer outside its sheet.
  const bool is_executable = text.find_first_of("(|![") != text.npos;
  const bool is_escaped = is_formula && (is_executable || style == TableStyle::kSpreadsheet);
  // Spreadsheets split at semicolons and tabs too, depending on the locale.
  const bool is_quoted = text.find_first_of(",;\"\t\r\n") != text.npos;
  std::string cell(is_quoted ? 1 : 0, '"');
  if (is_escaped) cell += '\'';
  for (const char c : escape_invalid_utf8(text)) cell.append(c == '"' ? 2 : 1, c);
  return is_quoted ? cell + '"' : cell;
}

std::string format_path_cell(const std::string& path) {
  if (path == kStandardInputPath) return std::string(kStandardInputName);
  return format_text_cell(path.find_first_of("=+-@ \t\r\n") == 0 ? std::string("./").append(path)
                                                                 : path);
}

void append_number_cell(std::string& text, double value, int decimals) {
  static constexpr std::array kPowers{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
  if (!std::isfinite(value)) return;
  std::array<char, 32> buffer;
  char* const end = buffer.data() + buffer.size();
  if (decimals == ColumnInfo::kSignificantDigits) {
    text.append(buffer.data(),
                std::to_chars(buffer.data(), end, value, std::chars_format::general, 5).ptr);
  } else if (const double scaled = std::abs(value) * kPowers.at(decimals) + 0.5; scaled < 1e18) {
    // An integer prints several times as fast as std::to_chars prints a fraction.
    const auto units = static_cast<std::uint64_t>(scaled);
    char* first = end;
    int digit_count = 0;
    for (std::uint64_t rest = units; rest > 0 || digit_count <= decimals;
         rest /= 10, ++digit_count) {
      if (digit_count == decimals && digit_count > 0) *--first = '.';
      *--first = static_cast<char>('0' + rest % 10);
    }
    if (value < 0 && units > 0) *--first = '-';
    text.append(first, end - first);
  } else {
    text.append(buffer.data(), std::to_chars(buffer.data(), end, value).ptr);
  }
}

std::string format_table_header(std::string_view names, TableStyle style) {
  return std::string(style == TableStyle::kSpreadsheet ? "\xEF\xBB\xBF" : "").append(names) + '\n';
}

std::string format_csv_rows(const ResultTable& table, TableStyle style) {
  constexpr std::size_t kTypicalCellSize = 8;
  std::string text;
  text.reserve(table.row_count * table.columns.size() * kTypicalCellSize);
  std::vector<std::string> cells(table.columns.size());  // A text often repeats from row to row.
  for (std::size_t row = 0; row < table.row_count; ++row) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const auto& [info, numbers, texts] = table.columns[index];
      if (info.is_text()) {
        if (row == 0 || texts[row] != texts[row - 1])
          cells[index] = info.type == ColumnType::kPath ? format_path_cell(texts[row])
                                                        : format_text_cell(texts[row], style);
        text += cells[index];
      } else {
        append_number_cell(text, numbers[row], info.decimals);
      }
      text += index + 1 < cells.size() ? ',' : '\n';
    }
  }
  return text;
}

}  // namespace glottis
