#include "console.hpp"

#include <cmath>
#include <cstdio>
#include <format>

#include "arguments.hpp"
#include "glottis/io/paths.hpp"
#include "platform/system.hpp"

namespace glottis::cli {
namespace {

// Unlike std::print, it does not throw if standard error is closed.
void write_standard_error(const std::string& text) {
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

}  // namespace

void print_message(const std::string& message) {
  std::string line = "glottis: ";
  for (const unsigned char c : spell_flags(message)) {
    const bool is_control = (c < ' ' && c != '\n') || c == 0x7F;
    line += is_control ? std::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  write_standard_error(line + '\n');
}

ProgressBar::ProgressBar(bool is_enabled)
    : is_enabled_(is_enabled && is_standard_error_terminal()) {}

void ProgressBar::show(double fraction) {
  constexpr int kWidth = 30;
  const Clock::time_point now = Clock::now();
  if (!is_enabled_ || fraction <= 0 || now - draw_time_ < std::chrono::milliseconds(100)) return;
  draw_time_ = now;
  is_visible_ = true;
  const double elapsed = std::chrono::duration<double>(now - start_time_).count();
  const long remaining = std::lround(elapsed * (1 - fraction) / fraction);
  write_standard_error(std::format("\r[{:<{}}] {:3.0f}%  {}:{:02} left\033[K",
                                   std::string(static_cast<std::size_t>(fraction * kWidth), '#'),
                                   kWidth, 100 * fraction, remaining / 60, remaining % 60));
}

void ProgressBar::print(const std::string& path, const std::string& text) {
  clear();
  print_message(
      path.empty() ? text : (path == kStandardInputPath ? "standard input" : path) + ": " + text);
}

void ProgressBar::clear() {
  if (is_visible_) write_standard_error("\r\033[K");
  is_visible_ = false;
}

}  // namespace glottis::cli
