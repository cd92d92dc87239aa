#include "edit_detection.hpp"

#include <algorithm>
#include <ranges>

namespace glottis {
namespace {

// Nobody corrects a frequency by less than this fraction, but changed weights move it by less.
constexpr double kDriftFraction = 0.005;
// The same for a bandwidth or standard deviation.
constexpr double kDerivedDriftFraction = 0.03;
// This many equal values do not agree by chance.
constexpr int kMinEqualValueCount = 6;
// The same for bandwidths and standard deviations, which span a narrower range.
constexpr int kMinDerivedCount = 4;
constexpr int kMinRoundedDerivedCount = 12;
// A normalised value confirms a formant only if it determines it within this fraction.
constexpr double kMaxConfirmationError = 0.02;
// Stands in for the standard deviation of `f0`, or of a formant that has none.
constexpr double kDefaultRelativeSd = 0.03;
// The tract length in cm that the `_length` columns are scaled to.
constexpr double kNormalisedLengthCm = 17.5;

bool is_equal_after_rounding(double value, double source_value, std::size_t cell,
                             const CorrectionsLayout& layout) {
  if (!is_present(value) || !is_present(source_value))
    return is_present(value) == is_present(source_value);
  return std::abs(value - source_value) <= layout.get_rounding_error(value, cell);
}

// Whether `value` has the table's decimals, which a typed value rarely has.
bool has_table_decimals(double value, std::size_t cell) {
  return !is_multiple_of(value, 1) && is_multiple_of(value, 1 / get_cell_steps_per_hz(cell));
}

// The possible values of the ratio of a formant to its normalised value.
struct RatioBounds {
  double min = 0;
  double max = HUGE_VAL;

  [[nodiscard]] bool intersects(RatioBounds other) const {
    return min <= other.max && other.min <= max;
  }
  [[nodiscard]] double get_relative_width() const { return 1 - min / max; }
};

RatioBounds compute_ratio_bounds(double numerator, double numerator_error, double denominator,
                                 double denominator_error) {
  return {.min = (numerator - numerator_error) / (denominator + denominator_error),
          .max = (numerator + numerator_error) / std::max(denominator - denominator_error, 0.0)};
}

// Half a unit of the last decimal that `value` has, with a margin for the value's own rounding.
double get_decimal_error(double value, double finest_step) {
  double step = 1;
  while (step > 1.5 * finest_step && !is_multiple_of(value, step)) step /= 10;
  return 0.51 * step + 0.5 * finest_step;
}

// All formants of a row share one ratio to their normalised values, which lies within `prior`. A
// formant with another ratio was edited.
void check_common_ratio(CorrectionRow& row, const std::map<std::size_t, RatioBounds>& ratios,
                        RatioBounds prior) {
  RatioBounds common = prior;
  std::ptrdiff_t best_count = 1;
  for (const RatioBounds& ratio : std::views::values(ratios)) {
    const auto count = std::ranges::count_if(
        std::views::values(ratios), [&](RatioBounds other) { return ratio.intersects(other); });
    if (!ratio.intersects(prior)) {
      // The formants agree with one another, so it is the prior that was changed.
      if (count >= 3 && count == std::ssize(ratios)) return;
      continue;
    }
    const bool is_narrower = ratio.get_relative_width() < common.get_relative_width();
    if (count > best_count || (count > 1 && count == best_count && is_narrower)) {
      common = {.min = std::max(ratio.min, prior.min), .max = std::min(ratio.max, prior.max)};
      best_count = count;
    }
  }
  for (const auto& [cell, ratio] : ratios) {
    if (row.origins[cell] != CellOrigin::kUnknown) continue;
    if (!ratio.intersects(common)) {
      row.origins[cell] = CellOrigin::kUser;
    } else if (ratio.get_relative_width() + common.get_relative_width() < kMaxConfirmationError) {
      row.origins[cell] = CellOrigin::kCopied;
    }
  }
}

struct SourceAgreement {
  int equal_count = 0;      // Of formants.
  int different_count = 0;  // Includes `drift_count`.
  int drift_count = 0;
  int derived_count = 0;  // Of bandwidths and standard deviations.
  int different_derived_count = 0;
  std::vector<std::string> edited_derived_columns;

