#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "batch/spill_buffer.hpp"
#include "glottis/batch/batch.hpp"
#include "glottis/io/read_sound.hpp"
#include "io/chunk_reader.hpp"

namespace glottis {

/// One file in a batch: opened by one thread, then analysed by any. It records its own failure, and
/// throws only `OutputError`.
class FileRun {
 public:
  explicit FileRun(const Input& input) : path_(input.path), failure_(input.error_message) {}

  /// Returns the number of chunks.
  Index open(const TaskFactory& create_task, const BatchOptions& options) {
    if (failure_.empty()) failure_ = capture_failure([&] { start_task(create_task, options); });
    if (failure_.empty() && count_chunks() == 0) finish();
    return failure_.empty() ? count_chunks() : 0;
  }

  /// Chunks must be started in order.
  void run_chunk(Index index) {
    Outcome outcome;
    outcome.failure = capture_failure([&] { outcome.merge = analyse(index); });
    const std::scoped_lock lock(merge_mutex_);
    outcomes_.emplace(index, std::move(outcome));
    // Taking failures in order too makes the message the same at any number of threads.
    while (auto next = outcomes_.extract(merged_count_)) {
      if (failure_.empty()) failure_ = next.mapped().failure;
      if (failure_.empty())
        failure_ = capture_failure([&] { rows_.append(next.mapped().merge()); });
      failed_ = !failure_.empty();
      if (++merged_count_ == count_chunks() && !failed_) finish();
    }
  }

  /// Once every chunk has run. Returns whether the file succeeded.
  bool report(const BatchListener& listener) {
    if (!failure_.empty()) {
      if (listener.failure) listener.failure(path_, failure_);
      return false;
    }
    for (const std::string& text : notices_) {
      if (listener.notice) listener.notice(path_, text);
    }
    if (listener.rows) rows_.drain(listener.rows);
    if (listener.success) listener.success(path_);
    return true;
  }

 private:
  struct Outcome {
    FileTask::Merge merge;
    std::string failure;
  };

  template <class Step>
  static std::string capture_failure(Step step) {
    try {
      step();
      return {};
    } catch (const OutputError&) {
      throw;
    } catch (const std::exception& error) {
      return error.what();
    }
  }

  [[nodiscard]] Index count_chunks() const { return layout_->size() * std::ssize(channels_); }

  void start_task(const TaskFactory& create_task, const BatchOptions& options) {
    reader_ = std::make_unique<SoundReader>(path_);
    SoundReader& reader = *reader_;
    const ChannelChoice choice = resolve_channel(reader, options);
    sample_rate_ = reader.rate();
    has_fast_seek_ = reader.has_fast_seek();
    task_ = create_task({.path = path_,
                         .reader = reader,
                         .channel = choice.channel,
                         .competitor = choice.competitor,
                         .options = options,
                         .notices = notices_});
    channels_ = task_->get_channels();
    if (channels_.empty()) {
      channels_ = {choice.channel};
      if (choice.competitor != 0) notices_.push_back(choice.notice());
    }
    layout_ = std::make_unique<ChunkLayout>(reader.rate(), reader.size(),
                                            task_->get_overlap_seconds(), options.range);
  }

  FileTask::Merge analyse(Index index) {
    const Chunk chunk = (*layout_)[index % layout_->size()];
    const int channel = channels_[index / layout_->size()];
    if (count_chunks() == 1)
      return task_->analyse(chunk, channel, ChunkReader(*reader_, channel).read(chunk));
    if (has_fast_seek_) {
      if (failed_) return {};
      SoundReader reader = reader_->reopen();
      return task_->analyse(chunk, channel, ChunkReader(reader, channel).read(chunk));
    }
    const std::vector<float> samples = read_in_order(index, chunk, channel);
    return failed_ ? FileTask::Merge{}
                   : task_->analyse(chunk, channel, {.samples = samples, .rate = sample_rate_});
  }

  // A lossy file has one decoder, so its chunks queue for it and only their analysis overlaps.
  std::vector<float> read_in_order(Index index, const Chunk& chunk, int channel) {
    std::unique_lock lock(read_mutex_);
    read_finished_.wait(lock, [&] { return next_read_ == index; });
    ++next_read_;
    read_finished_.notify_all();
    if (failed_) return {};
    if (index % layout_->size() == 0) chunks_ = std::make_unique<ChunkReader>(*reader_, channel);
    const SignalView sound = chunks_->read(chunk);
    return {sound.samples.begin(), sound.samples.end()};
  }

  void finish() {
    failure_ = capture_failure([&] { rows_.append(task_->finish(*reader_)); });
    task_.reset();
    chunks_.reset();
    reader_.reset();
  }

  std::string path_;
  std::string failure_;
  std::atomic<bool> failed_ = false;
  std::vector<int> channels_;
  std::vector<std::string> notices_;
  int sample_rate_ = 0;
  bool has_fast_seek_ = false;
  std::unique_ptr<SoundReader> reader_;
  std::unique_ptr<ChunkReader> chunks_;
  std::unique_ptr<ChunkLayout> layout_;
  std::unique_ptr<FileTask> task_;

  std::mutex read_mutex_;
  std::condition_variable read_finished_;
  Index next_read_ = 0;

  std::mutex merge_mutex_;
  std::map<Index, Outcome> outcomes_;
  Index merged_count_ = 0;
  SpillBuffer rows_;
};

}  // namespace glottis
