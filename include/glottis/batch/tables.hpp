#pragma once

#include <functional>
#include <optional>
#include <span>

#include "glottis/batch/closure_source.hpp"
#include "glottis/batch/job.hpp"
#include "glottis/batch/output_files.hpp"
#include "glottis/formants/formants.hpp"

/// The trackers' jobs. Every function that makes a job throws if its options are invalid.
namespace glottis {

/// Receives a file's rows as they are computed, in order, on any thread.
template <class Row>
using RowObserver = std::function<void(std::span<const Row> rows)>;

/// With `praat`, each of these writes Praat's Formant, PitchTier or PointProcess files and no rows.
GLOTTIS_API Job formant_job(const FormantOptions& options, const ClosureSource& closures = {},
                            const std::optional<OutputFiles>& praat = {},
                            const RowObserver<FormantFrame>& observer = {});
GLOTTIS_API Job pitch_job(const PitchOptions& options,
                          const std::optional<OutputFiles>& praat = {});
GLOTTIS_API Job closure_job(const ClosureOptions& options,
                            const std::optional<OutputFiles>& praat = {});

}  // namespace glottis
