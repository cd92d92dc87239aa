#include "correction_row.hpp"

#include <algorithm>
#include <set>

#include "edit_detection.hpp"
#include "glottis/core/options.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

// Fewer values than these are too few to show how a table was rounded, or that it was measured.
constexpr std::size_t kMinRoundingSampleCount = 6;
constexpr std::size_t kMinMeasurementCount = 12;
constexpr NumberRange kF0CorrectionRange{.min = 20, .max = 5000};

struct CellColumns {
  std::string value;
  std::string alias;  // "f1" for "f1_50".
  std::string bandwidth;
  std::string sd;
  std::string length;
  std::string nearey;
};

const CellColumns& get_cell_columns(std::size_t cell) {
  static const auto columns = [] {
    std::array<CellColumns, kCellCount> names{CellColumns{.value = "f0"}};
    for (std::size_t index = 1; index < kCellCount; ++index) {
      const std::string& name = get_cell_column(index);
      names[index] = {.value = name,
                      .alias = get_cell_point(index) == kMiddlePoint ? name.substr(0, 2) : "",
                      .bandwidth = 'b' + name.substr(1),
                      .sd = name + "_sd",
                      .length = name + "_length",
                      .nearey = name + "_nearey"};
    }
    return names;
  }();
  return columns[cell];
}

// An empty name must not match the unnamed column of row numbers that R and pandas write.
bool has_named_column(const Table& table, const std::string& column) {
  return !column.empty() && table.has(column);
}

bool is_none(const Table& table, Index row, const std::string& column) {
  return !column.empty() && to_ascii_lower(table.text(row, column)) == "none";
}

bool is_integer_text(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

double read_optional_number(const Table& table, Index row, const std::string& column) {
  return column.empty() || is_none(table, row, column) ? kAbsent : table.number(row, column);
}

double read_cell_value(const Table& table, Index row, std::size_t cell) {
  const CellColumns& columns = get_cell_columns(cell);
  if (cell == kF0Cell) {
    const double f0 = read_optional_number(table, row, columns.value);
    if (f0 == 0) return kAbsent;
    if (f0 < kF0CorrectionRange.min || f0 > kF0CorrectionRange.max) {
      table.fail(row, std::format("f0 must be from {} to {} Hz, got {}", kF0CorrectionRange.min,
                                  kF0CorrectionRange.max, f0));
    }
    return f0;
  }
  const auto read_frequency = [&](const std::string& column) {
    return column.empty() || is_none(table, row, column) ? kAbsent : table.frequency(row, column);
  };
  const double value = read_frequency(columns.value);
  const double alias_value = read_frequency(columns.alias);
  if (std::abs(value - alias_value) > 0) {
    table.fail(row, std::format("it has two values for {}: {} and, in {}, {}", columns.value, value,
                                columns.alias, alias_value));
  }
  return is_present(value) ? value : alias_value;
}

std::optional<bool> read_boolean(const Table& table, Index row, std::string_view column) {
  const std::string text = to_ascii_lower(table.text(row, column));
  const auto matches_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, text);
  };
  if (matches_any({"", "na", "nan"})) return std::nullopt;
  if (matches_any({"x", "y", "yes", "t", "true"})) return true;
  if (matches_any({"n", "no", "f", "false"})) return false;
  const double value =
      text.find_first_not_of("01.,") == std::string::npos ? table.number(row, column) : kAbsent;
  if (value != 0 && value != 1) {
    table.fail(row,
               std::format("{} must be 1, 0 or empty, got '{}'", column, table.text(row, column)));
  }
  return value == 1;
}

NormalisedCells read_normalised_cells(const Table& table, Index row) {
  NormalisedCells cells{.length_cm = table.number(row, "length_cm")};
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    cells.length[cell] = read_optional_number(table, row, get_cell_columns(cell).length);
    cells.nearey[cell] = read_optional_number(table, row, get_cell_columns(cell).nearey);
  }
  return cells;
}

std::optional<TokenCells> read_baseline(const Table& table, Index row) {
  const std::string& text = table.text(row, "baseline");
  if (text.empty() || to_ascii_lower(text) == "na") return std::nullopt;
  const std::optional<TokenCells> baseline = parse_baseline(text);
  if (!baseline) {
    table.fail(row, std::format("baseline '{}' is damaged; copy it from the vowel table again, or "
                                "empty the cell",
                                text));
  }
  return baseline;
}

// The formats of a table's formant values. The arrays are for values below and from 1000 Hz.
struct FormantStatistics {
  std::size_t empty_count = 0;
  std::size_t whole_count = 0;
  std::size_t zero_decimal_count = 0;
  std::array<std::size_t, 2> value_counts{};
  std::array<std::size_t, 2> tens_counts{};
  std::set<double> irregular_values;  // At most `kMinMeasurementCount`.

  void add_value(double value) {
    if (!is_present(value)) {
      ++empty_count;
      return;
    }
    const std::size_t magnitude = value < 1000 ? 0 : 1;
    ++value_counts[magnitude];
    if (is_multiple_of(value, 10)) ++tens_counts[magnitude];
    if (is_multiple_of(value, 1)) ++whole_count;
    if (!is_multiple_of(value, 5) && irregular_values.size() < kMinMeasurementCount)
      irregular_values.insert(value);
  }
};

FormantStatistics compute_formant_statistics(const Table& table, CellSet cells,
                                             bool has_derived_columns) {
  FormantStatistics statistics;
  for (Index row = 0; row < table.rows(); ++row) {
    if (!table.text(row, "time").empty() && !has_derived_columns) continue;
    for (std::size_t cell = 1; cell < kCellCount; ++cell) {
      if (!cells[cell]) continue;
      statistics.add_value(read_cell_value(table, row, cell));
      if (table.text(row, get_cell_column(cell)).ends_with(".0")) ++statistics.zero_decimal_count;
    }
  }
  return statistics;
}

}  // namespace

