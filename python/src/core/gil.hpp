#pragma once

#include <functional>

namespace glottis::python {

/// Releases the GIL for `work`, which must not use Python objects. At each `poll_interrupt`, an
/// exception from a signal handler or the interpreter's exit cancels it.
void run_without_gil(const std::function<void()>& work);

template <class Work>
auto compute_without_gil(Work work) {
  decltype(work()) result;
  run_without_gil([&] { result = work(); });
  return result;
}

/// Records the main thread, and makes the interpreter's exit cancel the work of daemon threads and
/// wait for it, before the static objects that it uses are destroyed.
void initialise_threading();

}  // namespace glottis::python
