#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <string_view>

#include "measured_token.hpp"

/// The cells of a vowel table's row that a user can correct, and the `baseline` column that records
/// their measured values.
namespace glottis {

/// Cell 0 is `f0`. The others are `f1_20` to `f3_80`, in the table's order.
inline constexpr std::size_t kF0Cell = 0;
inline constexpr std::size_t kCellCount = 1 + kMeasuredFormants * kTokenPoints.size();

using CellValues = std::array<double, kCellCount>;
using CellSet = std::bitset<kCellCount>;

constexpr std::size_t get_cell(std::size_t formant, std::size_t point) {
  return 1 + formant * kTokenPoints.size() + point;
}
constexpr std::size_t get_cell_formant(std::size_t cell) {
  return (cell - 1) / kTokenPoints.size();
}
constexpr std::size_t get_cell_point(std::size_t cell) { return (cell - 1) % kTokenPoints.size(); }

/// The table holds each cell as a multiple of the reciprocal of this.
constexpr double get_cell_steps_per_hz(std::size_t cell) { return cell == kF0Cell ? 100 : 10; }

const std::string& get_cell_column(std::size_t cell);

/// Parses the `corrected` column: column names separated by spaces.
CellSet parse_cell_set(std::string_view columns);

/// In Hz, at the table's precision. `f0` has no bandwidth or standard deviation.
struct TokenCells {
  CellValues values{};
  CellValues bandwidths{};
  CellValues sds{};
  CellSet corrected;  ///< The cells that hold a user's value instead of a measurement.
};

TokenCells get_token_cells(const MeasuredToken& token);

/// Stores a user's `value`, or clears the cell if it is absent, and adds the cell to `corrected`.
void correct_cell(MeasuredToken& token, std::size_t cell, double value);

/// Encodes `values` and `corrected` as letters and digits with a checksum. The text starts with a
/// letter and ignores letter case, so a spreadsheet neither rounds nor reformats it.
std::string format_baseline(const TokenCells& cells);

/// The inverse of `format_baseline`. Returns nothing if `text` is damaged.
std::optional<TokenCells> parse_baseline(std::string_view text);

}  // namespace glottis
