#pragma once

#include <optional>
#include <vector>

#include "glottis/core/spectrum.hpp"
#include "glottis/formants/frame.hpp"
#include "glottis/lp/estimators.hpp"
#include "glottis/lp/peaks.hpp"
#include "glottis/lp/qcp.hpp"
#include "glottis/pitch/pitched_speech.hpp"

namespace glottis {

/// The all-pole analysis of Gowda et al. (2021): 25 ms frames at 8 kHz, pre-emphasis 0.5, order 12.
class QcpFbAnalyser {
 public:
  static constexpr Index kOrder = 12;

  /// `gci_times` are needed only by the QCP methods.
  QcpFbAnalyser(const MultirateBuffer& speech, LpMethod method, std::span<const double> gci_times)
      : speech_(speech), estimator_(method, kOrder, kSize) {
    std::vector<double> closures(gci_times.begin(), gci_times.end());
    // The weights start half a frame early, so that frame n's are at n hops.
    for (double& time : closures) time += kSize / 2.0 / kRate8k;
    weights_ = qcp_weights(closures, speech_.size() + kSize + kOrder, kRate8k);
  }

  template <class = void>
  Predictor fit(Index frame) {
    return estimator_(extract_samples(frame), get_weights(frame));
  }

  template <class = void>
  std::vector<Resonance> resonances(Index frame) {
    return estimator_.resonances(extract_samples(frame), get_weights(frame), kRate8k);
  }

  /// Poles with unbiased bandwidths, for the most recently fitted frame.
  template <class = void>
  std::vector<Resonance> forward_resonances() {
    return estimator_.forward_resonances(kRate8k);
  }

  static constexpr Index kSize = 200;

 private:
  const float* extract_samples(Index frame) {
    extract_frame(speech_.get_samples_8k(frame * MultirateBuffer::kFrameHop) - kSize / 2 - kOrder,
                  0.5F, samples_);
    return &samples_[kOrder];
  }

  const float* get_weights(Index frame) { return &weights_[frame * MultirateBuffer::kFrameHop]; }

  const MultirateBuffer& speech_;
  LpEstimator estimator_;
  Eigen::ArrayXf weights_;
  Eigen::ArrayXf samples_{kSize + 2 * kOrder};
};

/// The QCP-FB trackers return formants for any frame, even silence. This selects the frames to
/// analyse.
class AudibleFrames {
 public:
  template <class = void>
  explicit AudibleFrames(const PitchedSpeech& voice) : voice_(voice), levels_(voice.pitch.size()) {
    Eigen::ArrayXf samples(QcpFbAnalyser::kSize);
    for (Index n = 0; n < levels_.size(); ++n) {
      const float* first =
          voice.speech.get_samples_8k(n * MultirateBuffer::kFrameHop) - samples.size() / 2;
      const double log_peak = extract_frame(first, 0, samples);
      levels_[n] =
          std::exp(log_peak) * std::sqrt(simd::dot(samples.data(), samples.data(), samples.size()));
    }
    if (levels_.size() > 0) levels_ /= levels_.maxCoeff() + 1e-300;
    whisper_level_ = std::max(0.05, 3 * quantile({levels_.begin(), levels_.end()}, 0.1));
  }

  /// The frame's RMS divided by the maximum over all frames.
  [[nodiscard]] double get_level(Index frame) const { return levels_[frame]; }

  /// Whether the frame is possibly voiced, or at a whisper's level: within 26 dB of the maximum and
  /// 10 dB above the background.
  [[nodiscard]] bool contains(Index frame) const {
    if (voice_.speech.is_constant_until(frame * MultirateBuffer::kFrameHop)) return false;
    return levels_[frame] > (voice_.pitch[frame].voicing > 0.35 ? 0 : whisper_level_);
  }

 private:
  const PitchedSpeech& voice_;
  Eigen::ArrayXd levels_;
  double whisper_level_ = 0;
};

/// One frame for each pitch frame, with every formant absent.
inline std::vector<FormantFrame> make_formant_frames(const PitchedSpeech& voice) {
  std::vector<FormantFrame> frames;
  frames.reserve(voice.pitch.size());
  for (const PitchFrame& pitch : voice.pitch)
    frames.push_back({.time = pitch.time, .voiced = pitch.voiced(), .f0 = pitch.f0});
  return frames;
}

}  // namespace glottis
