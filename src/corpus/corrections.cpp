#include "corrections.hpp"

#include <algorithm>
#include <ranges>

#include "edit_detection.hpp"
#include "glottis/platform/output_file.hpp"
#include "io/keyed_table.hpp"
#include "io/read_file.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

constexpr std::size_t kMaxListedCellCount = 10;

bool is_correction_column(const std::string& column) {
  constexpr auto kColumns = std::to_array<std::string_view>(
      {"", "file", "token", "time", "start", "end", "speaker", "label", "exclude", "excluded",
       "baseline", "f1", "f2", "f3"});
  return std::ranges::contains(kColumns, column) || parse_cell_set(column).count() == 1;
}

// Includes the columns that a run with other options adds.
bool is_vowel_table_column(const std::string& column, std::span<const std::string> table_columns) {
  const auto has_suffix = [&](std::string_view suffix) { return column.ends_with(suffix); };
  return std::ranges::contains(table_columns, column) || column.starts_with("voice_") ||
         column.starts_with("fit_") || column.find("_dct") == 2 ||
         std::ranges::any_of(std::array{"_lobanov", "_nearey", "_length"}, has_suffix);
}

// A misspelt column would otherwise lose its corrections silently.
std::vector<std::string> find_unused_columns(const Table& table, const std::string& name,
                                             bool has_copied_rows,
                                             std::span<const std::string> table_columns) {
  std::vector<std::string> unused;
  for (const std::string& column : table.columns()) {
    if (is_correction_column(column)) continue;
    const bool is_known = is_vowel_table_column(column, table_columns);
    const bool names_formant =
        column.size() >= 2 && column[0] == 'f' && column[1] >= '0' && column[1] <= '9';
    require(is_known || !names_formant || table.has("f1_50_sd") || table.has("baseline"),
            "{}: column '{}' cannot be corrected; use 'f0' or 'f1_20' to 'f3_80'", name, column);
    if (!is_known || !has_copied_rows) unused.push_back(column);
  }
  return unused;
}

bool needs_source(const CorrectionRow& row) {
  return !row.has_baseline && !row.is_typed && !row.has_source;
}

// "corrections.original.csv", then "corrections.original-2.csv", and so on.
std::filesystem::path get_saved_table_path(std::filesystem::path corrections, int number) {
  return corrections.replace_extension(number == 1 ? ".original.csv"
                                                   : std::format(".original-{}.csv", number));
}

bool is_same_existing_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

// A spreadsheet or a text editor drops the decimal of a whole number, so such a cell may be an
// edit.
CellSet find_reformatted_cells(const Table& table, Index row) {
  CellSet cells;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const std::string& text = table.text(row, get_cell_column(cell));
    cells[cell] = !text.empty() && !text.contains('.');
  }
  return cells;
}

// The cells that `row` sets or clears.
CellSet find_corrected_cells(const CorrectionRow& row, const TokenCells& measured,
                             const CorrectionsLayout& layout, CorrectionsLog& log) {
  CellSet corrected = row.cleared;
  CellSet emptied;
  CellSet possibly_emptied;
  std::size_t copied_count = 0;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const CellOrigin origin = row.origins[cell];
    if (is_present(row.cells.values[cell])) {
      corrected[cell] = origin == CellOrigin::kUser;
      copied_count += origin == CellOrigin::kCopied ? 1 : 0;
    } else if (!row.cleared[cell]) {
      emptied[cell] = origin == CellOrigin::kUser;
      possibly_emptied[cell] = origin == CellOrigin::kUnknown && is_present(measured.values[cell]);
    }
  }
  // A row that keeps few of the copied values lists only the user's own: its gaps mean no change.
  if (row.has_baseline || (copied_count > 0 && copied_count >= emptied.count())) {
    corrected |= std::exchange(emptied, {});
  }
  const bool has_no_effect = corrected.none() && row.exclude != true;
  if (copied_count > 0 || (has_no_effect && layout.cells.count() > 1)) {
    for (std::size_t cell = 0; cell < kCellCount; ++cell) {
      if (emptied[cell] || possibly_emptied[cell])
        log.add(CorrectionsLog::Kind::kIgnoredEmptyCell, row.line, get_cell_column(cell));
    }
  }
  return corrected;
}

