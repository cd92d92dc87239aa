#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "glottis/core/signal.hpp"
#include "glottis/nn/mlp.hpp"

/// The module `_training`, which binds the generators. `_core` is in core/.
namespace glottis::python {

namespace py = pybind11;

using Floats = py::array_t<float, py::array::c_style | py::array::forcecast>;

inline SignalView make_signal_view(const Floats& samples, int rate) {
  require(samples.ndim() == 1, "the samples must be one-dimensional");
  return {.samples = {samples.data(), samples.data() + samples.size()}, .rate = rate};
}

void bind_training(py::module_& module);
void bind_source_training(py::module_& module);
void bind_tract_training(py::module_& module);

}  // namespace glottis::python
