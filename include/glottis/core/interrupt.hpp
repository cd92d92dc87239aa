#pragma once

#include <functional>

#include "glottis/core/export.hpp"

namespace glottis {

/// While it exists, analyses on this thread call `check` between units of work. An exception from
/// `check` cancels the analysis.
class GLOTTIS_API ScopedInterruptCheck {
 public:
  explicit ScopedInterruptCheck(std::function<void()> check);
  ScopedInterruptCheck(const ScopedInterruptCheck&) = delete;
  ScopedInterruptCheck& operator=(const ScopedInterruptCheck&) = delete;
  ~ScopedInterruptCheck();

 private:
  std::function<void()> check_;
  const std::function<void()>* outer_check_;
};

/// Calls this thread's check, if it has one.
GLOTTIS_API void poll_interrupt();

}  // namespace glottis
