#pragma once

#include <chrono>
#include <string>

namespace glottis::cli {

/// Writes "glottis: `message`" to standard error, with control characters escaped and options
/// spelled as flags.
void print_message(const std::string& message);

/// A bar with the remaining time, on standard error if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(bool is_enabled);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(double fraction);
  /// Prints a message over the bar. `path` may be empty.
  void print(const std::string& path, const std::string& text);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool is_enabled_;
  bool is_visible_ = false;
  Clock::time_point start_time_ = Clock::now();
  Clock::time_point draw_time_ = start_time_;
};

}  // namespace glottis::cli
