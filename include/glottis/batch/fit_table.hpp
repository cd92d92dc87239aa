#pragma once

#include "glottis/batch/tables.hpp"
#include "glottis/bayes/fit.hpp"

namespace glottis {

/// One row for each file.
GLOTTIS_API Job fit_job(const FitOptions& options, const ClosureSource& closures = {},
                        const RowObserver<FormantFit>& observer = {});

}  // namespace glottis
