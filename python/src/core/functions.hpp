#pragma once

#include <pybind11/pybind11.h>

/// The parts of `_core` that declare no options.
namespace glottis::python {

void bind_sound_writer(pybind11::module_& module);
void bind_live_tracker(pybind11::module_& module);
void bind_features(pybind11::module_& module);

}  // namespace glottis::python
