#pragma once

#include <optional>
#include <span>
#include <vector>

#include "armax/joint_fit.hpp"
#include "armax/source_network.hpp"

namespace glottis {

/// What the default method knows of each cycle before inverse filtering.
struct CycleEvidence {
  float polarity = 1;                ///< −1 if the recording is inverted.
  std::vector<Harmonics> harmonics;  ///< Of the speech, multiplied by `polarity`.
  std::vector<SourcePrediction> predictions;
  std::vector<std::optional<JointFit>> fits;  ///< Of the cycles that are clean enough for one.

  /// The cycle's joint fit if it is exact enough to give every value, or null.
  [[nodiscard]] const JointFit* find_exact_fit(std::size_t index) const;
};

/// The results are the same for either polarity of `speech`.
CycleEvidence gather_evidence(const MultirateBuffer& speech, std::span<const Cycle> cycles,
                              const SourceNetwork& network);

}  // namespace glottis