CorrectionsLayout::CorrectionsLayout(const Table& table) : has_all_sd_columns(true) {
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const CellColumns& columns = get_cell_columns(cell);
    cells[cell] = table.has(columns.value) || has_named_column(table, columns.alias);
    if (cells[cell] && cell != kF0Cell && !table.has(columns.sd)) has_all_sd_columns = false;
    for (const std::string* column :
         {&columns.bandwidth, &columns.sd, &columns.length, &columns.nearey})
      has_derived_columns = has_derived_columns || has_named_column(table, *column);
  }
  const auto [empty_count, whole_count, zero_decimal_count, value_counts, tens_counts,
              irregular_values] = compute_formant_statistics(table, cells, has_derived_columns);
  const std::size_t value_count = value_counts[0] + value_counts[1];
  is_rounded = 4 * whole_count > 3 * value_count;
  // A tenth of measured values are whole.
  has_original_decimals =
      !is_rounded && zero_decimal_count >= 3 && 20 * zero_decimal_count >= value_count;
  resembles_measurements =
      irregular_values.size() == kMinMeasurementCount && 3 * empty_count < value_count;
  const bool is_copy = has_derived_columns || resembles_measurements || table.has("baseline");
  for (std::size_t magnitude = 0; magnitude < value_counts.size(); ++magnitude) {
    is_rounded_to_tens[magnitude] = is_copy && value_count >= kMinRoundingSampleCount &&
                                    is_rounded &&
                                    4 * tens_counts[magnitude] > 3 * value_counts[magnitude];
  }
}

double CorrectionsLayout::get_rounding_error(double value, std::size_t cell) const {
  if (is_rounded_to_tens[value < 1000 ? 0 : 1] && is_multiple_of(value, 10)) return 5.11;
  if (is_multiple_of(value, 1)) return 0.999;  // It may have been truncated.
  // One unit of the last decimal, in which instruction sets differ.
  return cell == kF0Cell && !is_multiple_of(value, 0.1) ? 0.011 : 0.11;
}

TokenKey read_token_key(const Table& table, Index row) {
  const std::string& id = table.text(row, "token");
  return {.id = to_ascii_lower(id) == "na" ? "" : id,
          .speaker = table.text(row, "speaker"),
          .label = table.text(row, "label"),
          .time = table.number(row, "time"),
          .times = {.start = table.number(row, "start"), .end = table.number(row, "end")}};
}

TokenCells read_token_cells(const Table& table, Index row) {
  TokenCells cells{.corrected = parse_cell_set(table.text(row, "corrected"))};
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    cells.values[cell] = read_cell_value(table, row, cell);
    cells.bandwidths[cell] = read_optional_number(table, row, get_cell_columns(cell).bandwidth);
    cells.sds[cell] = read_optional_number(table, row, get_cell_columns(cell).sd);
  }
  return cells;
}

std::size_t count_formant_values(const TokenCells& cells) {
  return std::count_if(cells.values.begin() + 1, cells.values.end(),
                       [](double value) { return is_present(value); });
}

CorrectionRow read_correction_row(const Table& table, Index row, const CorrectionsLayout& layout) {
  CorrectionRow result{.line = table.line(row),
                       .key = read_token_key(table, row),
                       .word = table.text(row, "word"),
                       .vowel = table.text(row, "vowel"),
                       .cells = read_token_cells(table, row),
                       .exclude = read_boolean(table, row, "exclude")};
  const TokenKey& key = result.key;
  if (key.id.empty() && !is_present(key.time) && !is_present(key.times.start))
    table.fail(row, "it needs a value in the column 'token', 'time' or 'start'");
  // A copied `excluded` of 0 is the default and states nothing.
  const std::optional<bool> excluded = read_boolean(table, row, "excluded");
  if (excluded == true) {
    result.has_conflicting_exclusion = result.exclude == false;
    result.exclude = true;
  }

  const std::optional<TokenCells> baseline = read_baseline(table, row);
  const std::size_t value_count = count_formant_values(result.cells);
  const bool is_whole_copy = layout.has_derived_columns && is_present(key.times.end) &&
                             value_count > 2 * kMeasuredFormants;
  result.has_baseline = baseline.has_value();
  result.is_typed = !baseline && is_present(key.time) && !is_whole_copy;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const CellColumns& columns = get_cell_columns(cell);
    result.cleared[cell] = is_none(table, row, columns.value) || is_none(table, row, columns.alias);
    const bool has_value = is_present(result.cells.values[cell]);
    result.retyped[cell] = layout.has_original_decimals && cell != kF0Cell &&
                           is_integer_text(table.text(row, columns.value));
    if (result.cleared[cell] || (result.is_typed && has_value)) {
      result.origins[cell] = CellOrigin::kUser;
    } else if (!layout.cells[cell] || (is_present(key.time) && !has_value)) {
      result.origins[cell] = CellOrigin::kCopied;
    }
  }
  if (baseline) {
    compare_with_baseline(result, *baseline, layout);
  } else if (!result.is_typed) {
    check_redundant_columns(result, read_normalised_cells(table, row), layout);
  }
  if (result.is_typed && !result.exclude && !excluded &&
      !std::ranges::contains(result.origins, CellOrigin::kUser))
    table.fail(row, "it has no value in a column such as 'f1_50' or 'exclude'");
  return result;
}

}  // namespace glottis
