#pragma once

#include <type_traits>

#include "glottis/analysis/analysis.hpp"
#include "glottis/batch/closure_source.hpp"
#include "glottis/batch/tables.hpp"
#include "io/chunk_reader.hpp"

namespace glottis {

/// What a task does with a file's rows. Any may be null.
template <class Row>
struct RowHandlers {
  /// Gives the task's output. It may be called concurrently and out of order, and is always
  /// called on the rows of `finish`.
  std::function<std::string(std::span<const Row>)> encode = nullptr;
  RowObserver<Row> observe = nullptr;
  std::function<void()> finish = nullptr;  ///< After the last row.
};

/// `stages`, with the file's closures if `closures` has any.
inline StageOptions add_marks(StageOptions stages, const ClosureSource& closures,
                              const FileContext& file) {
  if (auto marks = closures.find_marks(file)) stages.gci.marks = std::move(marks);
  return stages;
}

/// Runs any `Analysis` on one file of a batch.
template <Analysis A>
class AnalysisTask final : public FileTask {
 public:
  using Row = A::Row;

  AnalysisTask(const FileContext& file, A analysis, StageOptions stages, RowHandlers<Row> handlers,
               std::vector<int> channels = {})
      : info_{.sample_rate = file.reader.rate(),
              .sample_count = file.reader.size(),
              .channel = file.channel},
        analysis_(std::move(analysis)),
        stages_(std::move(stages)),
        handlers_(std::move(handlers)),
        channels_(std::move(channels)) {}

  [[nodiscard]] double get_overlap_seconds() const override {
    return analysis_.get_overlap_seconds(stages_);
  }
  [[nodiscard]] std::vector<int> get_channels() const override { return channels_; }

  Merge analyse(const Chunk& chunk, int channel, SignalView samples) override {
    RecordingInfo info = info_;
    info.channel = channel;
    AnalysisContext context(samples, chunk, info, stages_);
    auto partial = analysis_.map(context);
    if constexpr (std::is_base_of_v<StatelessAnalysis<Row>, A>) {
      // Encoding takes 8% of the time of `formants`, so it runs here and not in the serial merge.
      std::string output = encode(partial);
      if (!handlers_.observe) partial = {};
      return [this, rows = std::move(partial), output = std::move(output)] mutable {
        if (handlers_.observe) handlers_.observe(rows);
        return std::move(output);
      };
    } else {
      return [this, partial = std::move(partial)] mutable {
        const std::vector<Row> rows = analysis_.reduce(state_, std::move(partial));
        return rows.empty() ? std::string() : handle_rows(rows);
      };
    }
  }

  std::string finish(SoundReader& reader) override {
    ChunkReader chunks(reader, info_.channel);
    std::string output = handle_rows(analysis_.finish(
        state_, {.info = info_, .stages = stages_, .read_chunk = [&](const Chunk& chunk) {
                   return chunks.read(chunk);
                 }}));
    if (handlers_.finish) handlers_.finish();
    return output;
  }

 private:
  [[nodiscard]] std::string encode(const std::vector<Row>& rows) const {
    return handlers_.encode ? handlers_.encode(rows) : std::string();
  }

  std::string handle_rows(const std::vector<Row>& rows) {
    if (handlers_.observe) handlers_.observe(rows);
    return encode(rows);
  }

  RecordingInfo info_;
  A analysis_;
  StageOptions stages_;
  RowHandlers<Row> handlers_;
  std::vector<int> channels_;
  A::State state_{};
};

template <Analysis A>
std::unique_ptr<FileTask> make_analysis_task(const FileContext& file, A analysis,
                                             StageOptions stages,
                                             RowHandlers<typename A::Row> handlers,
                                             std::vector<int> channels = {}) {
  return std::make_unique<AnalysisTask<A>>(file, std::move(analysis), std::move(stages),
                                           std::move(handlers), std::move(channels));
}

/// Passes the rows of a job's `summarise` step to whichever callbacks `listener` has.
inline void deliver_table(const ResultTable& table, const BatchListener& listener,
                          TableStyle style) {
  if (listener.rows) listener.rows(format_csv_rows(table, style));
  if (listener.table) listener.table(table);
}

}  // namespace glottis
