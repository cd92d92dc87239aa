#pragma once

#include <optional>
#include <span>
#include <vector>

#include "glottis/armax/source.hpp"
#include "glottis/flow/inverse_filters.hpp"
#include "glottis/formants/frame.hpp"

/// The source and tract of one chunk, with times from its origin.
namespace glottis {

struct SourceEstimate {
  std::vector<Cycle> cycles;
  std::vector<SourceCycle> rows;    ///< One for each of `cycles`.
  PaddedSignal flow_derivative{0};  ///< Before refinement.
  /// The gains that refine each cycle's harmonics. Empty where there is no refinement.
  std::vector<Eigen::ArrayXcd> refinement_gains;
};

/// Throws unless `method` supports `filtering` and `model`.
void check_source_options(SourceMethod method, InverseFiltering filtering,
                          const std::optional<Mlp>& model);

/// 1 if closures make the pressure fall, and −1 if the recording is inverted.
float estimate_polarity(const MultirateBuffer& speech, std::span<const double> gci_times);

/// The default method. `formants` are the tracker's, without pole refinement.
SourceEstimate estimate_source(const MultirateBuffer& speech, std::span<const double> gci_times,
                               std::span<const FormantFrame> formants, InverseFiltering filtering,
                               const std::optional<Mlp>& model);

/// The methods of Li et al.
SourceEstimate estimate_armax_lf_source(const MultirateBuffer& speech,
                                        std::span<const double> gci_times, float polarity,
                                        SourceMethod method, const std::optional<Mlp>& model);

/// The refined glottal flow of the whole chunk.
Signal compute_flow(const SourceEstimate& estimate, int sample_rate);

}  // namespace glottis
