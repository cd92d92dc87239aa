#include "gil.hpp"

#include <pybind11/pybind11.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "glottis/core/interrupt.hpp"

namespace glottis::python {
namespace {

namespace py = pybind11;
using Clock = std::chrono::steady_clock;

// Taking the GIL from a busy thread costs 5 ms, so this limits the main thread's loss to 5%.
constexpr std::chrono::milliseconds kSignalCheckInterval{100};
// Work that is blocked in a system call cannot be cancelled.
constexpr std::chrono::seconds kExitTimeout{10};

std::atomic<int> active_call_count = 0;
std::atomic<bool> is_exiting = false;
unsigned long main_thread_id = 0;  // Only this thread runs signal handlers.

// Not a `std::exception`, so that a batch does not report it as one file's failure.
struct Cancellation {};

// Before version 3.14, Python ends a daemon thread here during finalisation, by unwinding its
// stack. That would release Python objects without the GIL, so the thread blocks instead.
void acquire_gil(PyThreadState* state) {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void cancel_active_calls() {
  is_exiting = true;
  const Clock::time_point deadline = Clock::now() + kExitTimeout;
  while (active_call_count > 0 && Clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace

void run_without_gil(const std::function<void()>& work) {
  const bool checks_signals = PyThread_get_thread_ident() == main_thread_id;
  Clock::time_point last_check = Clock::now();
  bool has_python_error = false;
  std::exception_ptr exception;
  ++active_call_count;
  PyThreadState* const state = PyEval_SaveThread();
  try {
    const ScopedInterruptCheck check([&] {
      if (checks_signals && !has_python_error && Clock::now() - last_check > kSignalCheckInterval) {
        acquire_gil(state);
        has_python_error = PyErr_CheckSignals() != 0;
        PyEval_SaveThread();
        last_check = Clock::now();
      }
      if (has_python_error || is_exiting) throw Cancellation();
    });
    work();
  } catch (...) {
    exception = std::current_exception();
  }
  --active_call_count;
  acquire_gil(state);
  if (has_python_error) throw py::error_already_set();
  if (exception) std::rethrow_exception(exception);
}

void initialise_threading() {
  is_exiting = false;  // An application may start an interpreter again.
  main_thread_id =
      py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>();
  Py_AtExit(cancel_active_calls);
  // A forked child has none of its parent's other threads. Windows has no fork.
  const py::module_ os = py::module_::import("os");
  if (py::hasattr(os, "register_at_fork")) {
    os.attr("register_at_fork")(py::arg("after_in_child") = py::cpp_function([] {
                                  active_call_count = 0;
                                  main_thread_id = PyThread_get_thread_ident();
                                }));
  }
}

}  // namespace glottis::python
