#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "glottis/formants/frame.hpp"
#include "glottis/length/length.hpp"
#include "glottis/nn/runner.hpp"
#include "glottis/tract/tube.hpp"

namespace glottis {

/// Estimates the tract's length from one frame's formants and their standard deviations. It is
/// trained on lossy tubes with a larynx, piriform fossae and lip radiation, which all make the
/// acoustic length exceed the physical one.
class LengthNetwork {
 public:
  static constexpr std::string_view kFeatures = "formant-ratios-1";
  static constexpr Index kFeatureCount = 9;

  explicit LengthNetwork(const std::optional<Mlp>& model = {})
      : mlp_(model ? *model : Mlp::load_builtin("length")) {
    mlp_.expect(kFeatures, kFeatureCount, "length-1", 2);
  }

  /// Writes the features, and returns the log length of the uniform tube with this F3. The network
  /// predicts only the log ratio to that length, so its estimates scale with the formants.
  static double compute_features(const std::array<Formant, 4>& formants, float* features) {
    const double f3 = formants[2].frequency;
    const bool has_f4 = is_present(formants[3].frequency);
    features[0] = static_cast<float>(3 * std::log(5 * formants[0].frequency / f3));
    features[1] = static_cast<float>(3 * std::log(formants[1].frequency / (0.6 * f3)));
    features[2] =
        has_f4 ? static_cast<float>(8 * std::log(formants[3].frequency / (1.35 * f3))) : 0;
    features[3] = has_f4 ? 0 : 1;
    for (std::size_t k = 0; k < formants.size(); ++k) {
      const double relative_sd = formants[k].sd / formants[k].frequency;
      features[4 + k] = static_cast<float>(
          std::log((relative_sd < 0.3 ? std::max(relative_sd, 0.003) : 0.3) / 0.03));
    }
    features[8] = static_cast<float>(std::log(f3 / 3000));
    return std::log(5 * kSoundSpeed / (4 * f3));
  }

  /// Returns one estimate for each of `frames`.
  std::vector<LengthFrame> operator()(std::span<const FormantFrame> frames) const {
    const auto is_usable = [](const FormantFrame& frame) {
      return frame.voiced && is_present(frame.formants[2].frequency);
    };
    RowMatrix rows(std::ranges::count_if(frames, is_usable), kFeatureCount);
    std::vector<LengthFrame> lengths;
    lengths.reserve(frames.size());
    Index row = 0;
    for (const FormantFrame& frame : frames) {
      lengths.push_back({.time = frame.time});
      if (is_usable(frame))
        lengths.back().length_cm = compute_features(frame.formants, rows.row(row++).data());
    }
    const RowMatrix outputs = run_mlp(mlp_, rows).cwiseMax(-10).cwiseMin(10);
    row = 0;
    for (LengthFrame& frame : lengths) {
      if (!is_present(frame.length_cm)) continue;
      frame.length_cm = std::exp(frame.length_cm + outputs(row, 0));
      frame.sd = frame.length_cm * std::exp(outputs(row++, 1));
    }
    return lengths;
  }

 private:
  Mlp mlp_;
};

}  // namespace glottis
