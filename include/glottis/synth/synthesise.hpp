#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "glottis/core/options.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/synth/voice.hpp"

namespace glottis {

struct GLOTTIS_API SynthesisOptions {
  int rate = 16000;        ///< In Hz.
  std::uint64_t seed = 1;  ///< For jitter, shimmer and noise.

  void declare(OptionList& options);
};

/// The true parameters of one synthesised cycle.
struct GlottalCycle {
  double start = 0;
  double period = 0;
  double strength = 0;  ///< The excitation strength, Ee.
  LfShape shape;

  /// The closure time: in the return phase, Ta/2 after the flow derivative's minimum.
  [[nodiscard]] double closure() const { return start + (shape.te + 0.5 * shape.ta) * period; }
};

struct Synthesis {
  Signal sound;            ///< In the units of `VoiceState::voicing`; not normalised.
  Signal flow_derivative;  ///< The tract's input, with aspiration and interaction.
  std::vector<GlottalCycle> cycles;
};

inline constexpr double kMaxSynthesisSeconds = 600;

/// Synthesises a whole script, at any sample rate.
GLOTTIS_API Synthesis synthesise(const VoiceScript& script, const SynthesisOptions& options = {});

class SynthesisEngine;

/// Filters LF pulses and aspiration, loaded by the tract, through the tract's poles and zeros. It
/// operates on the flow derivative, which models radiation at the lips.
///
/// The script fixes the pulses. Every other parameter is given block by block, so that it can
/// depend on feedback from the output.
class GLOTTIS_API Synthesiser {
 public:
  /// `options.rate` may be at most 56 times the script's formant spacing.
  Synthesiser(const VoiceScript& script, const SynthesisOptions& options);
  Synthesiser(Synthesiser&& other) noexcept;
  Synthesiser& operator=(Synthesiser&& other) noexcept;
  ~Synthesiser();

  /// The script's length in samples.
  [[nodiscard]] Index size() const;

  /// Writes the next samples, ramping the parameters to reach `target` at the last one.
  void speak(const VoiceState& target, std::span<float> output);

 private:
  std::unique_ptr<SynthesisEngine> engine_;
};

}  // namespace glottis
