#pragma once

#include <algorithm>
#include <optional>

#include <string_view>
#include "glottis/nn/streaming_inference.hpp"
#include "glottis/pitch/correlation_peak.hpp"
#include "glottis/pitch/pitch.hpp"
#include "pitch/features.hpp"

namespace glottis {

/// The pitch network's output layout: a logit for each F0 class, then the logit of voicing.
struct PitchOutputLayout {
  static constexpr std::string_view kTask = "pitch-1";
  static constexpr Index kClassCount = 63;
  static constexpr double kFirstClassHz = 40;
  static constexpr double kClassesPerOctave = 12.5;
  static constexpr Index kVoicing = kClassCount;
  static constexpr Index kOutputCount = kVoicing + 1;
};

/// Pitch and voicing for each 10 ms of a stream. A network chooses the octave and the voicing from
/// 150 ms on either side; the waveform's autocorrelation then gives the exact period.
class PitchStage {
 public:
  explicit PitchStage(const std::optional<Mlp>& model = {}) : inference_(load_model(model)) {}

  static double get_overlap_seconds(const std::optional<Mlp>& model = {}) {
    return StreamingInference<PitchFeatures>::get_overlap_seconds(load_model(model));
  }

  void reset() {
    inference_.reset();
    frames_.reset();
  }

  /// Reads the stream from frame `frames().end()` on.
  void process(const MultirateBuffer& speech) {
    inference_.process(speech);
    SlidingBuffer<float>& outputs = inference_.outputs();
    for (Index n = frames_.end(); n < outputs.end(); ++n) {
      const float* logits = outputs.row(n);
      PitchFrame frame{
          .time = FrameGrid{}.time(n), .f0 = kAbsent, .voicing = sigmoid(logits[Layout::kVoicing])};
      if (speech.is_constant_until(n * MultirateBuffer::kFrameHop)) frame.voicing = 0;
      if (frame.voicing > 0.5) {
        frame.f0 = select_f0(speech.get_samples_16k(n * MultirateBuffer::kFrameHop), logits);
        if (is_above_range()) frame = {.time = frame.time, .f0 = kAbsent, .voicing = 0};
      }
      *frames_.extend(1) = frame;
    }
    outputs.discard_before(outputs.end());
  }

  /// The caller discards those that it has read.
  [[nodiscard]] SlidingBuffer<PitchFrame>& frames() { return frames_; }

 private:
  using Layout = PitchOutputLayout;

  static constexpr double kMaxF0Hz = 1150;

  static Mlp load_model(const std::optional<Mlp>& model) {
    return StreamingInference<PitchFeatures>::validate_model(
        model ? *model : Mlp::load_builtin("pitch"), Layout::kTask, Layout::kOutputCount);
  }

  struct Candidate {
    double f0;
    double normalised_correlation;  // Of the waveform, one period apart.
  };

  double select_f0(const float* centre, const float* logits) {
    extract_frame(centre - samples_.size() / 2, 0, samples_);
    const Index best = std::max_element(logits, logits + Layout::kClassCount) - logits;
    const Candidate primary = refine_f0(compute_local_mean_f0(logits, best));
    if (primary.normalised_correlation > 0.5) return primary.f0;
    // Another local maximum of the logits replaces the best class if the waveform is strongly
    // periodic there.
    for (Index k = Layout::kClassCount - 2; k > 0; --k) {
      if (k == best || logits[k] < std::max({logits[k - 1], logits[k + 1], logits[best] - 7}))
        continue;
      if (const Candidate alternative = refine_f0(compute_local_mean_f0(logits, k));
          alternative.normalised_correlation > 0.93)
        return alternative.f0;
    }
    return primary.f0;
  }

  // The network reports a signal whose F0 is above its range at some lower F0.
  [[nodiscard]] bool is_above_range() const {
    const float* x = samples_.data() + samples_.size() / 2 - 128;
    // With no energy below `kMaxF0Hz`, the correlation at lag 1 is lower than in most speech.
    if (simd::dot(x, x + 1, 256) > 0.91F * simd::dot(x, x, 256)) return false;
    for (int lag = 4; lag <= 13; lag += 3) {
      const CorrelationPeak first = find_correlation_peak(x, 256, lag, 1);
      if (first.normalised_correlation < 0.8 || first.lag > kRate16k / kMaxF0Hz) continue;
      // The frication noise of a [z] is uncorrelated after four periods.
      const CorrelationPeak fourth = find_correlation_peak(x, 256, 4 * first.lag, 1.5);
      // A parabola through three lags underestimates a cosine's peak by this much. The threshold is
      // high, because a soprano's second harmonic can be 20 dB over all the others.
      const auto is_exact = [omega = 2 * kPi / first.lag](const CorrelationPeak& match) {
        return match.normalised_correlation >
               0.998 - 0.13 * square(square(omega) * (match.lag - std::round(match.lag)));
      };
      if (is_exact(first) && is_exact(fourth)) return true;
    }
    return false;
  }

  // The mean around one class alone, so that a peak at another octave does not bias it.
  static double compute_local_mean_f0(const float* logits, Index best) {
    float total = 0;
    float moment = 0;
    for (Index k = std::max<Index>(best - 2, 0); k <= std::min(best + 2, Layout::kClassCount - 1);
         ++k) {
      const float weight = std::exp(logits[k] - logits[best]);
      total += weight;
      moment += weight * static_cast<float>(k);
    }
    return Layout::kFirstClassHz * std::exp2(moment / total / Layout::kClassesPerOctave);
  }

  [[nodiscard]] Candidate refine_f0(double f0) const {
    // A lag of several short periods is measured more precisely than one.
    const double period_count = std::ceil(0.004 * f0);
    const double expected_lag = period_count * kRate16k / f0;
    const Index lag = std::lround(expected_lag);
    const Index size = std::max<Index>(lag, 256);
    const float* x = samples_.data() + (samples_.size() - size - lag) / 2;
    const CorrelationPeak match = find_correlation_peak(x, size, expected_lag, 0.04 * expected_lag);
    // Where the signal is irregular or noisy, the network's estimate is more accurate.
    return {.f0 = match.normalised_correlation < 0.7 ? f0 : period_count * kRate16k / match.lag,
            .normalised_correlation = match.normalised_correlation};
  }

  StreamingInference<PitchFeatures> inference_;
  SlidingBuffer<PitchFrame> frames_;
  Eigen::ArrayXf samples_{848};  // Two periods of the lowest class, and the search range.
};

}  // namespace glottis
