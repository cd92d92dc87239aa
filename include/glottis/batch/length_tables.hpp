#pragma once

#include "glottis/batch/job.hpp"
#include "glottis/length/length.hpp"

namespace glottis {

/// One row for each file.
GLOTTIS_API Job length_job(const LengthOptions& options);
/// One row for each frame.
GLOTTIS_API Job length_frames_job(const LengthOptions& options);
/// One row for each speaker of a table with the columns `file` and `speaker`, and optionally
/// `channel`.
GLOTTIS_API Job speaker_length_job(const LengthOptions& options,
                                   const std::filesystem::path& speakers,
                                   std::span<const Input> inputs, const std::string& encoding = {});

}  // namespace glottis
