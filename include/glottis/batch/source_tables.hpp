#pragma once

#include "glottis/armax/source.hpp"
#include "glottis/batch/tables.hpp"

namespace glottis {

/// One row for each cycle. `flows` says where each input's flow is written, if anywhere.
GLOTTIS_API Job source_job(const SourceOptions& options, const ClosureSource& closures = {},
                           const OutputFiles& flows = {});

/// One row for each file.
GLOTTIS_API Job voice_job(const SourceOptions& options, const ClosureSource& closures = {});

}  // namespace glottis
