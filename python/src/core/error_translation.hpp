#pragma once

#include <pybind11/pybind11.h>

#include "glottis/core/error.hpp"
#include "io/text.hpp"

namespace glottis::python {

/// Makes this module's functions raise the Python exception `type` for an `Error`.
inline void translate_errors_to(pybind11::object type) {
  static PyObject* const error_type = type.release().ptr();
  pybind11::register_local_exception_translator(
      [](std::exception_ptr exception) {  // NOLINT(performance-unnecessary-value-param)
        try {
          if (exception) std::rethrow_exception(exception);
        } catch (const Error& error) {
          // A message may hold a path that is not UTF-8.
          PyErr_SetString(error_type, escape_invalid_utf8(error.what()).c_str());
        }
      });
}

}  // namespace glottis::python