  [[nodiscard]] bool is_conclusive() const {
    return equal_count >= kMinEqualValueCount && equal_count >= different_count &&
           20 * drift_count <= equal_count;
  }
};

SourceAgreement compute_agreement(const SourceCandidate& candidate,
                                  const CorrectionsLayout& layout) {
  const TokenCells& cells = candidate.row->cells;
  const TokenCells& source = candidate.source;
  SourceAgreement agreement;
  for (std::size_t cell = 1; cell < kCellCount; ++cell) {
    const auto compare_derived = [&](double value, double source_value, auto get_column) {
      if (!is_present(value) || !is_present(source_value)) return;
      ++agreement.derived_count;
      if (is_equal_after_rounding(value, source_value, cell, layout)) return;
      ++agreement.different_derived_count;
      if (std::abs(value - source_value) > kDerivedDriftFraction * source_value)
        agreement.edited_derived_columns.push_back(get_column());
    };
    const std::string& column = get_cell_column(cell);
    compare_derived(cells.bandwidths[cell], source.bandwidths[cell],
                    [&] { return 'b' + column.substr(1); });
    compare_derived(cells.sds[cell], source.sds[cell], [&] { return column + "_sd"; });

    const double value = cells.values[cell];
    const double difference = std::abs(value - source.values[cell]);
    if (!is_present(difference) || source.corrected[cell] || candidate.unreliable[cell]) continue;
    if (difference <= layout.get_rounding_error(value, cell)) {
      ++agreement.equal_count;
      continue;
    }
    ++agreement.different_count;
    const bool is_typed = !layout.is_rounded && !has_table_decimals(value, cell);
    if (difference < kDriftFraction * value && !is_typed) ++agreement.drift_count;
  }
  return agreement;
}

bool is_copied_from_source(const SourceAgreement& agreement, bool is_table_conclusive,
                           const CorrectionsLayout& layout) {
  if (10 * agreement.different_derived_count > agreement.derived_count) return false;
  if (is_table_conclusive) return agreement.equal_count > 0 || agreement.drift_count == 0;
  if (agreement.is_conclusive()) return true;
  if (layout.is_rounded) {
    return agreement.derived_count >= kMinRoundedDerivedCount && agreement.drift_count == 0 &&
           agreement.equal_count >= agreement.different_count;
  }
  return agreement.derived_count >= kMinDerivedCount &&
         (agreement.drift_count == 0 || agreement.different_derived_count == 0);
}

// Sets the origins that the candidate's source decides. Returns whether it matched a copied value.
bool assign_origins_from_source(const SourceCandidate& candidate, bool are_equal_values_copied,
                                const CorrectionsLayout& layout) {
  CorrectionRow& row = *candidate.row;
  const TokenCells& source = candidate.source;
  bool has_copied_value = false;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    CellOrigin& origin = row.origins[cell];
    const double value = row.cells.values[cell];
    // A source may contradict a normalised value, which is less precise, but not an edit.
    const bool is_open =
        origin == CellOrigin::kUnknown || (origin == CellOrigin::kCopied && is_present(value));
    if (!is_open) continue;
    const bool is_equal = is_equal_after_rounding(value, source.values[cell], cell, layout);
    const bool has_equal_value = is_equal && is_present(value);
    if (source.corrected[cell]) {
      if (has_equal_value) origin = CellOrigin::kUser;
    } else if (candidate.unreliable[cell]) {
      continue;
    } else if (row.has_source) {
      origin = is_equal ? CellOrigin::kCopied : CellOrigin::kUser;
      has_copied_value = has_copied_value || has_equal_value;
    } else if (has_equal_value && are_equal_values_copied && origin == CellOrigin::kUnknown) {
      origin = CellOrigin::kCopied;
      has_copied_value = true;
    }
  }
  return has_copied_value;
}

// The distance between a row's value and the current measurement, in their combined standard
// deviations. Absent if there is no current measurement.
double compute_distance(const TokenCells& cells, const TokenCells& measured, std::size_t cell) {
  const double measured_sd = is_present(measured.sds[cell])
                                 ? measured.sds[cell]
                                 : kDefaultRelativeSd * measured.values[cell];
  const double row_sd = is_present(cells.sds[cell]) ? cells.sds[cell] : measured_sd;
  return std::abs(cells.values[cell] - measured.values[cell]) / std::hypot(row_sd, measured_sd);
}

// Two versions of a network see the same noise, so they differ by much less than their error bars:
// rarely by one standard deviation, and almost never by two.
constexpr double kUnusualDistance = 1;
constexpr double kImplausibleDistance = 2;

enum class Verdict : std::uint8_t { kEdited, kPresumedEdited, kPresumedCopied, kAmbiguous };

// Whether `value` is a multiple of 10 that the table's rounding does not explain.
bool is_round_value(double value, const CorrectionsLayout& layout) {
  return is_multiple_of(value, 10) && !layout.is_rounded_to_tens[1];
}

// Whether the user has edited the middle point of the formant track that `cell` belongs to.
bool is_middle_point_edited(const CorrectionRow& row, std::size_t cell) {
  return cell != kF0Cell &&
         row.origins[get_cell(get_cell_formant(cell), kMiddlePoint)] == CellOrigin::kUser;
}

// Judges a value of a copied row on the assumption that the sound and boundaries are unchanged.
Verdict judge_cell_by_distance(const CorrectionRow& row, std::size_t cell, double distance,
                               const CorrectionsLayout& layout) {
  if (!is_present(distance)) return Verdict::kAmbiguous;
  const double value = row.cells.values[cell];
  const bool looks_typed = !layout.is_rounded && is_multiple_of(value, 1);
  if (looks_typed && distance > kUnusualDistance) return Verdict::kPresumedEdited;
  if (cell == kF0Cell) {
    // A measured pitch may jump by an octave, so its distance alone does not show an edit.
    if (is_multiple_of(value, 0.1) && distance > kUnusualDistance)
      return row.has_source ? Verdict::kPresumedEdited : Verdict::kAmbiguous;
    return distance > kImplausibleDistance ? Verdict::kAmbiguous : Verdict::kPresumedCopied;
  }
  const bool is_track_edited = is_middle_point_edited(row, cell);
  if (distance > kImplausibleDistance)
    return is_track_edited || layout.is_rounded ? Verdict::kPresumedEdited : Verdict::kAmbiguous;
  const bool is_suspect =
      is_round_value(value, layout) &&
      (distance > kUnusualDistance / (looks_typed ? 2 : 1) || (looks_typed && is_track_edited));
  return is_suspect ? Verdict::kAmbiguous : Verdict::kPresumedCopied;
}

// For a row that is certainly a copy, where a value is stale unless there is evidence of an edit.
Verdict judge_cell_of_copy(const CorrectionRow& row, const TokenCells& measured, std::size_t cell,
                           bool have_boundaries_moved, const CorrectionsLayout& layout) {
  if (row.retyped[cell]) return Verdict::kPresumedEdited;
  bool has_measurement_changed = have_boundaries_moved;
  for (std::size_t other = 1; other < kCellCount; ++other) {
    if (row.origins[other] == CellOrigin::kCopied &&
        compute_distance(row.cells, measured, other) > kUnusualDistance)
      has_measurement_changed = true;
  }
  const Verdict verdict =
      judge_cell_by_distance(row, cell, compute_distance(row.cells, measured, cell), layout);
  if (!has_measurement_changed) return verdict;
  // A distant value may be an edit or a stale measurement, and a near one may be an edit too.
  const double value = row.cells.values[cell];
  const bool has_typed_format =
      !layout.is_rounded && is_multiple_of(value, 1) &&
      (is_round_value(value, layout) || is_middle_point_edited(row, cell));
  return verdict == Verdict::kPresumedCopied && !has_typed_format ? verdict : Verdict::kAmbiguous;
}

// For a row with a few columns, where a value is typed unless it resembles a stale measurement.
Verdict judge_cell_of_narrow_row(const CorrectionRow& row, const TokenCells& measured,
                                 std::size_t cell, bool have_boundaries_moved,
                                 const CorrectionsLayout& layout) {
  const double value = row.cells.values[cell];
  const bool has_other_purpose =
      count_formant_values(row.cells) > 1 || row.exclude == true || is_present(row.key.times.start);
  const bool has_measured_format =
      has_table_decimals(value, cell) || (!layout.is_rounded && !is_multiple_of(value, 10));
  if (!layout.resembles_measurements && !(has_measured_format && has_other_purpose)) {
    // A rounded copy of a few rows has the format of a typed table, so its values are reported.
    const bool may_be_copied =
        is_present(row.key.times.start) || (has_other_purpose && !is_multiple_of(value, 10));
    return may_be_copied ? Verdict::kPresumedEdited : Verdict::kEdited;
  }
  if (have_boundaries_moved) return Verdict::kAmbiguous;
  const bool is_distant = compute_distance(row.cells, measured, cell) > kUnusualDistance;
  if (is_distant && layout.resembles_measurements && is_multiple_of(value, 1))
    return Verdict::kPresumedEdited;
  // If the row's other values still equal the measurement to the last decimal, it has not changed.
  std::size_t equal_count = 0;
  for (std::size_t other = 1; other < kCellCount; ++other)
    equal_count += !layout.is_rounded && row.cells.values[other] == measured.values[other] ? 1 : 0;
  const bool is_unchanged = equal_count > 0 && 2 * equal_count >= count_formant_values(row.cells);
  // Equal formants say nothing about `f0`, which comes from another network.
  const bool may_be_stale = has_table_decimals(value, cell) &&
                            (cell == kF0Cell || (layout.resembles_measurements && !is_distant));
  return is_unchanged && !may_be_stale ? Verdict::kPresumedEdited : Verdict::kAmbiguous;
}

}  // namespace

