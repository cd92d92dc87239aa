#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "glottis/core/options.hpp"
#include "glottis/core/signal.hpp"
#include "io/settings.hpp"

namespace glottis::python {

namespace py = pybind11;

/// What a call gives a task besides the values of its options.
struct TaskInput {
  SignalView sound;                ///< For a task that analyses samples.
  std::vector<std::string> paths;  ///< For a task that reads files.
  Settings settings;               ///< The options that the caller gave.
  std::vector<std::string> option_files;
};

/// A Python function whose keyword arguments are the options that a struct declares.
class Task {
 public:
  template <class Options>
  explicit Task(py::object (*run)(Options&, const TaskInput&))
      : prepare_([run](OptionList& list) -> Runner {
          const auto options = std::make_shared<Options>();
          options->declare(list);
          return [run, options](const TaskInput& input) { return run(*options, input); };
        }) {}

  /// A tuple of name, type, default, help, minimum, maximum and choices for each option.
  [[nodiscard]] py::list list_options() const;

  /// Each of `keywords` has the Python type that corresponds to its option's `Option::Value`.
  [[nodiscard]] py::object run(const py::dict& keywords, TaskInput input) const;

 private:
  using Runner = std::function<py::object(const TaskInput&)>;

  // Declares a new options struct, which the result owns.
  std::function<Runner(OptionList&)> prepare_;
};

/// Each adds tasks to `tasks`, by the name of their Python function.
void add_analysis_tasks(py::dict& tasks);
void add_synthesis_tasks(py::dict& tasks);
void add_measure_task(py::dict& tasks);
void add_read_task(py::dict& tasks);

}  // namespace glottis::python