// Whether a row whose token is missing may have corrected it.
bool may_have_edits(const CorrectionRow& row) {
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    if (row.origins[cell] == CellOrigin::kUser ||
        (row.origins[cell] == CellOrigin::kUnknown && is_present(row.cells.values[cell])))
      return true;
  }
  return row.exclude.has_value() && (*row.exclude || row.is_typed);
}

// The requests of all rows for one cell, or for one token's exclusion.
struct MergedRequest {
  double value = kAbsent;
  Index line = 0;  // Of the first request; 0 if there is none.
  bool has_conflict = false;

  // Returns whether `new_value` agrees with the first request.
  bool add(double new_value, Index new_line) {
    if (line == 0) *this = {.value = new_value, .line = new_line};
    const bool agrees = value == new_value || (!is_present(value) && !is_present(new_value));
    has_conflict = has_conflict || !agrees;
    return agrees;
  }
  [[nodiscard]] bool is_applicable() const { return line != 0 && !has_conflict; }
};

struct TokenRequests {
  std::array<MergedRequest, kCellCount> cells;
  MergedRequest exclusion;

  // Returns an error message for each conflict.
  std::vector<std::string> add(const CorrectionRow& row, CellSet corrected) {
    std::vector<std::string> errors;
    const auto add_request = [&](MergedRequest& request, double value, std::string_view column) {
      if (request.add(value, row.line)) return;
      const auto format_value = [](double number) {
        return is_present(number) ? std::format("{}", number) : "none";
      };
      errors.push_back(std::format(
          "line {}: {} is {}, but line {} gives the same token another value, {}; neither is "
          "applied",
          row.line, column, format_value(value), request.line, format_value(request.value)));
    };
    for (std::size_t cell = 0; cell < kCellCount; ++cell) {
      if (corrected[cell]) add_request(cells[cell], row.cells.values[cell], get_cell_column(cell));
    }
    if (row.has_conflicting_exclusion) {
      errors.push_back(
          std::format("line {}: exclude is 0, but excluded is 1; neither is applied", row.line));
    } else if (row.exclude) {
      add_request(exclusion, *row.exclude ? 1 : 0, "exclude");
    }
    return errors;
  }

  void apply_to(MeasuredToken& token) const {
    for (std::size_t cell = 0; cell < kCellCount; ++cell) {
      if (cells[cell].is_applicable()) correct_cell(token, cell, cells[cell].value);
    }
    token.excluded = exclusion.is_applicable() && exclusion.value == 1;
  }
};

void log_unproven_cells(const CorrectionRow& row, const UnprovenCells& unproven,
                        CorrectionsLog& log, CorrectionsLog::CellList& ambiguous_cells) {
  using Kind = CorrectionsLog::Kind;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const std::string& column = get_cell_column(cell);
    if (unproven.ambiguous[cell]) ambiguous_cells.add(row.line, column);
    if (unproven.presumed_edited[cell]) log.add(Kind::kPresumedEdited, row.line, column);
    if (!unproven.presumed_copied[cell]) continue;
    log.add(Kind::kPresumedCopied, row.line, column);
    if (is_multiple_of(row.cells.values[cell], 10))
      log.add(Kind::kPresumedCopiedRound, row.line, column);
  }
}

void log_ignored_edits(const CorrectionRow& row, const Token& token, CorrectionsLog& log) {
  constexpr auto kKind = CorrectionsLog::Kind::kIgnoredEdit;
  for (const std::string& column : row.ignored_edits) log.add(kKind, row.line, column);
  if (row.is_typed) return;
  if (!is_compatible_text(row.word, token.word)) log.add(kKind, row.line, "word");
  if (!is_compatible_text(row.vowel, token.vowel)) log.add(kKind, row.line, "vowel");
}

}  // namespace

void CorrectionsLog::CellList::add(Index line, const std::string& column) {
  if (++count <= kMaxListedCellCount)
    first_cells += std::format("{}line {} {}", count == 1 ? "" : ", ", line, column);
}

std::string CorrectionsLog::CellList::format_cells() const {
  return count <= kMaxListedCellCount
             ? first_cells
             : std::format("{} and {} more", first_cells, count - kMaxListedCellCount);
}

void CorrectionsLog::add(Kind kind, Index line, const std::string& column) {
  cells_[kind].add(line, column);
}