void compare_with_baseline(CorrectionRow& row, const TokenCells& baseline,
                           const CorrectionsLayout& layout) {
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    if (row.origins[cell] != CellOrigin::kUnknown) continue;
    const bool is_copied =
        !baseline.corrected[cell] &&
        is_equal_after_rounding(row.cells.values[cell], baseline.values[cell], cell, layout);
    row.origins[cell] = is_copied ? CellOrigin::kCopied : CellOrigin::kUser;
  }
}

void check_redundant_columns(CorrectionRow& row, const NormalisedCells& normalised,
                             const CorrectionsLayout& layout) {
  const TokenCells& cells = row.cells;
  const auto has_any_value = [](const CellValues& values) {
    return std::ranges::any_of(values, [](double value) { return is_present(value); });
  };
  // In a vowel table, a formant has a standard deviation if and only if it was measured.
  const bool has_all_sds = layout.has_all_sd_columns && has_any_value(cells.sds);
  std::map<std::size_t, RatioBounds> length_ratios;
  std::map<std::size_t, RatioBounds> nearey_ratios;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    if (row.origins[cell] != CellOrigin::kUnknown) continue;
    const double value = cells.values[cell];
    const bool was_measured = is_present(cells.bandwidths[cell]) || is_present(cells.sds[cell]) ||
                              is_present(normalised.nearey[cell]);
    const bool was_empty = cell != kF0Cell && !was_measured &&
                           (has_all_sds || (layout.has_all_sd_columns && !is_present(value)));
    const bool has_extra_decimals =
        is_present(value) && !is_multiple_of(value, 1 / get_cell_steps_per_hz(cell));
    if (cells.corrected[cell] || has_extra_decimals ||
        (is_present(value) ? was_empty : was_measured)) {
      row.origins[cell] = CellOrigin::kUser;
    } else if (was_empty) {
      row.origins[cell] = CellOrigin::kCopied;
    } else if (is_present(value)) {
      const double error = layout.get_rounding_error(value, cell);
      if (const double length = normalised.length[cell]; length > 0) {
        length_ratios[cell] =
            compute_ratio_bounds(value, error, length, layout.get_rounding_error(length, cell));
      }
      if (const double nearey = normalised.nearey[cell]; nearey > 0)
        nearey_ratios[cell] =
            compute_ratio_bounds(value, error, nearey, get_decimal_error(nearey, 1e-4));
    }
  }
  const double length_cm = normalised.length_cm;
  check_common_ratio(row, length_ratios,
                     length_cm > 0 ? compute_ratio_bounds(kNormalisedLengthCm, 0, length_cm,
                                                          get_decimal_error(length_cm, 0.01))
                                   : RatioBounds{});
  check_common_ratio(row, nearey_ratios, {});
}

