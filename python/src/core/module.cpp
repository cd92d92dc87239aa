#include <pybind11/stl.h>

#include "arrays.hpp"
#include "error_translation.hpp"
#include "functions.hpp"
#include "gil.hpp"
#include "glottis/core/version.hpp"
#include "glottis/tract/area_model.hpp"
#include "task.hpp"

namespace glottis::python {
namespace {

py::object run_on_samples(const Task& task, const py::dict& keywords, const py::buffer& samples,
                          int sample_rate) {
  const py::buffer_info buffer = samples.request();
  return task.run(keywords, {.sound = {.samples = view_floats(buffer), .rate = sample_rate}});
}

py::object run_on_paths(const Task& task, const py::dict& keywords,
                        std::vector<std::string> paths) {
  return task.run(keywords, {.paths = std::move(paths)});
}

void bind_core(py::module_& module) {
  module.doc() = "The compiled part of glottis.";
  module.attr("__version__") = version();
  module.attr("SHAPE_NAMES") = py::tuple(py::cast(kShapeNames));
  translate_errors_to(py::exception<Error>(module, "Error", PyExc_ValueError));
  initialise_threading();
  py::class_<Task>(module, "Task")
      .def("list_options", &Task::list_options)
      .def("run_on_samples", &run_on_samples)
      .def("run_on_paths", &run_on_paths);
  py::dict tasks;
  for (const auto add : {add_analysis_tasks, add_synthesis_tasks, add_measure_task, add_read_task})
    add(tasks);
  module.attr("TASKS") = tasks;
  for (const auto bind : {bind_sound_writer, bind_live_tracker, bind_features}) bind(module);
}

}  // namespace
}  // namespace glottis::python

PYBIND11_MODULE(_core, module) { glottis::python::bind_core(module); }
