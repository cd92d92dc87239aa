#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "correction_row.hpp"
#include "glottis/io/paths.hpp"

namespace glottis {

struct CorrectionsOptions {
  std::string encoding;  ///< Of the corrections table. A vowel table is always UTF-8.
  /// The vowel table that rows without a `baseline` were copied from, or empty.
  std::filesystem::path original_table;
  /// The output that this run will replace, or empty. If rows were copied from it, it is saved
  /// beside the corrections table as NAME.original.csv, where later runs find it.
  std::filesystem::path previous_table;
  /// The vowel table's columns. A copied row may have them without a notice.
  std::vector<std::string> table_columns;
};

/// Collects the cells of all files that need a notice, so that each kind is reported once.
class CorrectionsLog {
 public:
  enum class Kind : std::uint8_t {
    kPresumedEdited,
    kPresumedCopied,
    kPresumedCopiedRound,
    kIgnoredEmptyCell,
    kIgnoredEdit
  };

  void add(Kind kind, Index line, const std::string& column);
  [[nodiscard]] std::vector<std::string> format_notices() const;

  /// A count of cells, with the first few as "line 2 f1_50".
  struct CellList {
    void add(Index line, const std::string& column);
    [[nodiscard]] std::string format_cells() const;

    std::size_t count = 0;
    std::string first_cells;
  };

 private:
  std::map<Kind, CellList> cells_;
};

/// A user's own values and exclusions. docs/measure.md describes the table.
class Corrections {
 public:
  Corrections() = default;
  Corrections(const std::filesystem::path& path, std::span<const Input> inputs,
              const CorrectionsOptions& options = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The columns and rows that are unused, and the files that were saved.
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

  /// Corrects the uncorrected `tokens` of `file`. Returns an error message for each correction that
  /// was not applied.
  std::vector<std::string> apply(const std::string& file, std::vector<MeasuredToken>& tokens,
                                 CorrectionsLog* log = nullptr) const;

 private:
  void compare_with_vowel_tables(const std::filesystem::path& path, std::span<const Input> inputs,
                                 const CorrectionsOptions& options);
  bool compare_with_vowel_table(const std::filesystem::path& path, std::span<const Input> inputs,
                                bool is_named_by_user);

  std::string name_;
  std::shared_ptr<const CorrectionsLayout> layout_;
  std::map<std::string, std::vector<CorrectionRow>> rows_by_file_;
  std::vector<std::string> notices_;
};

}  // namespace glottis
