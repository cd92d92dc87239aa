#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "glottis/core/error.hpp"
#include "glottis/io/paths.hpp"
#include "io/table_reader.hpp"

namespace glottis {

/// What to do with a row whose `file` matches no input.
enum class OtherFiles : std::uint8_t { kIgnore, kRefuse };

/// The ascending row indices for each input's path, by the table's `file` column. Throws if a cell
/// matches several inputs, or if two cells that may name different files match the same input.
std::map<std::string, std::vector<Index>> group_rows_by_file(const Table& table,
                                                             std::span<const Input> inputs,
                                                             OtherFiles other_files);

/// The `time` cell, in seconds. Throws if it is empty or negative.
double read_time_cell(const Table& table, Index row);

/// Each input's glottal closure times, ascending, from a table with the columns `file` and `time`.
/// For a single input, `file` is optional.
std::map<std::string, std::vector<double>> read_marks(const std::filesystem::path& path,
                                                      std::span<const Input> inputs,
                                                      const std::string& encoding = {});

}  // namespace glottis