bool compare_with_source(std::span<const SourceCandidate> candidates,
                         const CorrectionsLayout& layout, bool is_named_by_user) {
  std::vector<SourceAgreement> agreements;
  SourceAgreement total;
  for (const SourceCandidate& candidate : candidates) {
    const SourceAgreement& agreement =
        agreements.emplace_back(compute_agreement(candidate, layout));
    total.equal_count += agreement.equal_count;
    total.different_count += agreement.different_count;
    total.drift_count += agreement.drift_count;
  }
  const bool is_table_conclusive =
      total.is_conclusive() ||
      (is_named_by_user && total.different_count < 2 * kMinEqualValueCount + 3 * total.equal_count);
  // Below this, equal values are too likely to be coincidences.
  const bool are_equal_values_copied = 2 * total.equal_count >= total.different_count;
  bool is_used = false;
  for (const auto& [candidate, agreement] : std::views::zip(candidates, agreements)) {
    CorrectionRow& row = *candidate.row;
    row.has_source = is_copied_from_source(agreement, is_table_conclusive, layout) ||
                     (is_named_by_user && is_table_conclusive && agreement.derived_count == 0);
    if (row.has_source) row.ignored_edits = agreement.edited_derived_columns;
    if (row.has_baseline) continue;
    if (assign_origins_from_source(candidate, are_equal_values_copied, layout)) is_used = true;
    is_used = is_used || (row.has_source && agreement.derived_count > 0);
  }
  return is_used;
}

