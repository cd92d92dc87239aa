#include "generators/labelled_speech.hpp"

#include <algorithm>
#include <utility>

#include "generators/tube_voice.hpp"
#include "glottis/core/biquad.hpp"
#include "glottis/core/resample.hpp"
#include "glottis/core/windows.hpp"

namespace glottis {
namespace {

constexpr int kSamplerRate = SpeechSampler::kRate;

void add_chords(Signal& sound, Random& random) {
  // The tuning is random, so that a network cannot classify an in-tune singer as an instrument.
  const double base_frequency = random.log_uniform(80, 160);
  for (Index start = 0, length = 0; start < sound.size(); start += length) {
    length =
        std::min(sound.size() - start, static_cast<Index>(random.uniform(0.2, 1) * kSamplerRate));
    const auto decay = static_cast<float>(random.uniform(0, 3));
    for (Index note_count = 3 + random.below(3); note_count > 0; --note_count) {
      const double f0 = base_frequency * std::exp2(static_cast<double>(random.below(36)) / 12);
      sound.samples.segment(start, length) +=
          sample_harmonic_tone(length, kSamplerRate, f0, 5000, random.uniform(0.5, 2), 5, random) *
          Eigen::ArrayXf::LinSpaced(length, 0, -decay).exp();
    }
  }
}

LabelledSpeech sample_natural_speech(Index frame_count, Random& random) {
  const RandomSpeaker speaker = sample_speaker(random);
  const RandomUtterance utterance =
      sample_utterance(speaker, FrameGrid{}.time(frame_count), random);
  LabelledSpeech speech =
      synthesise_labelled_speech(utterance, {.rate = kSamplerRate, .seed = random.bits()});
  speech.group = speaker.group;
  // Real speech has much more high-frequency energy than a plain cascade of resonators.
  apply_channel_response(speech.sound, random.uniform(-3, 22), random);
  return speech;
}

LabelledSpeech sample_textbook_speech(Index frame_count, Random& random) {
  const RandomSpeaker speaker = sample_speaker(random);
  const RandomUtterance utterance =
      sample_textbook_vowel(speaker, FrameGrid{}.time(frame_count), random);
  // The spectral tilt of a short cascade depends on its sample rate.
  const int sample_rate =
      random.pick(std::array{10000, kSamplerRate, kSamplerRate, kSamplerRate, 22000, 48000});
  LabelledSpeech speech =
      synthesise_labelled_speech(utterance, {.rate = sample_rate, .seed = random.bits()});
  speech.group = speaker.group;
  // Other excitations: a spectrally flat impulse train, or flow without lip radiation.
  const double source_selector = random.uniform();
  if (source_selector < 0.15)
    filter_in_place({.b0 = 1, .b1 = -0.98}, as_span(speech.sound.samples));
  if (source_selector > 0.9)
    filter_in_place({.b0 = 1, .b1 = 0, .b2 = 0, .a1 = -0.97}, as_span(speech.sound.samples));
  speech.sound = resample(speech.sound, kSamplerRate);
  if (random.chance(0.6)) quantise_amplitude(speech.sound, 20000, 0.1F);
  return speech;
}

// Vowels separated by short silences.
LabelledSpeech sample_tube_vowels(Index frame_count, Random& random) {
  constexpr Index kHop = kSamplerRate / kFrameRate;
  const RandomSpeaker speaker = sample_speaker(random);
  LabelledSpeech speech{
      .sound = {.samples = Eigen::ArrayXf::Zero(frame_count * kHop), .rate = kSamplerRate},
      .group = speaker.group,
      .frames = std::vector<FrameTruth>(frame_count),
      .cycles = {}};
  for (Index first = random.below(8); first + 8 < frame_count; first += random.below(20)) {
    const Index count = std::min(20 + random.below(35), frame_count - first);
    TubeVoice voice = sample_tube_voice(speaker, FrameGrid{}.time(count), 0, random);
    const Index fade_length = kHop * (1 + random.below(3));
    voice.sound.samples.tail(fade_length) *= hann(2 * fade_length).tail(fade_length);
    speech.sound.samples.segment(first * kHop, count * kHop) =
        voice.sound.samples * static_cast<float>(random.factor(0.4));
    for (GlottalCycle& cycle : voice.cycles) {
      cycle.start += FrameGrid{}.time(first);
      speech.cycles.push_back(cycle);
    }
    auto cycle = voice.cycles.begin();
    for (Index n = first + 1; n < first + count; ++n) {
      while (cycle + 1 != voice.cycles.end() && cycle->closure() < FrameGrid{}.time(n)) ++cycle;
      speech.frames[n] = {.phone = PhoneClass::kVowel, .f0 = 1 / cycle->period, .formants = {}};
      std::ranges::copy(voice.formants, speech.frames[n].formants.begin());
    }
    first += count;
  }
  if (random.chance(0.5)) apply_channel_response(speech.sound, random.uniform(-4, 8), random);
  return speech;
}

// A single tone is labelled with its F0; no frame has formants.
LabelledSpeech sample_non_speech(Index frame_count, Random& random) {
  const Index size = frame_count * kSamplerRate / kFrameRate;
  LabelledSpeech noise{.sound = {.samples = Eigen::ArrayXf::Zero(size), .rate = kSamplerRate},
                       .group = {},
                       .frames = std::vector<FrameTruth>(frame_count),
                       .cycles = {}};
  const double selector = random.uniform();
  if (selector < 0.4) {
    const double f0 = random.log_uniform(48, random.chance(0.85) ? 1080 : 6000);
    const double max_frequency = random.chance(0.45) ? 0 : random.log_uniform(1500, 7800);
    noise.sound.samples = sample_harmonic_tone(size, kSamplerRate, f0, max_frequency,
                                               random.uniform(0, 2), 0, random);
    for (FrameTruth& frame : noise.frames) frame.f0 = f0 < 1100 ? f0 : kAbsent;
  } else if (selector < 0.6) {
    add_chords(noise.sound, random);
  } else if (selector < 0.97) {
    noise.sound.samples = random.chance(0.3) ? sample_white_noise(size, random)
                                             : sample_coloured_noise(size, kSamplerRate, random);
  }
  return noise;
}

}  // namespace

void LabelledSpeech::crop(Index first, Index count) {
  flow_derivative = {};
  const Index hop = sound.rate / kFrameRate;
  sound.samples = sound.samples.segment(first * hop, count * hop).eval();
  frames = {frames.begin() + first, frames.begin() + first + count};
  for (GlottalCycle& cycle : cycles) cycle.start -= FrameGrid{}.time(first);
  std::erase_if(cycles, [&](const GlottalCycle& cycle) {
    return cycle.closure() < 0 || cycle.closure() >= sound.duration();
  });
}

LabelledSpeech synthesise_labelled_speech(const RandomUtterance& utterance,
                                          const SynthesisOptions& options) {
  // Vowels have a strength near 1. Below this threshold, real vocal folds no longer close.
  constexpr double kMinVoicingStrength = 0.14;
  Synthesis synthesis = synthesise(utterance.script, options);
  LabelledSpeech speech{.sound = std::move(synthesis.sound),
                        .group = {},
                        .frames = {},
                        .cycles = std::move(synthesis.cycles),
                        .flow_derivative = std::move(synthesis.flow_derivative)};
  std::erase_if(speech.cycles,
                [](const GlottalCycle& cycle) { return cycle.strength < kMinVoicingStrength; });

  speech.frames.resize(FrameGrid{}.count(utterance.script.duration));
  auto gesture = utterance.gestures.begin();
  auto cycle = speech.cycles.begin();
  VoiceState state;
  for (Index n = 0; n < std::ssize(speech.frames); ++n) {
    FrameTruth& truth = speech.frames[n];
    const double time = FrameGrid{}.time(n);
    while (gesture + 1 != utterance.gestures.end() && gesture->end <= time) ++gesture;
    truth.phone = gesture->phone;
    // A frame is voiced between two consecutive closures, whose interval is the period.
    while (cycle != speech.cycles.end() && cycle->closure() <= time) ++cycle;
    if (cycle != speech.cycles.begin() && cycle != speech.cycles.end()) {
      const double closure_interval = cycle->closure() - (cycle - 1)->closure();
      if (closure_interval < 1.5 * std::max(cycle->period, (cycle - 1)->period))
        truth.f0 = 1 / closure_interval;
    }
    utterance.script.interpolate_state(time, state);
    if (is_present(truth.f0) || state.voicing > kMinVoicingStrength / 2 ||
        state.aspiration > 0.007) {
      std::copy_n(state.formants.begin(), std::min<Index>(4, std::ssize(state.formants)),
                  truth.formants.begin());
    }
  }
  return speech;
}

SpeechSampler::SpeechSampler(std::uint64_t seed, Index babble_source_count) : seed_(seed) {
  for (Index n = 0; n < babble_source_count; ++n)
    add_babble_source(sample_clean(~static_cast<std::uint64_t>(n), 300).sound);
}

void SpeechSampler::add_babble_source(Signal voice) {
  if (voice.size() == 0) return;
  voice.samples /= static_cast<float>(rms(voice.samples) + 1e-30);
  babble_sources_.push_back(std::move(voice));
}

LabelledSpeech SpeechSampler::sample_clean(std::uint64_t index, Index frame_count) const {
  Random random(seed_, index);
  LabelledSpeech speech = sample_natural_speech(frame_count, random);
  add_noise(speech.sound, sample_white_noise(speech.sound.size(), random),
            1e-3 * compute_speech_level(speech.sound));
  return speech;
}

LabelledSpeech SpeechSampler::sample_example(std::uint64_t index, Index frame_count) const {
  constexpr Index kLeadInFrames = 4;  // So that an example can start within a sound.
  Random random(seed_, index);
  const double selector = random.uniform();
  LabelledSpeech speech =
      selector < 0.04   ? sample_non_speech(frame_count + kLeadInFrames, random)
      : selector < 0.12 ? sample_textbook_speech(frame_count + kLeadInFrames, random)
      : selector < 0.38 ? sample_tube_vowels(frame_count + kLeadInFrames, random)
                        : sample_natural_speech(frame_count + kLeadInFrames, random);
  if (selector >= 0.38 || random.chance(selector < 0.12 ? 0.3 : 0.55))
    simulate_recording(speech.sound, random);
  if (random.chance(0.5)) speech.sound.samples *= -1;
  const Index kept_frame_count =
      random.chance(0.1)
          ? static_cast<Index>(random.log_uniform(2, static_cast<double>(frame_count)))
          : frame_count;
  speech.crop(
      random.chance(0.25) ? 0 : random.below(frame_count + kLeadInFrames - kept_frame_count + 1),
      kept_frame_count);
  return speech;
}

LabelledSpeech SpeechSampler::sample_rerecording(std::span<const LabelledSpeech> recordings,
                                                 std::uint64_t index, Index frame_count) const {
  Random random(seed_, index);
  const LabelledSpeech& source = random.pick(recordings);
  const int sample_rate = 13500 + 500 * static_cast<int>(random.below(12));
  const double speed = static_cast<double>(sample_rate) / kRate;
  const Index available_frames = source.sound.size() * kFrameRate / kRate;
  const Index segment_frames =
      std::min(FrameGrid{}.count(FrameGrid{}.time(frame_count) * speed), available_frames);
  const Index first = random.below(available_frames - segment_frames + 1);
  const auto samples =
      as_span(source.sound.samples)
          .subspan(first * kRate / kFrameRate, segment_frames * kRate / kFrameRate);
  LabelledSpeech speech{.sound = resample({.samples = samples, .rate = sample_rate}, kRate),
                        .group = source.group,
                        .frames = {},
                        .cycles = {}};
  speech.frames.resize(std::min(frame_count, speech.sound.size() * kFrameRate / kRate),
                       {.phone = PhoneClass::kUnknown, .f0 = kAbsent, .formants = {}});
  for (Index n = 0; n < std::ssize(speech.frames); ++n) {
    const double position = static_cast<double>(first) + static_cast<double>(n) * speed;
    const auto previous_index = static_cast<std::size_t>(position);
    for (std::size_t k = 0; k < 4 && previous_index + 1 < source.frames.size(); ++k) {
      speech.frames[n].formants[k].frequency =
          speed * std::lerp(source.frames[previous_index].formants[k].frequency,
                            source.frames[previous_index + 1].formants[k].frequency,
                            position - std::floor(position));
    }
  }
  apply_channel_response(speech.sound, random.uniform(-8, 8), random);
  simulate_recording(speech.sound, random);
  speech.crop(0, std::ssize(speech.frames));
  return speech;
}

void SpeechSampler::simulate_recording(Signal& sound, Random& random) const {
  const double level = std::max(compute_speech_level(sound), 1e-3);
  if (!babble_sources_.empty() && random.chance(0.01)) {  // A second talker at a similar level.
    add_noise(sound, sample_babble_noise(babble_sources_, 1, sound.size(), random),
              level * random.uniform(0.4, 0.9));
  }
  if (random.chance(0.5)) add_room(sound, random);
  add_background(sound, level, babble_sources_, random);
  apply_transmission(sound, random);
}

}  // namespace glottis
