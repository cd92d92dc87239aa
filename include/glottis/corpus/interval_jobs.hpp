#pragma once

#include <memory>

#include "glottis/armax/source.hpp"
#include "glottis/batch/closure_source.hpp"
#include "glottis/batch/job.hpp"
#include "glottis/bayes/fit.hpp"
#include "glottis/corpus/corpus.hpp"

/// Jobs with one row for each selected interval of a corpus. Run them on `corpus->inputs()`.
namespace glottis {

GLOTTIS_API Job voice_interval_job(const std::shared_ptr<const Corpus>& corpus,
                                   const SourceOptions& options,
                                   const ClosureSource& closures = {});

/// Fits the steadiest segment of each interval.
GLOTTIS_API Job fit_interval_job(const std::shared_ptr<const Corpus>& corpus,
                                 const FitOptions& options, const ClosureSource& closures = {});

}  // namespace glottis
