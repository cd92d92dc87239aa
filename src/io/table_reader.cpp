#include "io/table_reader.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "glottis/core/error.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

// Rows of RFC 4180, with any separator and line end.
class RowScanner {
 public:
  RowScanner(std::string_view text, char separator) : text_(text), separator_(separator) {}

  [[nodiscard]] bool is_at_end() const { return text_.empty(); }
  [[nodiscard]] bool is_in_quotes() const { return is_in_quotes_; }

  Table::Row read_row() {
    Table::Row row{.line = line_, .cells = {}};
    std::string cell;
    bool is_cell_blank = true;
    while (!text_.empty()) {
      const char c = read_character();
      if (c == '"' && is_in_quotes_ && text_.starts_with('"')) {
        cell += read_character();
      } else if (c == '"' && (is_in_quotes_ || is_cell_blank)) {
        is_in_quotes_ = !is_in_quotes_;
      } else if (c == '\n' && !is_in_quotes_) {
        break;
      } else if (c == separator_ && !is_in_quotes_) {
        row.cells.emplace_back(trim_whitespace(std::exchange(cell, {})));
        is_cell_blank = true;
      } else {
        cell += c;
        is_cell_blank = is_cell_blank && c == ' ';
      }
    }
    row.cells.emplace_back(trim_whitespace(cell));
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    return row;
  }

 private:
  char read_character() {
    if (text_.starts_with("\r\n")) text_.remove_prefix(1);
    const char c = text_.front() == '\r' ? '\n' : text_.front();
    text_.remove_prefix(1);
    if (c == '\n') ++line_;
    return c;
  }

  std::string_view text_;
  char separator_;
  Index line_ = 1;
  bool is_in_quotes_ = false;
};

constexpr int kMaxRowsBeforeHeader = 50;

// "F2 50", "f2-50" and R's "f2.50" all name the column f2_50.
std::string fold_column_name(std::string_view name) {
  std::string folded = fold_text(name);
  std::ranges::replace_if(folded, [](char c) { return c == ' ' || c == '-' || c == '.'; }, '_');
  return folded;
}

struct TableHeader {
  std::vector<std::string> columns;
  char separator;
  RowScanner rest;
};

// The separator is the one that splits a header with the required names into the most columns.
TableHeader find_header(std::string_view text, const std::vector<std::string>& required) {
  std::optional<TableHeader> best;
  for (const char separator : {',', ';', '\t', '|'}) {
    RowScanner scanner(text, separator);
    for (int index = 0; index < kMaxRowsBeforeHeader && !scanner.is_at_end(); ++index) {
      std::vector<std::string> cells = scanner.read_row().cells;
      std::ranges::transform(cells, cells.begin(), fold_column_name);
      const auto has_column = [&](const std::string& name) {
        return std::ranges::contains(cells, name);
      };
      if (!std::ranges::all_of(required, has_column)) continue;
      if (!best || cells.size() > best->columns.size())
        best = {.columns = cells, .separator = separator, .rest = scanner};
      break;
    }
  }
  if (best) return *best;
  std::string names;
  for (const std::string& name : required) names += (names.empty() ? "" : ", ") + name;
  throw Error("no header row has the required columns: {}", names);
}

}  // namespace

Table::Table(const std::filesystem::path& path, const std::vector<std::string>& required,
             const std::string& encoding) try
    : path_(path.string()) {
  const std::string text = read_text(path, encoding);
  auto [columns, separator, scanner] = find_header(text, required);
  columns_ = std::move(columns);
  separator_ = separator;
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const auto [entry, is_new] = column_indices_.try_emplace(columns_[index], index);
    if (!is_new) entry->second.reset();
  }
  while (!scanner.is_at_end()) {
    Row row = scanner.read_row();
    require(!scanner.is_in_quotes(), "line {} has an unterminated quotation mark", row.line);
    require(row.cells.size() <= columns_.size(), "line {} has more cells ({}) than the header ({})",
            row.line, row.cells.size(), columns_.size());
    if (!row.cells.empty()) rows_.push_back(std::move(row));
  }
} catch (const Error& error) {
  throw Error("{}: {}", path.string(), error.what());
}

std::optional<std::size_t> Table::find_column(std::string_view column) const {
  const auto entry = column_indices_.find(column);
  if (entry == column_indices_.end()) return std::nullopt;
  require(entry->second.has_value(), "{}: two columns are named '{}'", path_, column);
  return entry->second;
}

const std::string& Table::text(Index row, std::string_view column) const {
  static const std::string empty_cell;
  const std::optional<std::size_t> index = find_column(column);
  return index && *index < rows_[row].cells.size() ? rows_[row].cells[*index] : empty_cell;
}

double Table::number(Index row, std::string_view column) const {
  const std::string& cell = text(row, column);
  std::string digits = to_ascii_lower(cell.starts_with('+') ? cell.substr(1) : cell);
  if (digits.empty() || contains_word("na n/a #n/a nan --undefined--", digits)) return kAbsent;
  // A comma is decimal if semicolons separate the cells, or if it cannot be a thousands separator.
  const std::size_t comma = digits.find(',');
  const bool may_group_thousands =
      comma <= 3 && comma + 4 == digits.size() && !digits.starts_with('0');
  if (comma != std::string::npos && (separator_ == ';' || !may_group_thousands))
    digits[comma] = '.';
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) {
    fail(row,
         std::string(column) + " is '" + cell + "'; write it as a plain number, such as 1234.5");
  }
  return value;
}

double Table::frequency(Index row, std::string_view column) const {
  const double value = number(row, column);
  if (value == 0) return kAbsent;
  if (value < 50 || value > 20000) {
    fail(row, std::string(column) + " is '" + text(row, column) +
                  "'; formants must be in Hz, from 50 to 20000");
  }
  return value;
}

void Table::fail(Index row, const std::string& cause) const {
  throw Error("{}: line {}: {}", path_, rows_[row].line, cause);
}

}  // namespace glottis
