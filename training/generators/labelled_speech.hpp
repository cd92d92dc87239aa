#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "generators/random_recording.hpp"
#include "generators/random_utterance.hpp"
#include "glottis/core/frames.hpp"
#include "glottis/synth/synthesise.hpp"

namespace glottis {

/// The ground truth of one 10 ms frame of synthetic sound.
struct FrameTruth {
  PhoneClass phone = PhoneClass::kPause;
  double f0 = kAbsent;
  std::array<Resonance, 4> formants;  ///< Absent unless the glottis is exciting the tract.
};

struct LabelledSpeech {
  Signal sound;
  SpeakerGroup group = SpeakerGroup::kMen;
  std::vector<FrameTruth> frames;
  std::vector<GlottalCycle> cycles;  ///< The cycles that are strong enough to count as voiced.
  Signal flow_derivative = {};       ///< Empty if it is unknown, and after `crop`.

  /// Keeps `count` frames from `first`.
  void crop(Index first, Index count);
};

/// Synthesises an utterance and labels it.
LabelledSpeech synthesise_labelled_speech(const RandomUtterance& utterance,
                                          const SynthesisOptions& options);

/// A seeded, unbounded source of labelled sound for training and evaluation: speech from all voice
/// types in all recording conditions, and a small fraction of non-speech. Its const methods are
/// thread-safe.
class SpeechSampler {
 public:
  static constexpr int kRate = 16000;

  /// Synthesises `babble_source_count` voices for babble noise.
  explicit SpeechSampler(std::uint64_t seed, Index babble_source_count = 0);

  /// Adds a voice at `kRate` for babble noise. It must not run while other threads sample examples.
  void add_babble_source(Signal voice);

  /// Utterance `index`, of `frame_count` frames, with only white noise at an SNR of 60 dB.
  [[nodiscard]] LabelledSpeech sample_clean(std::uint64_t index, Index frame_count) const;

  /// Example `index`, of at most `frame_count` frames, from the full mixture of sources and
  /// recording conditions.
  [[nodiscard]] LabelledSpeech sample_example(std::uint64_t index, Index frame_count) const;

  /// A segment of one of the labelled `recordings` at `kRate`, resampled to simulate a larger or
  /// smaller speaker, in random recording conditions. Only its formant frequencies stay labelled.
  [[nodiscard]] LabelledSpeech sample_rerecording(std::span<const LabelledSpeech> recordings,
                                                  std::uint64_t index, Index frame_count) const;

  /// Applies a random room, background noise and transmission channel.
  void simulate_recording(Signal& sound, Random& random) const;

  [[nodiscard]] Random make_random(std::uint64_t index) const { return Random(seed_, index); }
  [[nodiscard]] std::span<const Signal> get_babble_sources() const { return babble_sources_; }

 private:
  std::uint64_t seed_;
  std::vector<Signal> babble_sources_;
};

}  // namespace glottis
