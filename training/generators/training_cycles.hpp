#pragma once

#include <cstdint>

#include "generators/labelled_speech.hpp"
#include "glottis/nn/runner.hpp"

/// Training data for the source networks: features and targets, one row for each cycle.
namespace glottis {

struct TrainingCycles {
  RowMatrix features;
  RowMatrix targets;
};

/// Up to `max_cycle_count` cycles of voice `index`. The targets are the four `LfParameters`,
/// whether the polarity is positive, whether the sound is nasal, the `ZeroBands`, and the real and
/// then the imaginary parts of the flow derivative's Fourier series.
TrainingCycles sample_source_cycles(const SpeechSampler& sampler, std::uint64_t index,
                                    Index max_cycle_count);

/// Dataset 2 of Li et al.: 300 shapes for each syllable and F0. The targets are Tp, Te, Ta and Ee.
TrainingCycles generate_armax_lf_training_set(bool uses_source, std::uint64_t seed, Index count);

}  // namespace glottis
