#pragma once

#include <optional>
#include <vector>

#include <string_view>
#include "glottis/nn/streaming_inference.hpp"
#include "glottis/pitch/correlation_peak.hpp"
#include "pitch/features.hpp"
#include "pitch/gci_selection.hpp"

namespace glottis {

/// The GCI network's output layout: one logit for each sample of a frame at 8 kHz.
struct GciOutputLayout {
  static constexpr std::string_view kTask = "closures-1";
  static constexpr Index kOutputCount = GciFeatures::kHop;
};

/// The default GCI detector. A network, trained on both polarities, gives each sample at 8 kHz its
/// probability of being a GCI; a GCI between two samples is split between them.
class GciNetwork {
 public:
  explicit GciNetwork(const std::optional<Mlp>& model = {})
      : mlp_(StreamingInference<GciFeatures>::validate_model(
            model ? *model : Mlp::load_builtin("closures"), GciOutputLayout::kTask,
            GciOutputLayout::kOutputCount)) {}

  [[nodiscard]] double get_overlap_seconds() const {
    return StreamingInference<GciFeatures>::get_overlap_seconds(mlp_);
  }

  std::vector<double> operator()(const PitchedSpeech& voice) const {
    StreamingInference<GciFeatures> inference(mlp_, GciFeatures(compute_skew_sign(voice)));
    inference.process(voice.speech);
    const Index size = voice.speech.size();
    Eigen::ArrayXf probabilities = Eigen::ArrayXf::Zero(size + 2 * kPadding);
    probabilities.segment(kPadding, size) =
        Eigen::ArrayXf::Map(inference.outputs().row(0), size).logistic();
    pool_short_cycles(probabilities, voice);
    std::vector<double> gci_times =
        select_gci_times(find_candidates(&probabilities[kPadding], size, voice), voice);
    align_cycles(gci_times, &probabilities[kPadding], voice.speech);
    return gci_times;
  }

 private:
  static constexpr Index kPadding = 128;

  // The network accepts both polarities, but its GCIs differ slightly between them. Multiplying the
  // signal by the sign of its skewness makes them identical, whether or not that sign is the true
  // polarity.
  static float compute_skew_sign(const PitchedSpeech& voice) {
    Eigen::ArrayXf frame(2 * MultirateBuffer::kFrameHop);
    double skew = 0;
    for (Index n = 0; n < std::ssize(voice.pitch); ++n) {
      if (!voice.pitch[n].voiced()) continue;
      extract_frame(voice.speech.get_samples_8k((n - 1) * MultirateBuffer::kFrameHop), 0.9F, frame);
      skew += frame.cube().sum();
    }
    return skew < 0 ? -1 : 1;
  }

  // A cycle of a few samples is unreliable alone, so its probabilities are pooled with those of
  // three cycles on each side. The network then only positions the GCIs, and F0 determines their
  // number.
  static void pool_short_cycles(Eigen::ArrayXf& probabilities, const PitchedSpeech& voice) {
    constexpr Index kHop = MultirateBuffer::kFrameHop;
    const auto is_high = [](const PitchFrame& frame) { return frame.f0 > 420; };
    if (std::ranges::none_of(voice.pitch, is_high)) return;
    const Eigen::ArrayXf unpooled = probabilities;
    for (Index n = 0; n < std::ssize(voice.pitch); ++n) {
      if (!is_high(voice.pitch[n])) continue;
      const Index first = kPadding + n * kHop - kHop / 2;
      auto pooled = probabilities.segment(first, kHop).setZero();
      for (int cycle = -3; cycle <= 3; ++cycle) {
        const double shift = cycle * kRate8k / voice.pitch[n].f0;
        const auto integer_shift = static_cast<Index>(std::floor(shift));
        const auto fraction = static_cast<float>(shift - std::floor(shift));
        pooled += ((1 - fraction) * unpooled.segment(first + integer_shift, kHop) +
                   fraction * unpooled.segment(first + integer_shift + 1, kHop));
      }
      pooled = (pooled / (pooled.maxCoeff() + 1e-30F)).square();
      pooled *= static_cast<float>(voice.pitch[n].f0 * kFrameStep) / (pooled.sum() + 1e-30F);
    }
  }

