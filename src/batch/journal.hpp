#pragma once

#include <chrono>
#include <map>
#include <string>

#include "glottis/batch/job.hpp"
#include "platform/locked_file.hpp"

namespace glottis {

/// An append-only file that holds each finished input's rows. docs/command.md gives its format. An
/// entry counts only if all of its blocks pass their checksums, so the file may be truncated or
/// damaged anywhere.
class Journal {
 public:
  /// What an input's files were like.
  struct Fingerprints {
    std::string inputs;  ///< Empty if the entry's rows are from another version of glottis.
    std::string outputs;
  };

  /// Loads what an earlier run with these settings left. With no path, it is a temporary file.
  explicit Journal(const CheckpointOptions& checkpoint);

  /// The number of leading bytes of a journal that `is_resumable` needs.
  static std::size_t get_prefix_size(const std::string& settings);
  /// Whether a journal that starts with `prefix` may be from a run with these `settings`.
  static bool is_resumable(std::string_view prefix, const std::string& settings);

  void add_rows(std::string_view rows) { append_block('R', rows); }
  void add_notice(std::string_view text) { append_block('N', text); }
  void end_entry(const std::string& path, const Fingerprints& fingerprints);

  /// Null if `path` has no entry.
  [[nodiscard]] const Fingerprints* find_fingerprints(const std::string& path) const;
  /// Either sink may be null.
  void replay(const std::string& path, const RowSink& rows, const RowSink& notices) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    std::int64_t offset = 0;
    Fingerprints fingerprints;
  };

  void load_entries(std::int64_t offset, int format_version);
  void append_block(char kind, std::string_view bytes);

  LockedFile file_;
  bool is_persistent_;
  std::map<std::string, Entry> entries_;
  std::int64_t entry_offset_ = 0;  // Where the unfinished entry starts.
  Clock::time_point synchronised_ = Clock::now();
};

}  // namespace glottis
