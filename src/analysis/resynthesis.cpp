#include "glottis/armax/resynthesis.hpp"

#include <bit>

#include "analysis/frame_analyses.hpp"
#include "analysis/source_analysis.hpp"
#include "glottis/core/interrupt.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/synth/synthesise.hpp"

namespace glottis {
namespace {

// The model leaves out the microphone, the tract's side branches and its high poles. This gives a
// synthetic segment the broad spectrum and the loudness of the recorded one, moment by moment.
class EnvelopeMatcher {
 public:
  // The frames hold three periods, and the bands are too broad to follow harmonics or formants.
  EnvelopeMatcher(int sample_rate, double min_f0, double max_f0)
      : hop_(std::lround(std::max(0.024, 3 / min_f0) * sample_rate / 4)),
        size_(static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(6 * hop_)))),
        window_(hann(4 * hop_)),
        smoother_(hann(2 * std::lround(std::max(500.0, 1.5 * max_f0) * static_cast<double>(size_) /
                                       sample_rate) +
                       1)),
        fft_(size_) {}

  // Filters `edited` by what would turn `unedited` into `recorded`, with frequencies over
  // `length_scale`.
  Eigen::ArrayXf operator()(const Eigen::ArrayXf& recorded, const Eigen::ArrayXf& unedited,
                            const Eigen::ArrayXf& edited, double length_scale) {
    const Index lead = (size_ - window_.size()) / 2;
    Eigen::ArrayXf result = Eigen::ArrayXf::Zero(recorded.size() + 3 * size_);
    for (Index first = -3 * hop_; first < recorded.size(); first += hop_) {
      const Eigen::ArrayXf target_power = transform(recorded, first).abs2();
      const Eigen::ArrayXf ratio =
          (smooth_spectrum(target_power) / smooth_spectrum(transform(unedited, first).abs2()))
              .sqrt();
      auto spectrum = transform(edited, first);
      for (Index k = 0; k < spectrum.size(); ++k)
        spectrum[k] *= interpolate_at(ratio, static_cast<double>(k) * length_scale);
      // Hann windows at this hop add up to 2.
      spectrum *= std::sqrt(target_power.sum() / (spectrum.abs2().sum() + 1e-30F)) /
                  static_cast<float>(2 * size_);
      fft_.inverse();
      result.segment(size_ + first - lead, size_) +=
          Eigen::ArrayXf::Map(fft_.samples().data(), size_);
    }
    return result.segment(size_, recorded.size());
  }

 private:
  Eigen::Map<Eigen::ArrayXcf> transform(const Eigen::ArrayXf& x, Index first) {
    const Index from = std::max<Index>(first, 0);
    const Index count = std::min(first + window_.size(), x.size()) - from;
    Eigen::ArrayXf::Map(fft_.samples().data(), size_)
        .setZero()
        .segment((size_ - window_.size()) / 2 + from - first, count) =
        x.segment(from, count) * window_.segment(from - first, count);
    fft_.forward();
    return {fft_.spectrum().data(), size_ / 2 + 1};
  }

  [[nodiscard]] Eigen::ArrayXf smooth_spectrum(const Eigen::ArrayXf& power) const {
    Eigen::ArrayXf padded = Eigen::ArrayXf::Zero(power.size() + smoother_.size() - 1);
    padded.segment(smoother_.size() / 2, power.size()) = power;
    Eigen::ArrayXf result(power.size());
    simd::correlate(smoother_.data(), smoother_.size(), padded.data(), 1, result.data(),
                    result.size());
    return result + 1e-9F * result.maxCoeff() + 1e-20F;
  }

  Index hop_;
  Index size_;
  Eigen::ArrayXf window_;
  Eigen::ArrayXf smoother_;
  Fft fft_;
};

// The states of voiced `frames`, with times from `start`. Where a value is absent, the last one
// holds.
VoiceScript make_voice_script(std::span<const FormantFrame> frames,
                              std::span<const SourceCycle> cycles, double start, double duration) {
  VoiceScript script{.duration = duration, .states = {}};
  VoiceState state;
  state.aspiration = 0.004;
  std::vector<double> spacings;
  for (const FormantFrame& frame : frames) {
    state.time = frame.time - start;
    state.f0 = frame.f0;
    for (std::size_t k = 0; k < 4; ++k) {
      const Formant& formant = frame.formants[k];
      if (is_present(formant.frequency))
        state.formants[k] = {.frequency = formant.frequency,
                             .bandwidth = std::clamp(formant.bandwidth, 40.0, 1000.0)};
    }
    const auto cycle = std::ranges::lower_bound(cycles, frame.time, {}, &SourceCycle::time);
    if (cycle != cycles.end() && is_present(cycle->te)) state.shape = cycle->shape();
    spacings.push_back(state.formants[3].frequency / 3.5);
    script.states.push_back(state);
  }
  script.build.formant_spacing = std::clamp(median(spacings), 700.0, 2500.0);
  return script;
}