  static std::vector<GciCandidate> find_candidates(const float* probabilities, Index size,
                                                   const PitchedSpeech& voice) {
    constexpr std::array<float, 5> kSmoothing{0.5F, 1, 1.2F, 1, 0.5F};
    Eigen::ArrayXf smoothed(size + 2);
    simd::correlate(kSmoothing.data(), 5, probabilities - 3, 1, smoothed.data(), smoothed.size());
    std::vector<GciCandidate> result;
    for (Index n = 0; n < size; ++n) {
      const float height = smoothed[n + 1];
      if (height < 0.02F || height <= smoothed[n] || height < smoothed[n + 2]) continue;
      const double period = find_period_near(voice, static_cast<double>(n) / kRate8k);
      if (!is_present(period)) continue;
      // A GCI with an uncertain time is spread over several samples, so its probability is their
      // sum.
      const Index radius = std::clamp<Index>(std::lround(0.15 * period * kRate8k), 2, 8);
      const double sum = Eigen::ArrayXf::Map(probabilities + n - radius, 2 * radius + 1).sum();
      const double probability = std::min(0.7 * sum + 0.3 * height, 0.97);
      const auto neighbourhood = Eigen::Array<float, 5, 1>::Map(probabilities + n - 2);
      const double centroid =
          (neighbourhood * Eigen::Array<float, 5, 1>(-2, -1, 0, 1, 2)).sum() / neighbourhood.sum();
      result.push_back({.time = (static_cast<double>(n) + centroid) / kRate8k,
                        .log_odds = std::log(probability / (1 - probability))});
    }
    return result;
  }

  // The network estimates each GCI independently; correlating each cycle with the next estimates
  // the intervals, more precisely where cycles are similar. The least-squares blend of the two is a
  // tridiagonal system. Its weights are inverse variances in ms, as measured on synthetic voices.
  static void align_cycles(std::vector<double>& gci_times, const float* probabilities,
                           const MultirateBuffer& speech) {
    const Index count = std::ssize(gci_times);
    Eigen::ArrayXd diagonal = Eigen::ArrayXd::Zero(count + 1);
    Eigen::ArrayXd shifts = diagonal;
    Eigen::ArrayXd link_weights = diagonal;

    for (Index k = 0; k < count; ++k) {
      const float* neighbourhood = probabilities + std::lround(gci_times[k] * kRate8k);
      diagonal[k] += square(
          std::clamp<double>(neighbourhood[-1] + neighbourhood[0] + neighbourhood[1], 0.05, 1) /
          0.07);
      const double interval = k + 1 < count ? (gci_times[k + 1] - gci_times[k]) * kRate16k : 0;
      if (interval > 0 && interval < 0.02 * kRate16k) {
        const CorrelationPeak match = match_next_cycle(speech, gci_times[k], interval / kRate16k);
        link_weights[k] = match.normalised_correlation > 0.5
                              ? 1 / square(0.05 + 0.3 * (1 - match.normalised_correlation))
                              : 0;
        const double gradient = link_weights[k] * (match.lag - interval) / kRate16k;
        diagonal[k] += link_weights[k];
        shifts[k] -= gradient;
        diagonal[k + 1] = link_weights[k] - square(link_weights[k]) / diagonal[k];
        shifts[k + 1] = gradient + link_weights[k] * shifts[k] / diagonal[k];
      }
    }
    for (Index k = count - 1; k >= 0; --k) {
      shifts[k] = (shifts[k] + link_weights[k] * shifts[k + 1]) / diagonal[k];
      gci_times[k] += shifts[k];
    }
  }

  Mlp mlp_;
};

}  // namespace glottis