std::vector<std::string> CorrectionsLog::format_notices() const {
  constexpr auto kDescriptions = std::to_array<std::string_view>({
      "values in rows with no 'baseline' were applied as edits, because they do not resemble "
      "earlier measurements; to be certain, set `original_table` to the table they were copied "
      "from",
      "values in rows with no 'baseline' were taken as earlier measurements, and not applied; if "
      "you edited any, set `original_table` to the table they were copied from",
      "multiples of 10 in rows with no 'baseline' were taken as earlier measurements too, and not "
      "applied; check them first",
      "empty cells were taken as no change; write 'none' to clear a value",
      "cells differ from the vowel table, but their columns cannot be corrected",
  });
  std::vector<std::string> notices;
  notices.reserve(cells_.size());
  for (const auto& [kind, cells] : cells_) {
    notices.push_back(
        std::format("{} ({})", kDescriptions[std::to_underlying(kind)], cells.format_cells()));
  }
  return notices;
}

Corrections::Corrections(const std::filesystem::path& path, std::span<const Input> inputs,
                         const CorrectionsOptions& options)
    : name_(path.string()) {
  {  // The table is released before a vowel table is read.
    const Table table(path, {"file"}, options.encoding);
    require(table.has("token") || table.has("time") || table.has("start"),
            "{}: it needs a 'token', a 'time' or a 'start' column", name_);
    const bool has_copied_rows = !table.has("time") || table.has("end");
    const std::vector<std::string> unused =
        find_unused_columns(table, name_, has_copied_rows, options.table_columns);
    if (!unused.empty()) {
      notices_.push_back("these columns are ignored: " +
                         format_quoted_list(unused, std::identity{}));
    }
    layout_ = std::make_shared<const CorrectionsLayout>(table);
    Index unmatched_count = table.rows();
    for (const auto& [file, rows] : group_rows_by_file(table, inputs, OtherFiles::kIgnore)) {
      std::vector<CorrectionRow>& file_rows = rows_by_file_[file];
      for (const Index row : rows) file_rows.push_back(read_correction_row(table, row, *layout_));
      unmatched_count -= std::ssize(rows);
    }
    if (unmatched_count > 0) {
      notices_.push_back(
          std::format("{} of its rows name a file that is not in this run", unmatched_count));
    }
  }
  compare_with_vowel_tables(path, inputs, options);
}

void Corrections::compare_with_vowel_tables(const std::filesystem::path& path,
                                            std::span<const Input> inputs,
                                            const CorrectionsOptions& options) {
  // A table that the user did not name may be anything, and is then simply not the source.
  const auto try_table = [&](const std::filesystem::path& table) {
    try {
      return std::filesystem::is_regular_file(table) && !is_same_existing_file(table, path) &&
             compare_with_vowel_table(table, inputs, false);
    } catch (const std::runtime_error&) {
      return false;
    }
  };
  bool is_previous_table_used = false;
  if (!options.original_table.empty()) {
    require(!is_same_existing_file(options.original_table, path),
            "`original_table` must be the unedited vowel table, but '{}' is also `corrections`",
            name_);
    is_previous_table_used = compare_with_vowel_table(options.original_table, inputs, true) &&
                             is_same_existing_file(options.original_table, options.previous_table);
  }
  int number = 1;
  for (std::error_code missing; exists(get_saved_table_path(path, number), missing); ++number)
    try_table(get_saved_table_path(path, number));
  if (!is_previous_table_used && !try_table(options.previous_table)) return;

  const std::filesystem::path saved_path = get_saved_table_path(path, number);
  try {
    write_file(saved_path, read_file(options.previous_table, 1024), OverwritePolicy::kKeep);
    permissions(saved_path, status(options.previous_table).permissions());
  } catch (const std::runtime_error& error) {
    throw Error(
        "{}: its rows were copied from {}, which this run would replace and cannot save ({}); "
        "rename that table, and set `original_table` to it",
        name_, options.previous_table.string(), error.what());
  }
  notices_.push_back(
      std::format("its rows were copied from {}, which is saved as {}; keep the two together",
                  options.previous_table.string(), saved_path.string()));
}

