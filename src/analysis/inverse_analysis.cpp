#include "analysis/inverse_analysis.hpp"

#include <ranges>

#include "control/gammatone.hpp"
#include "control/shape_finder.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/nn/streaming_inference.hpp"
#include "glottis/synth/synthesise.hpp"
#include "length/network.hpp"

namespace glottis {
namespace {

// The speaker's tract length is averaged over this many seconds on either side.
constexpr double kLengthWindowSeconds = 1.5;

// The RMS over the 30 ms around `time`, less any offset, of a sound that is not empty.
double measure_local_level(SignalView sound, double time) {
  const Index from =
      std::clamp<Index>(std::lround((time - 0.015) * sound.rate), 0, sound.size() - 1);
  const Index count = std::min<Index>(sound.rate * 3 / 100, sound.size() - from);
  const auto x = as_array(sound.samples).segment(from, count).cast<double>();
  return std::sqrt((x - x.mean()).square().mean());
}

// A running mean of the frames' lengths. With no voice nearby, it is an adult's.
std::vector<double> smooth_lengths(std::span<const FormantFrame> tracked) {
  constexpr auto kHalfWindowFrames = static_cast<Index>(kLengthWindowSeconds * kFrameRate);
  const Index count = std::ssize(tracked);
  Eigen::ArrayXd weights = Eigen::ArrayXd::Zero(count + 2 * kHalfWindowFrames);
  Eigen::ArrayXd moments = weights;
  Index n = kHalfWindowFrames;
  for (const LengthFrame& frame : LengthNetwork()(tracked)) {
    if (is_present(frame.length_cm)) {
      weights[n] = square(frame.length_cm / frame.sd);
      moments[n] = weights[n] * frame.length_cm;
    }
    ++n;
  }
  const Eigen::ArrayXd window = hann(2 * kHalfWindowFrames + 1).cast<double>();
  std::vector<double> lengths(count);
  for (n = 0; n < count; ++n) {
    lengths[n] = ((moments.segment(n, window.size()) * window).sum() + 16 * 10) /
                 ((weights.segment(n, window.size()) * window).sum() + 10);
  }
  return lengths;
}

// Both of these give the logarithms of `count` shapes, from 5 ms frame `first`.
std::vector<TractShape> predict_log_shapes(const Mlp& mlp, SignalView samples, Index first,
                                           Index count) {
  const RowMatrix outputs = run_mlp(mlp, extract_features<GammatoneFeatures>(samples));
  std::vector<TractShape> shapes;
  for (Index n = first; n < first + count; ++n)
    shapes.emplace_back(outputs.row(std::min(n, outputs.rows() - 1)).cast<double>());
  return shapes;
}

std::vector<TractShape> search_log_shapes(std::span<const FormantFrame> tracked, Index first,
                                          Index count) {
  const std::vector<double> lengths = smooth_lengths(tracked);
  std::vector<std::optional<TractShape>> cache(tracked.size());
  const auto log_shape = [&](Index n) {
    if (!cache[n]) cache[n] = ShapeFinder::shared()(tracked[n].formants, lengths[n]).log();
    return cache[n].value_or(TractShape::Zero());
  };
  std::vector<TractShape> shapes;
  for (Index n = first; n < first + count; ++n) {
    // Articulators are slow: a Hann window of 50 ms takes out what is only the tracker's noise.
    TractShape sum = TractShape::Zero();
    double total = 0;
    for (Index k = std::max<Index>((n - 3) / 2, 0); k < std::min(n / 2 + 3, std::ssize(tracked));
         ++k) {
      if (!is_present(tracked[k].formants[2].frequency)) continue;
      const double weight = 1 + std::cos(kPi * static_cast<double>(2 * k - n) / 5);
      sum += weight * log_shape(k);
      total += weight;
    }
    shapes.emplace_back(sum / total);
  }
  return shapes;
}

}  // namespace

InverseAnalysis::InverseAnalysis(const InverseOptions& options) {
  if (options.method == InverseMethod::kPaper) {
    network_ = options.model ? *options.model : Mlp::load_builtin("inverse");
    network_->expect(GammatoneFeatures::kName, GammatoneFeatures::kFeatureCount, "shape-1",
                     TractShape::SizeAtCompileTime);
  }
  require(network_ || !options.model,
          "`model` is not supported with method 'default'; use 'paper'");
}

double InverseAnalysis::get_overlap_seconds(const StageOptions& stages) {
  constexpr double kSmoothingSeconds = 0.05;
  return compute_overlap_seconds(Stage::kFormants, stages) + kLengthWindowSeconds +
         kSmoothingSeconds;
}

std::vector<ShapeFrame> InverseAnalysis::map(AnalysisContext& context) const {
  // A shape has no error bar, so an unvoiced frame needs an F2 as certain as a whisper's.
  constexpr double kMaxUnvoicedRelativeSd = 0.06;
  const double origin = context.get_chunk().get_origin();
  const std::vector<FormantFrame> targets =
      context.resample_frames(context.get_formants(), kMotorStep);
  if (targets.empty()) return {};
  const Index first = std::lround((targets.front().time - origin) / kMotorStep);
  const std::vector<TractShape> log_shapes =
      network_ ? predict_log_shapes(*network_, context.get_samples(), first, std::ssize(targets))
               : search_log_shapes(context.get_formants(), first, std::ssize(targets));
  const AreaPlant plant;
  std::vector<ShapeFrame> frames(targets.size());
  for (auto&& [frame, target, log_shape] : std::views::zip(frames, targets, log_shapes)) {
    frame.time = target.time;
    frame.heard = target;
    frame.level = measure_local_level(context.get_samples(), frame.time - origin);
    const Formant& f2 = target.formants[1];
    const double max_sd = target.voiced ? HUGE_VAL : kMaxUnvoicedRelativeSd * f2.frequency;
    if (!(f2.sd < max_sd) || !log_shape.allFinite()) continue;
    frame.shape = constrain_shape(log_shape.exp());
    frame.formants = plant.formants(frame.shape.log());
  }
  return frames;
}

std::vector<ShapeFrame> invert(SignalView sound, const InverseOptions& options) {
  return run_analysis(sound, InverseAnalysis(options));
}

Signal speak_shapes(std::span<const ShapeFrame> frames) {
  if (frames.empty()) return {.rate = kPlantRate};
  const Index count = std::ssize(frames);
  VoiceScript script{.duration = static_cast<double>(count) * kMotorStep, .states = {}};
  VoiceState state = AreaPlant::make_voice_state(vowel_shape("ə"));
  Mean length;
  for (const ShapeFrame& frame : frames) {
    if (frame.has_shape()) {
      state.formants = AreaPlant::make_voice_state(frame.shape).formants;
      // A formant that left the band would be dropped from the whole utterance.
      for (Resonance& formant : state.formants)
        formant.frequency = std::min(formant.frequency, 7500.0);
    }
    length.add(frame.shape[kPositions + kLips]);
    state.time = frame.time - frames.front().time;
    if (frame.heard.voiced) state.f0 = frame.heard.f0;
    state.voicing = frame.heard.voiced ? 1 : 0;
    state.aspiration = frame.heard.voiced ? 0.002 : 0.03;
    script.states.push_back(state);
  }
  if (is_present(length.value())) script.build.formant_spacing = kSoundSpeed / (2 * length.value());
  Signal sound = synthesise(script, {.rate = kPlantRate}).sound;
  std::vector<double> gains(count);
  for (Index n = 0; n < count; ++n) {
    const double synthetic_level = measure_local_level(sound, static_cast<double>(n) * kMotorStep);
    gains[n] = frames[n].has_shape() ? frames[n].level / (synthetic_level + 1e-9) : 0;
  }
  for (Index n = 0; n < sound.size(); ++n)
    sound.samples[n] *=
        static_cast<float>(interpolate_at(gains, static_cast<double>(n) / kPlantHop));
  sound.samples /= std::max(simd::peak(sound.samples.data(), sound.size()), 1.0F);
  return sound;
}

}  // namespace glottis
