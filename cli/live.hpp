#pragma once

#include <string>
#include <vector>

#include "glottis/batch/batch.hpp"
#include "glottis/platform/output_file.hpp"

namespace glottis::cli {

/// Writes each frame of the files, or of standard input for "-", as soon as it is known. It commits
/// the rows so far if an input fails, or on SIGINT, SIGTERM or SIGHUP.
void track_live(const std::vector<Input>& inputs, int raw_rate, const BatchOptions& options,
                OutputFile& table);

}  // namespace glottis::cli
