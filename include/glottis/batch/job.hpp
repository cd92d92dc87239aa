#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "glottis/batch/batch.hpp"

/// A batch as a whole: resumed after an interruption, sharded among machines, or summarised at the
/// end.
namespace glottis {

using RowSink = std::function<void(std::string_view rows)>;

/// Calls `visit(path, record)` for each input that succeeded, in order. It may be called
/// repeatedly.
using RecordReplay = std::function<void(
    const std::function<void(const std::string& path, std::string_view record)>& visit)>;

struct Job {
  using ListNames = std::function<std::vector<std::string>(const std::string& sound)>;

  std::string columns;  ///< The header row, without a line end. Empty if the job writes only files.
  TaskFactory create_task;
  /// If set, the tasks give records instead of rows, and this makes the rows from all of them.
  std::function<void(const RecordReplay& replay, const BatchListener& listener, TableStyle style)>
      summarise = nullptr;
  ListNames list_inputs = nullptr;    ///< Other files that a sound's rows depend on.
  ListNames list_outputs = nullptr;   ///< Files that are written for a sound.
  ListNames list_speakers = nullptr;  ///< A sound's rows depend on these names too.
  bool shards_by_speaker = false;     ///< Whether sounds that share a speaker stay in one shard.
};

/// Where finished files' rows are kept, so that an interrupted run can resume.
struct CheckpointOptions {
  std::filesystem::path journal;  ///< Empty for none. The caller removes it after a complete run.
  std::string settings;           ///< Rows that were computed under other settings are recomputed.

  /// Whether the journal is from an unfinished run with these settings.
  [[nodiscard]] GLOTTIS_API bool was_interrupted() const;
};

/// Like `run_batch`, but files that the journal holds and that have not changed are not analysed
/// again. The rows are the same either way.
GLOTTIS_API Index run_job(std::span<const Input> inputs, const Job& job,
                          const BatchOptions& options, const CheckpointOptions& checkpoint,
                          const BatchListener& listener);

/// Part `number` of `count`, from 1. Every input is in one part, and the parts follow one another
/// unless speakers must be kept together.
GLOTTIS_API std::vector<Input> shard(std::span<const Input> inputs, const Job& job, Index number,
                                     Index count);

}  // namespace glottis