bool Corrections::compare_with_vowel_table(const std::filesystem::path& path,
                                           std::span<const Input> inputs, bool is_named_by_user) {
  if (!std::ranges::any_of(std::views::values(rows_by_file_) | std::views::join, needs_source))
    return false;
  const Table table(path, {"file", "start", "end", "f1_50"});
  std::vector<SourceCandidate> candidates;
  for (const auto& [file, source_rows] : group_rows_by_file(table, inputs, OtherFiles::kIgnore)) {
    const auto rows = rows_by_file_.find(file);
    if (rows == rows_by_file_.end()) continue;
    std::vector<Token> tokens;
    for (const Index source_row : source_rows) {
      const TokenKey key = read_token_key(table, source_row);
      if (!(key.times.start <= key.times.end)) table.fail(source_row, "start must not exceed end");
      tokens.push_back(
          {.speaker = key.speaker, .label = key.label, .times = key.times, .id = key.id});
    }
    const TokenIndex index(file, tokens | std::views::transform([](const Token& token) {
                                   return &token;
                                 }) | std::ranges::to<std::vector>());
    for (CorrectionRow& row : rows->second) {
      if (!needs_source(row)) continue;
      const auto token_index = index.find_token(row.key);
      if (!token_index) continue;
      const Index source_row = source_rows[*token_index];
      SourceCandidate& candidate = candidates.emplace_back(
          SourceCandidate{.row = &row, .source = read_token_cells(table, source_row)});
      // The vowel table itself may have been edited since it was written.
      if (const auto baseline = parse_baseline(table.text(source_row, "baseline"))) {
        for (std::size_t cell = 0; cell < kCellCount; ++cell) {
          if (!baseline->corrected[cell]) candidate.source.values[cell] = baseline->values[cell];
        }
      } else if (!is_named_by_user) {
        candidate.unreliable = find_reformatted_cells(table, source_row);
      }
    }
  }
  return compare_with_source(candidates, *layout_, is_named_by_user);
}

std::vector<std::string> Corrections::apply(const std::string& file,
                                            std::vector<MeasuredToken>& tokens,
                                            CorrectionsLog* log) const {
  const auto entry = rows_by_file_.find(file);
  if (entry == rows_by_file_.end()) return {};
  CorrectionsLog unused_log;
  if (log == nullptr) log = &unused_log;
  std::vector<std::string> errors;

  const TokenIndex index(file, tokens | std::views::transform([](const MeasuredToken& token) {
                                 return &token.token;
                               }) | std::ranges::to<std::vector>());
  std::vector<std::pair<CorrectionRow, std::size_t>> matches;
  for (const CorrectionRow& row : entry->second) {
    const auto token_index = index.find_token(row.key);
    if (token_index && index.has_label(*token_index, row.key)) {
      matches.emplace_back(row, *token_index);
    } else if (may_have_edits(row)) {
      errors.push_back(
          std::format("line {}: {}", row.line,
                      token_index ? std::format("the token of {} at {} s has label '{}', not '{}'",
                                                file, tokens[*token_index].token.times.start,
                                                tokens[*token_index].token.label, row.key.label)
                                  : token_index.error()));
    } else if (token_index) {
      log->add(CorrectionsLog::Kind::kIgnoredEdit, row.line, "label");
    }
  }

  // If this run reproduces a row's other values, it stands in for the table that was copied. That
  // says nothing about `f0`, which comes from another network.
  std::vector<SourceCandidate> candidates;
  for (auto& [row, token_index] : matches) {
    if (row.is_typed || row.has_source) continue;
    candidates.push_back({.row = &row,
                          .source = get_token_cells(tokens[token_index]),
                          .unreliable = CellSet().set(kF0Cell)});
  }
  compare_with_source(candidates, *layout_, false);

  std::map<std::size_t, TokenRequests> requests;
  CorrectionsLog::CellList ambiguous_cells;
  for (auto& [row, token_index] : matches) {
    const Token& token = tokens[token_index].token;
    const TokenCells measured = get_token_cells(tokens[token_index]);
    const UnprovenCells unproven = infer_remaining_origins(row, measured, token.times, *layout_);
    log_unproven_cells(row, unproven, *log, ambiguous_cells);
    log_ignored_edits(row, token, *log);
    const CellSet corrected = find_corrected_cells(row, measured, *layout_, *log);
    std::ranges::move(requests[token_index].add(row, corrected), std::back_inserter(errors));
  }
  for (const auto& [token_index, token_requests] : requests)
    token_requests.apply_to(tokens[token_index]);
  if (ambiguous_cells.count > 0) {
    errors.push_back(std::format(
        "{}: not applied, because the measurement of {} has changed since and these may be edits "
        "or earlier measurements; set `original_table` to the table that they were copied from, or "
        "keep only your own values and add a 'time' column",
        ambiguous_cells.format_cells(), file));
  }
  return errors;
}

}  // namespace glottis
