#include "glottis/core/interrupt.hpp"

#include <utility>

namespace glottis {
namespace {

thread_local const std::function<void()>* active_check = nullptr;

}  // namespace

ScopedInterruptCheck::ScopedInterruptCheck(std::function<void()> check)
    : check_(std::move(check)), outer_check_(std::exchange(active_check, &check_)) {}

ScopedInterruptCheck::~ScopedInterruptCheck() { active_check = outer_check_; }

void poll_interrupt() {
  if (active_check != nullptr) (*active_check)();
}

}  // namespace glottis
