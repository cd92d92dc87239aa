#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "formants/features.hpp"
#include "formants/pole_refiner.hpp"
#include "glottis/formants/frame.hpp"
#include "glottis/nn/streaming_inference.hpp"
#include "glottis/pitch/pitch.hpp"

namespace glottis {

/// The layout of the formant network's outputs: three sets of four logarithms, and one logit.
struct FormantOutputs {
  static constexpr std::string_view kTask = "formants-1";
  static constexpr Index kFrequency = 0;
  static constexpr Index kRelativeSd = 4;
  static constexpr Index kBandwidth = 8;
  static constexpr Index kPresence = 12;
  static constexpr Index kCount = 13;
};

/// The formant network's raw frames, one for each 10 ms of a stream.
class FormantStage {
 public:
  explicit FormantStage(const std::optional<Mlp>& model = {}) : inference_(select_model(model)) {}

  /// Seconds of sound on either side that a frame depends on. Throws if `model` does not fit.
  static double get_overlap_seconds(const std::optional<Mlp>& model = {}) {
    return StreamingInference<FormantFeatures>::get_overlap_seconds(select_model(model));
  }

  void reset() { inference_.reset(); }

  /// Appends the frames that are ready. `pitch` starts at the first frame that has not been
  /// appended. Returns the index of the next frame.
  Index process(const MultirateBuffer& speech, std::span<const PitchFrame> pitch,
                std::vector<FormantFrame>& frames) {
    inference_.process(speech);
    SlidingBuffer<float>& outputs = inference_.outputs();
    const Index first = outputs.begin();
    const Index end = std::min(outputs.end(), first + std::ssize(pitch));
    for (Index n = first; n < end; ++n) frames.push_back(decode_frame(speech, n, pitch[n - first]));
    outputs.discard_before(end);
    return end;
  }

 private:
  static Mlp select_model(const std::optional<Mlp>& model) {
    Mlp mlp = model ? *model : Mlp::load_builtin("formants");
    mlp.expect(FormantFeatures::kName, FormantFeatures::kFeatureCount, FormantOutputs::kTask,
               FormantOutputs::kCount);
    return mlp;
  }

  FormantFrame decode_frame(const MultirateBuffer& speech, Index index, const PitchFrame& pitch) {
    // Voicing is evidence of a vocal tract, but not proof, since a tone is voiced too.
    constexpr float kMinVoicedPresenceLogit = -2;
    const float* output = inference_.outputs().row(index);
    FormantFrame frame{.time = pitch.time, .voiced = pitch.voiced(), .f0 = pitch.f0};
    if (speech.is_constant_until(index * MultirateBuffer::kFrameHop)) return frame;
    if (!(output[FormantOutputs::kPresence] > (frame.voiced ? kMinVoicedPresenceLogit : 0)))
      return frame;
    const auto bounded_exp = [](float value) { return std::exp(std::clamp(value, -12.0F, 12.0F)); };
    for (Index k = 0; k < 4; ++k) {
      const double frequency = bounded_exp(output[FormantOutputs::kFrequency + k]);
      frame.formants[k] = {.frequency = frequency,
                           .bandwidth = bounded_exp(output[FormantOutputs::kBandwidth + k]),
                           .sd = frequency * bounded_exp(output[FormantOutputs::kRelativeSd + k])};
    }
    std::ranges::sort(frame.formants, {}, &Formant::frequency);
    return frame;
  }

  StreamingInference<FormantFeatures> inference_;
};

/// Turns raw frames into results: refines the poles, calibrates the error bars, and removes the
/// formants above the Nyquist frequency.
class FormantFinaliser {
 public:
  explicit FormantFinaliser(int sample_rate, PoleRefinement refinement = PoleRefinement::kOn)
      : nyquist_frequency_(sample_rate / 2.0) {
    if (refinement == PoleRefinement::kOn) refiner_.emplace(sample_rate);
  }

  /// `frames` start at the stream's frame `first`.
  void finalise(const MultirateBuffer& speech, Index first, std::span<FormantFrame> frames) const {
    // Errors have heavier tails than the training loss assumes. With these factors, 95% of them lie
    // within 1.96 sd on held-out synthetic voices.
    constexpr std::array kSdScales{1.0, 1.12, 1.2, 1.2};
    if (refiner_) (*refiner_)(speech, first, frames);
    for (FormantFrame& frame : frames) {
      for (std::size_t k = 0; k < kSdScales.size(); ++k) {
        frame.formants[k].sd *= kSdScales[k];
        if (frame.formants[k].frequency >= nyquist_frequency_) frame.formants[k] = {};
      }
    }
  }

 private:
  double nyquist_frequency_;
  std::optional<LpcPoleRefiner> refiner_;
};

}  // namespace glottis
