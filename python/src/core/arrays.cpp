#include "arrays.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace glottis::python {
namespace {

py::object copy_to_array(std::span<const std::byte> bytes, const char* dtype) {
  const py::bytearray copy(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return py::module_::import("numpy").attr("frombuffer")(copy, dtype);
}

// NumPy's own cast may release the GIL, and then a daemon thread could be ended inside it.
template <class T>
py::object cast_to_array(const std::vector<double>& numbers, const char* dtype) {
  const std::vector<T> values(numbers.begin(), numbers.end());
  return copy_to_array(std::as_bytes(std::span(values)), dtype);
}

py::object convert_column(const ResultColumn& column) {
  if (column.info.is_text()) {
    py::list texts;
    for (const std::string& text : column.texts) texts.append(escape_invalid_utf8(text));
    return py::module_::import("numpy").attr("array")(texts, "object");
  }
  if (column.info.type == ColumnType::kNumber ||
      !std::ranges::all_of(column.numbers, [](double value) { return is_present(value); }))
    return copy_to_array(std::as_bytes(std::span(column.numbers)), "float64");
  return column.info.type == ColumnType::kFlag
             ? cast_to_array<std::uint8_t>(column.numbers, "bool")
             : cast_to_array<std::int64_t>(column.numbers, "int64");
}

}  // namespace

std::span<const float> view_floats(const py::buffer_info& buffer) {
  if (buffer.format != "f" || PyBuffer_IsContiguous(buffer.view(), 'C') == 0)
    throw py::type_error("expected a C-contiguous float32 array, got format " + buffer.format);
  return {static_cast<const float*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
}

py::object convert_to_array(const Signal& sound) {
  return copy_to_array(std::as_bytes(as_span(sound.samples)), "float32");
}

py::object convert_to_array(const RowMatrix& matrix) {
  return copy_to_array(std::as_bytes(std::span(matrix.data(), matrix.size())), "float32")
      .attr("reshape")(matrix.rows(), matrix.cols());
}

py::dict convert_to_arrays(const ResultTable& table) {
  py::dict arrays;
  for (const ResultColumn& column : table.columns)
    arrays[column.info.name.c_str()] = convert_column(column);
  return arrays;
}

}  // namespace glottis::python
