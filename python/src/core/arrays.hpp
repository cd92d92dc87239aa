#pragma once

#include <pybind11/pybind11.h>

#include <span>

#include "glottis/core/signal.hpp"
#include "glottis/nn/runner.hpp"
#include "glottis/table/result_table.hpp"

/// Arrays cross by the buffer protocol. pybind11/numpy.h depends on the layout of NumPy's structs,
/// which differs between NumPy 1 and 2.
namespace glottis::python {

namespace py = pybind11;

/// The values of a C-contiguous float32 array. They are valid while `buffer` exists.
std::span<const float> view_floats(const py::buffer_info& buffer);

py::object convert_to_array(const Signal& sound);
py::object convert_to_array(const RowMatrix& matrix);

/// An array for each column, by name. A flag is bool and an integer is int64, unless one of the
/// column's values is absent. Text is an array of `str` objects.
py::dict convert_to_arrays(const ResultTable& table);

}  // namespace glottis::python