VoiceScript edit_script(VoiceScript script, const ResynthesisOptions& options) {
  script.build.formant_spacing /= options.length_scale;
  for (VoiceState& state : script.states) {
    state.f0 = std::clamp(state.f0 * options.pitch_scale, 20.0, 2000.0);
    for (Resonance& formant : state.formants) formant.frequency /= options.length_scale;
    if (options.rd) state.shape = LfShape::from_rd(*options.rd);
  }
  return script;
}

// Fades from `sound` to its model and back, over the 20 ms around each end of some voiced frames.
void replace_segment(Signal& sound, SignalView original, std::span<const FormantFrame> frames,
                     std::span<const SourceCycle> cycles, const ResynthesisOptions& options) {
  constexpr double kMarginSeconds = 0.04;
  const double rate = sound.rate;
  const double onset = frames.front().time - kFrameStep / 2;
  const double offset = frames.back().time + kFrameStep / 2;
  const Index first = std::max<Index>(std::lround((onset - kMarginSeconds) * rate), 0);
  const Index count =
      std::min<Index>(std::lround((offset + kMarginSeconds) * rate), sound.size()) - first;
  const VoiceScript script = make_voice_script(frames, cycles, static_cast<double>(first) / rate,
                                               static_cast<double>(count) / rate);
  const auto [lowest, highest] = std::ranges::minmax(frames, {}, &FormantFrame::f0);
  Eigen::ArrayXf recorded = as_array(original.samples).segment(first, count);
  const float peak = recorded.abs().maxCoeff() + 1e-30F;
  recorded /= peak;
  const float offset_level = recorded.mean();
  const Eigen::ArrayXf synthetic =
      EnvelopeMatcher(sound.rate, lowest.f0 * std::min(options.pitch_scale, 1.0), highest.f0)(
          recorded - offset_level, synthesise(script, {.rate = sound.rate}).sound.samples,
          synthesise(edit_script(script, options), {.rate = sound.rate}).sound.samples,
          options.length_scale);
  for (Index n = 0; n < count; ++n) {
    const double time = static_cast<double>(first + n) / rate;
    const double inside = std::clamp(std::min(time - onset, offset - time) / 0.02 + 0.5, 0.0, 1.0);
    float& sample = sound.samples[first + n];
    sample += static_cast<float>(square(std::sin(kPi / 2 * inside))) *
              (peak * (synthetic[n] + offset_level) - sample);
  }
}

}  // namespace

Signal resynthesise(SignalView sound, const ResynthesisOptions& options) {
  constexpr Index kMaxSegmentFrames = 6000;
  validate_options(options);
  check_sample_rate(sound.rate);
  require(sound.duration() <= kMaxResynthesisSeconds,
          "resynthesis takes at most {} minutes of sound, got {:.1f}", kMaxResynthesisSeconds / 60,
          sound.duration() / 60);
  std::vector<FormantFrame> frames;
  std::vector<SourceCycle> cycles;
  AnalysisRunner runner;
  runner.add(FormantAnalysis({}), frames);
  runner.add(SourceAnalysis(), cycles);
  runner.run(sound);
  Signal result{.samples = as_array(sound.samples), .rate = sound.rate};
  for (auto first = frames.begin();
       (first = std::ranges::find_if(first, frames.end(), &FormantFrame::voiced)) !=
       frames.end();) {
    poll_interrupt();
    const auto end =
        std::find_if_not(first, first + std::min(frames.end() - first, kMaxSegmentFrames),
                         std::mem_fn(&FormantFrame::voiced));
    replace_segment(result, sound, {first, end}, cycles, options);
    first = end;
  }
  const float max_peak = std::max(simd::peak(sound.samples.data(), sound.size()), 1.0F);
  result.samples *= max_peak / std::max(simd::peak(result.samples.data(), result.size()), max_peak);
  return result;
}

}  // namespace glottis
