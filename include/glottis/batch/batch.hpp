#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/chunk.hpp"
#include "glottis/core/options.hpp"
#include "glottis/io/paths.hpp"
#include "glottis/io/sound_file.hpp"
#include "glottis/table/result_table.hpp"

/// The scheduler, which knows no analysis.
namespace glottis {

/// The work on one file of a batch.
class FileTask {
 public:
  /// Takes in one chunk's result and returns any rows that it completes. A file's merges run one at
  /// a time, in the order of its chunks.
  using Merge = std::function<std::string()>;

  FileTask() = default;
  FileTask(const FileTask&) = delete;
  FileTask& operator=(const FileTask&) = delete;
  virtual ~FileTask() = default;

  /// Seconds of sound that a chunk needs on either side.
  [[nodiscard]] virtual double get_overlap_seconds() const = 0;
  /// The channels to analyse, one after another; empty for the file's default channel.
  [[nodiscard]] virtual std::vector<int> get_channels() const { return {}; }
  /// Runs on any thread, concurrently with the file's other chunks.
  virtual Merge analyse(const Chunk& chunk, int channel, SignalView samples) = 0;
  /// Returns the rows that remain after the last merge.
  virtual std::string finish(SoundReader& /*reader*/) { return {}; }
};

struct BatchOptions {
  int threads = 0;           ///< With 0, every core that the process may use.
  int channel = 0;           ///< Counted from 1. With 0, it is chosen for each file.
  int reserved_channel = 0;  ///< A channel that is never chosen, such as an electroglottograph's.
  TimeRange range;
  TableStyle style = TableStyle::kPlain;  ///< For users' own text, such as labels.

  void declare(OptionList& options) {
    declare_channel(options, channel);
    options.add("start", range.start, {.min = 0, .max = 1e9}, "Report from this time, in seconds");
    options.add("end", range.end, {.min = 0}, "Report until this time");
    options.add("threads", threads, {.min = 0, .max = 1024},
                "The number of threads; 0 is one for each core");
  }

  static void declare_channel(OptionList& options, int& channel) {
    options.add_nonzero("channel", channel, {.min = 1, .max = 1024},
                        "The channel, from 1 (default: the first with strong speech)");
  }
};

/// A file that has been opened, and its default channel.
struct FileContext {
  const std::string& path;
  SoundReader& reader;
  int channel;
  int competitor;  ///< Another channel that holds a different sound, or 0.
  const BatchOptions& options;
  std::vector<std::string>& notices;  ///< Warnings, which are reported if the file succeeds.
};

/// Runs on any thread, and may read the file for a first pass.
using TaskFactory = std::function<std::unique_ptr<FileTask>(const FileContext&)>;

/// How a batch reports. Calls come one at a time, and files in the order of the inputs. Any may be
/// null, and an exception from one stops the batch.
struct BatchListener {
  /// CSV. A file's rows come only once all of it has succeeded.
  std::function<void(std::string_view rows)> rows = nullptr;
  std::function<void(const std::string& path, const std::string& cause)> failure = nullptr;
  /// A warning. `path` is empty if it concerns the whole run.
  std::function<void(const std::string& path, const std::string& text)> notice = nullptr;
  /// From 0 to 1.
  std::function<void(double fraction)> progress = nullptr;
  /// After the last of a successful file's rows.
  std::function<void(const std::string& path)> success = nullptr;
  /// The same rows, typed and unrounded, from a job that has a `summarise` step.
  std::function<void(const ResultTable& rows)> table = nullptr;
  /// A line of a corpus job's closing summary.
  std::function<void(const std::string& line)> summary = nullptr;
};

/// Runs a task on each file, distributing both files and the chunks of long files among threads.
/// Returns how many files failed. The rows are the same at any number of threads.
GLOTTIS_API Index run_batch(std::span<const Input> inputs, const TaskFactory& create_task,
                            const BatchOptions& options, const BatchListener& listener);

/// The default channel of a file. Throws if the file lacks it, or ends before the range starts.
GLOTTIS_API ChannelChoice resolve_channel(SoundReader& reader, const BatchOptions& options);

}  // namespace glottis
