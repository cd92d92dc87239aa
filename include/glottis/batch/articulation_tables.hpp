#pragma once

#include "glottis/batch/tables.hpp"
#include "glottis/control/invert.hpp"

namespace glottis {

/// One row for each 5 ms.
GLOTTIS_API Job invert_job(const InverseOptions& options,
                           const RowObserver<ShapeFrame>& observer = {});

}  // namespace glottis
