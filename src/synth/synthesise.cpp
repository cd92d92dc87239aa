#include "glottis/synth/synthesise.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "glottis/core/interrupt.hpp"
#include "glottis/core/resample.hpp"
#include "synth/synthesis_engine.hpp"

namespace glottis {
namespace {

void check_voice_state(const VoiceState& state, std::size_t index) {
  const auto check_field = [index](std::string_view name, double value, double min, double max) {
    require(value >= min && value <= max, "states[{}]: {} must be from {:.10g} to {:.10g}, got {}",
            index, name, min, max, value);
  };
  const auto check_resonance = [&](Resonance resonance) {
    check_field("each resonance's frequency", resonance.frequency, 1, 1e6);
    check_field("each resonance's bandwidth", resonance.bandwidth, 1, 1e6);
  };
  check_field("f0 (the pitch in Hz)", state.f0, 10, 2000);
  check_field("jitter", state.jitter, 0, 0.5);
  check_field("shimmer", state.shimmer, 0, 1);
  check_field("alternation", state.alternation, 0, 1);
  check_field("voicing", state.voicing, 0, 1e6);
  check_field("aspiration", state.aspiration, 0, 1e6);
  check_field("frication", state.frication, 0, 1e6);
  check_field("muffling", state.muffling, 0, 1e6);
  check_field("opening", state.opening, 0, 1e6);
  check_field("leak", state.leak, 0, 1e6);
  std::ranges::for_each(state.formants, check_resonance);
  check_resonance(state.frication_peak);
  for (const auto& [pole, zero] : state.branches) {
    check_resonance(pole);
    check_resonance(zero);
  }
}

void check_voice_script(const VoiceScript& script) {
  require(script.duration >= 0 && script.duration <= kMaxSynthesisSeconds,
          "a voice script's duration must be from 0 to {} s, got {}", kMaxSynthesisSeconds,
          script.duration);
  require(!script.states.empty(), "a voice script needs at least one state");
  require(script.build.formant_spacing == 0 || script.build.formant_spacing >= 200,
          "formant_spacing must be 0 or at least 200 Hz, got {}", script.build.formant_spacing);
  const VoiceState& first = script.states.front();
  for (std::size_t index = 0; index < script.states.size(); ++index) {
    const VoiceState& state = script.states[index];
    check_voice_state(state, index);
    require(state.formants.size() == first.formants.size(),
            "states[{}] has {} formants, but states[0] has {}", index, state.formants.size(),
            first.formants.size());
    require(index == 0 || !(state.time < script.states[index - 1].time),
            "states must be sorted by time, but states[{}] at {} s precedes the one before it",
            index, state.time);
  }
}

// The extrapolated poles boost high frequencies by as much as the formants then attenuate them.
// With more than about 28 poles, that gain makes rounding errors and the transients of moving
// formants exceed the signal.
int compute_max_synthesis_rate(const VoiceBuild& build) {
  const double sample_rate = build.formant_spacing > 0 ? 56 * build.formant_spacing : HUGE_VAL;
  return 4000 * static_cast<int>(std::ceil(std::min(sample_rate, 1e6) / 4000));
}

Synthesis synthesise_directly(const VoiceScript& script, const SynthesisOptions& options) {
  SynthesisEngine engine(script, options);
  Eigen::ArrayXf sound(engine.size());
  VoiceState state;
  for (Index first = 0, count = 0; first < sound.size(); first += count) {
    poll_interrupt();
    count = std::min<Index>(options.rate / 400, sound.size() - first);
    script.interpolate_state(static_cast<double>(first + count) / options.rate, state);
    engine.speak(state, as_span(sound).subspan(first, count));
  }
  return {.sound = {.samples = std::move(sound), .rate = options.rate},
          .flow_derivative = {.samples = std::move(engine.get_source().derivative),
                              .rate = options.rate},
          .cycles = std::move(engine.get_source().cycles)};
}

}  // namespace

void SynthesisOptions::declare(OptionList& options) {
  options.add("rate", rate, {.min = kMinSampleRate, .max = kMaxSampleRate}, "Sample rate in Hz");
  options.add("seed", seed, "Random seed for jitter, shimmer and noise");
}

Synthesis synthesise(const VoiceScript& script, const SynthesisOptions& options) {
  validate_options(options);
  check_voice_script(script);
  const int sample_rate = std::min(options.rate, compute_max_synthesis_rate(script.build));
  Synthesis result = synthesise_directly(script, {.rate = sample_rate, .seed = options.seed});
  if (sample_rate == options.rate) return result;
  for (Signal* signal : {&result.sound, &result.flow_derivative}) {
    *signal = resample(*signal, options.rate);
    signal->samples.conservativeResizeLike(
        Eigen::ArrayXf::Zero(std::llround(script.duration * options.rate)));
  }
  return result;
}

Synthesiser::Synthesiser(const VoiceScript& script, const SynthesisOptions& options) {
  validate_options(options);
  check_voice_script(script);
  const int max_sample_rate = compute_max_synthesis_rate(script.build);
  require(options.rate <= max_sample_rate,
          "`rate` must be at most {} Hz with a formant_spacing of {} Hz, got {}; synthesise() has "
          "no such limit",
          max_sample_rate, script.build.formant_spacing, options.rate);
  engine_ = std::make_unique<SynthesisEngine>(script, options);
}

Synthesiser::Synthesiser(Synthesiser&& other) noexcept = default;
Synthesiser& Synthesiser::operator=(Synthesiser&& other) noexcept = default;
Synthesiser::~Synthesiser() = default;

Index Synthesiser::size() const { return engine_->size(); }

void Synthesiser::speak(const VoiceState& target, std::span<float> output) {
  engine_->speak(target, output);
}

}  // namespace glottis
