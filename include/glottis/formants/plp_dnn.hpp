#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "glottis/formants/plp.hpp"
#include "glottis/formants/qcp_fb_frames.hpp"
#include "glottis/nn/streaming_inference.hpp"

namespace glottis {

/// Moves each prediction to a spectral peak, in order and one to one, so that the total distance is
/// minimal. A prediction is unchanged unless a peak is within 300 Hz and 30% of it.
template <class = void>
std::array<double, 3> snap_to_peaks(const std::array<double, 3>& predicted,
                                    std::span<const double> peaks) {
  // best[k] is the minimum-cost alignment of the first k predictions with the peaks so far. Costs
  // are relative to leaving a prediction unchanged, so only a near peak lowers them.
  struct Alignment {
    double cost;
    std::array<double, 3> formants;
  };
  std::array<Alignment, 4> best{};
  best.fill({0, predicted});
  for (const double peak : peaks) {
    for (std::size_t k = 3; k > 0; --k) {
      const double max_distance = std::min(300.0, 0.3 * predicted[k - 1]);
      Alignment snapped = best[k - 1];
      snapped.cost += std::abs(peak - predicted[k - 1]) - max_distance;
      snapped.formants[k - 1] = peak;
      if (snapped.cost < best[k].cost) best[k] = snapped;
    }
    for (std::size_t k = 1; k < best.size(); ++k) {
      if (best[k - 1].cost < best[k].cost) best[k] = best[k - 1];
    }
  }
  std::ranges::sort(best[3].formants);
  return best[3].formants;
}

/// The network tracker of Gowda et al. (2021), which gives F1 to F3.
class PlpDnnTracker {
 public:
  /// The network's output layout: F1 to F3 in Hz.
  static constexpr std::string_view kTask = "three-formants-1";
  static constexpr Index kOutputCount = 3;

  /// If `model` is given, its metadata selects the features and `rasta` is ignored.
  PlpDnnTracker(bool rasta, const std::optional<Mlp>& model)
      : mlp_(model ? *model : Mlp::load_builtin(rasta ? "rasta-plp" : "plp")),
        rasta_(mlp_.metadata("features") == PlpFeatures<true>::kName) {
    mlp_.expect(rasta_ ? PlpFeatures<true>::kName : PlpFeatures<false>::kName,
                PlpFeatures<true>::kFeatureCount, kTask, kOutputCount);
  }

  [[nodiscard]] double get_overlap_seconds() const {
    return StreamingInference<PlpFeatures<true>>::get_overlap_seconds(mlp_);
  }

  /// With `lp`, its spectrum's peaks refine the predictions and its poles give bandwidths.
  template <class = void>
  std::vector<FormantFrame> operator()(const PitchedSpeech& voice, QcpFbAnalyser* lp) const {
    const SlidingBuffer<float> outputs = rasta_ ? predict<true>(voice) : predict<false>(voice);
    const AudibleFrames audible(voice);
    PeakPicker pick_peaks(QcpFbAnalyser::kOrder, kRate8k);
    std::vector<FormantFrame> frames = make_formant_frames(voice);
    for (Index n = 0; n < std::ssize(frames); ++n) {
      if (!audible.contains(n)) continue;
      const float* out = outputs.row(n);
      std::array<double, 3> frequencies{out[0], out[1], out[2]};
      if (!std::ranges::all_of(frequencies, [](double frequency) { return frequency > 0; }))
        continue;
      std::ranges::sort(frequencies);
      std::vector<Resonance> poles;
      if (lp != nullptr) {
        frequencies = snap_to_peaks(frequencies, pick_peaks(lp->fit(n)));
        poles = lp->forward_resonances();
      }
      for (std::size_t k = 0; k < frequencies.size(); ++k) {
        const Resonance pole =
            poles.empty() ? Resonance{} : LpEstimator::find_nearest(poles, frequencies[k]);
        const bool is_near = std::abs(pole.frequency - frequencies[k]) < kMaxPoleDistanceHz;
        if (frequencies[k] < voice.speech.get_sample_rate() / 2.0)
          frames[n].formants[k] = {.frequency = frequencies[k],
                                   .bandwidth = is_near ? pole.bandwidth : kAbsent};
      }
    }
    return frames;
  }

 private:
  // A pole further than this from a formant does not supply its bandwidth.
  static constexpr double kMaxPoleDistanceHz = 150;

  template <bool kRasta>
  [[nodiscard]] SlidingBuffer<float> predict(const PitchedSpeech& voice) const {
    StreamingInference<PlpFeatures<kRasta>> inference(mlp_);
    inference.process(voice.speech);
    return std::move(inference.outputs());
  }

  Mlp mlp_;
  bool rasta_;
};

}  // namespace glottis
