#include "glottis/batch/batch.hpp"

#include <algorithm>
#include <deque>
#include <exception>
#include <thread>

#include "batch/file_run.hpp"
#include "glottis/core/interrupt.hpp"
#include "platform/system.hpp"

namespace glottis {
namespace {

// Threads take the earliest work there is: reporting the oldest file, a chunk of an open file, or
// else opening the next. Few files are open at once, so memory does not grow with their number.
class Scheduler {
 public:
  Scheduler(std::span<const Input> inputs, const TaskFactory& create_task,
            const BatchOptions& options, const BatchListener& listener)
      : inputs_(inputs),
        create_task_(create_task),
        options_(options),
        listener_(listener),
        thread_count_(options.threads > 0 ? options.threads : count_usable_cores()) {}

  Index run() {
    {
      std::vector<std::jthread> workers;
      for (int k = 1; k < thread_count_; ++k) workers.emplace_back([this] { run_worker(); });
      run_worker();
    }
    if (exception_) std::rethrow_exception(exception_);
    return failure_count_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Slot {
    explicit Slot(const Input& input) : run(input) {}

    FileRun run;
    Index chunk_count = -1;  // Unknown until the file is open.
    Index started_count = 0;
    Index finished_count = 0;
  };

  template <class Step>
  void run_unlocked(Lock& lock, Step step) {
    lock.unlock();
    std::exception_ptr failure;
    try {
      step();
      poll_interrupt();  // Not before: other threads may be waiting for a claimed chunk.
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!exception_) exception_ = failure;
  }

  void run_worker() {
    Lock lock(mutex_);
    while (!exception_ && reported_count_ < std::ssize(inputs_)) {
      if (report_oldest(lock) || run_chunk(lock) || open_file(lock)) {
        changed_.notify_all();
      } else {
        changed_.wait(lock);
      }
    }
  }

  bool report_oldest(Lock& lock) {
    if (reporting_ || slots_.empty()) return false;
    Slot& oldest = slots_.front();
    const bool complete = oldest.finished_count == oldest.chunk_count;
    const double fraction = compute_progress();
    if (!complete && fraction == last_progress_) return false;
    reporting_ = true;
    run_unlocked(lock, [&] {
      if (complete && !oldest.run.report(listener_)) ++failure_count_;
      if (listener_.progress) listener_.progress(fraction);
    });
    reporting_ = false;
    last_progress_ = fraction;
    if (complete) {
      slots_.pop_front();
      ++reported_count_;
    }
    return true;
  }

  bool run_chunk(Lock& lock) {
    const auto next =
        std::ranges::find_if(slots_, [](Slot& s) { return s.started_count < s.chunk_count; });
    if (next == slots_.end()) return false;
    Slot& slot = *next;
    const Index index = slot.started_count++;
    run_unlocked(lock, [&] { slot.run.run_chunk(index); });
    ++slot.finished_count;
    return true;
  }

  bool open_file(Lock& lock) {
    const Index next = reported_count_ + std::ssize(slots_);
    if (next == std::ssize(inputs_) || std::ssize(slots_) >= Index{8} * thread_count_) return false;
    Slot& slot = slots_.emplace_back(inputs_[next]);
    Index chunk_count = 0;
    run_unlocked(lock, [&] { chunk_count = slot.run.open(create_task_, options_); });
    slot.chunk_count = chunk_count;
    return true;
  }

  [[nodiscard]] double compute_progress() const {
    auto files = static_cast<double>(reported_count_);
    for (const Slot& slot : slots_) {
      files += slot.chunk_count == 0 ? 1
                                     : static_cast<double>(slot.finished_count) /
                                           static_cast<double>(std::abs(slot.chunk_count));
    }
    return files / static_cast<double>(inputs_.size());
  }

  std::span<const Input> inputs_;
  const TaskFactory& create_task_;
  const BatchOptions& options_;
  const BatchListener& listener_;
  int thread_count_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Slot> slots_;
  bool reporting_ = false;
  double last_progress_ = 0;
  Index reported_count_ = 0;
  Index failure_count_ = 0;
  std::exception_ptr exception_;
};

}  // namespace

ChannelChoice resolve_channel(SoundReader& reader, const BatchOptions& options) {
  const ChannelChoice choice = options.channel == 0
                                   ? choose_channel(reader, options.reserved_channel)
                                   : ChannelChoice{.channel = options.channel};
  reader.read_channel(choice.channel, {});
  require(options.range.start == 0 || options.range.start < reader.duration(),
          "it ends at {:.3f} s, before the start (`start` is {})", reader.duration(),
          options.range.start);
  return choice;
}

Index run_batch(std::span<const Input> inputs, const TaskFactory& create_task,
                const BatchOptions& options, const BatchListener& listener) {
  validate_options(options);
  return Scheduler(inputs, create_task, options, listener).run();
}

}  // namespace glottis
