#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>

#include "glottis/batch/job.hpp"
#include "glottis/corpus/corpus.hpp"
#include "glottis/nn/mlp.hpp"

/// The vowel table: one row for each token of an aligned corpus. docs/columns.md gives its columns.
namespace glottis {

/// Where a token is measured, in percent of its duration.
inline constexpr std::array kTokenPoints{20, 35, 50, 65, 80};

struct MeasureOptions {
  std::optional<Mlp> model;  ///< Your own formant weights, for every column that uses formants.
  int dct = 0;               ///< The number of cosine coefficients of each track.
  bool normalise_tracks = false;      ///< At every point, and not only at the middle.
  bool voice = false;                 ///< Adds the voice report of each token.
  bool fit = false;                   ///< Adds the Bayesian fit of each token.
  std::filesystem::path corrections;  ///< The user's own values and exclusions, or empty.
  /// The unedited table that `corrections` was copied from, if the copy has no `baseline` column.
  std::filesystem::path original_table;
  /// The table that this run will replace, or empty. `corrections` may have been copied from it.
  std::filesystem::path previous_table;

  void declare(OptionList& options) {
    options.add("corrections", corrections, "A table of your own values and exclusions");
    options.add(
        "original_table", original_table,
        "The table that the corrections were copied from, if they lack its baseline column");
    options.add("voice", voice, "Add each token's voice measures");
    options.add("fit", fit, "Add each token's Bayesian fit");
    options.add("dct", dct, {.min = 0, .max = 10},
                "Add this many cosine coefficients of each track");
    options.add("normalise_tracks", normalise_tracks,
                "Normalise all five points, not only the middle");
    options.add_loaded("model", model, "Your own formant weights, instead of the built-in ones");
  }
};

/// Run it on `corpus->inputs()`. A correction that matches no token is reported as a failure.
GLOTTIS_API Job measure_job(const std::shared_ptr<const Corpus>& corpus,
                            const MeasureOptions& options = {});

}  // namespace glottis
