#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/table_reader.hpp"
#include "token_cells.hpp"
#include "token_index.hpp"

/// Parsing of a corrections table, whose rows are either typed or copied from a vowel table.
namespace glottis {

/// Where the content of a cell comes from.
enum class CellOrigin : std::uint8_t {
  kUnknown,
  kCopied,  ///< Equal to the vowel table that the row was copied from, or not given.
  kUser,    ///< The user's value; or empty, although the vowel table had a value.
};

/// What all rows of a corrections table share.
struct CorrectionsLayout {
  /// Throws if a formant is invalid.
  explicit CorrectionsLayout(const Table& table);

  /// The largest difference from the vowel table's value that rounding to `value` explains, in Hz.
  [[nodiscard]] double get_rounding_error(double value, std::size_t cell) const;

  CellSet cells;                     ///< Those that have a column.
  bool has_derived_columns = false;  ///< Bandwidths, standard deviations or normalised values.
  bool has_all_sd_columns = false;   ///< One for each formant column.
  bool is_rounded = false;           ///< Nearly all formants are whole numbers.
  /// Whole formants still end in ".0", as in the vowel table. A spreadsheet would remove that.
  bool has_original_decimals = false;
  /// It has many irregular values and few empty cells, as measurements do.
  bool resembles_measurements = false;
  /// For formants below 1000 Hz and from 1000 Hz up: all are multiples of 10.
  std::array<bool, 2> is_rounded_to_tens{};
};

struct CorrectionRow {
  Index line = 0;
  TokenKey key;
  std::string word;
  std::string vowel;
  TokenCells cells;
  CellSet cleared;  ///< The cells that say "none".
  CellSet retyped;  ///< The formants with no decimal in a table that `has_original_decimals`.
  std::optional<bool> exclude;
  bool has_conflicting_exclusion = false;  ///< `exclude` is false, and `excluded` is true.
  bool has_baseline = false;
  bool is_typed = false;    ///< Every value in it is the user's.
  bool has_source = false;  ///< The row that it was copied from has been found.
  std::array<CellOrigin, kCellCount> origins{};
  std::vector<std::string> ignored_edits;  ///< Edited columns that cannot be corrected.
};

/// Sets the `origins` that follow from the row alone. Throws if a cell is invalid.
CorrectionRow read_correction_row(const Table& table, Index row, const CorrectionsLayout& layout);

/// These two also read the rows of a vowel table.
TokenKey read_token_key(const Table& table, Index row);
TokenCells read_token_cells(const Table& table, Index row);

/// Whether `value` is a multiple of `step`, allowing for a round trip through a 32-bit float.
inline bool is_multiple_of(double value, double step) {
  return std::abs(std::remainder(value, step)) <= 1e-7 * std::abs(value);
}

/// The number of formant cells that hold a value.
std::size_t count_formant_values(const TokenCells& cells);

}  // namespace glottis
