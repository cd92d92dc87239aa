#include "task.hpp"

#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <utility>

namespace glottis::python {
namespace {

// In the order of `Option::Type`.
constexpr std::array kOptionTypeNames{"flag", "integer", "number", "numbers",
                                      "text", "texts",   "choice", "path"};

Option::Value cast_option_value(Option::Type type, py::handle value) {
  using enum Option::Type;
  if (type == kFlag) return value.cast<bool>();
  if (type == kInteger || type == kNumber) return value.cast<double>();
  if (type == kNumbers) return value.cast<std::vector<double>>();
  if (type == kTexts) return value.cast<std::vector<std::string>>();
  return value.cast<std::string>();
}

}  // namespace

py::list Task::list_options() const {
  OptionList list;
  const Runner runner = prepare_(list);
  py::list descriptions;
  for (const Option& option : list.get_options()) {
    descriptions.append(py::make_tuple(
        option.name, kOptionTypeNames.at(std::to_underlying(option.type)), option.get(),
        option.help, option.range.min, option.range.max, option.choices));
  }
  return descriptions;
}

py::object Task::run(const py::dict& keywords, TaskInput input) const {
  OptionList list;
  const Runner runner = prepare_(list);
  for (const Option& option : list.get_options()) {
    const std::string name(option.name);
    if (!keywords.contains(name)) continue;
    const py::object value = keywords[name.c_str()];
    list.set(name, cast_option_value(option.type, value));
    input.settings[name] = {py::repr(value)};
  }
  input.option_files = list.list_input_paths();
  return runner(input);
}

}  // namespace glottis::python