UnprovenCells infer_remaining_origins(CorrectionRow& row, const TokenCells& measured,
                                      TimeRange token_times, const CorrectionsLayout& layout) {
  const std::size_t value_count = count_formant_values(row.cells);
  // A row whose gaps outnumber its values lists the user's own, unless the gaps were copied too.
  std::size_t gap_count = 0;
  for (std::size_t cell = 1; cell < kCellCount; ++cell) {
    if (!is_present(row.cells.values[cell]) && row.origins[cell] != CellOrigin::kCopied)
      ++gap_count;
  }
  const bool is_copy = layout.has_derived_columns
                           ? value_count > gap_count || row.has_source
                           : value_count > 2 * kMeasuredFormants && !layout.is_rounded;
  const bool have_boundaries_moved =
      is_present(row.key.times.start) && !row.key.has_boundaries(token_times);
  UnprovenCells unproven;
  auto origins = row.origins;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const double value = row.cells.values[cell];
    if (origins[cell] != CellOrigin::kUnknown || !is_present(value)) continue;
    origins[cell] = CellOrigin::kCopied;
    if (is_equal_after_rounding(value, measured.values[cell], cell, layout)) continue;
    const Verdict verdict = (is_copy ? judge_cell_of_copy : judge_cell_of_narrow_row)(
        row, measured, cell, have_boundaries_moved, layout);
    if (verdict == Verdict::kEdited || verdict == Verdict::kPresumedEdited)
      origins[cell] = CellOrigin::kUser;
    unproven.presumed_edited[cell] = verdict == Verdict::kPresumedEdited;
    unproven.presumed_copied[cell] = verdict == Verdict::kPresumedCopied;
    unproven.ambiguous[cell] = verdict == Verdict::kAmbiguous;
  }
  row.origins = origins;
  return unproven;
}

}  // namespace glottis
