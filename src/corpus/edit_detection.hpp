#pragma once

#include <span>

#include "correction_row.hpp"

/// Separates the user's edits in a copied row from the measurements that were copied with them.
/// The functions are in order of decreasing certainty; each sets `CorrectionRow::origins`.
namespace glottis {

/// Decides every cell, from the row's own `baseline` column.
void compare_with_baseline(CorrectionRow& row, const TokenCells& baseline,
                           const CorrectionsLayout& layout);

/// The columns that are proportional to a row's formants.
struct NormalisedCells {
  CellValues length{};
  CellValues nearey{};
  double length_cm = kAbsent;
};

/// Decides the cells that `corrected`, the bandwidths and the normalised columns account for.
void check_redundant_columns(CorrectionRow& row, const NormalisedCells& normalised,
                             const CorrectionsLayout& layout);

/// A row, and the values of the same token in a table that it may have been copied from.
struct SourceCandidate {
  CorrectionRow* row = nullptr;
  TokenCells source;
  CellSet unreliable;  ///< The cells of `source` that may differ from what the row was copied from.
};

/// Decides the rows that agree well enough with their source, all of which come from one table.
/// With `is_named_by_user`, a few rows need no such evidence. Returns whether the table was used.
bool compare_with_source(std::span<const SourceCandidate> candidates,
                         const CorrectionsLayout& layout, bool is_named_by_user);

/// The cells that `infer_remaining_origins` could not prove to be edits or copies.
struct UnprovenCells {
  CellSet presumed_copied;  ///< Consistent with a stale measurement. Not applied.
  CellSet presumed_edited;  ///< Inconsistent with one. Applied.
  CellSet ambiguous;        ///< Not applied.
};

/// Decides the remaining values by their format and by their distance from the current measurement.
UnprovenCells infer_remaining_origins(CorrectionRow& row, const TokenCells& measured,
                                      TimeRange token_times, const CorrectionsLayout& layout);

}  // namespace glottis
