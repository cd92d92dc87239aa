#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "glottis/core/chunk.hpp"
#include "glottis/core/options.hpp"
#include "glottis/nn/mlp.hpp"

namespace glottis {

inline void declare_step(OptionList& options, double& step) {
  options.add("step", step, {.min = 0.001, .max = 10}, "Seconds between frames");
}

inline void declare_model(OptionList& options, std::optional<Mlp>& model) {
  options.add_loaded("model", model, "Your own weights, instead of the built-in ones");
}

struct PitchOptions {
  double step = kFrameStep;  ///< Seconds between frames.
  std::optional<Mlp> model;  ///< Your own weights, instead of the built-in ones.

  void declare(OptionList& options) {
    declare_step(options, step);
    declare_model(options, model);
  }
};

struct PitchFrame {
  double time = 0;
  double f0 = kAbsent;  ///< Absent where the sound is not voiced.
  double voicing = 0;   ///< The probability that it is.

  [[nodiscard]] bool voiced() const { return is_present(f0); }

  static PitchFrame interpolate(const PitchFrame& a, const PitchFrame& b, double fraction) {
    return {.f0 = glottis::interpolate(a.f0, b.f0, fraction),
            .voicing = glottis::interpolate(a.voicing, b.voicing, fraction)};
  }
};

/// Tracks pitch in sound that arrives in blocks of any size.
class GLOTTIS_API PitchTracker {
 public:
  explicit PitchTracker(int sample_rate, const std::optional<Mlp>& model = {});
  PitchTracker(PitchTracker&& other) noexcept;
  PitchTracker& operator=(PitchTracker&& other) noexcept;
  ~PitchTracker();

  void reset();
  /// Appends each 10 ms frame that `block` completes; with the `last` block, all that remain.
  void push(std::span<const float> block, bool last, std::vector<PitchFrame>& frames);

 private:
  struct Stages;
  std::unique_ptr<Stages> stages_;
};

/// Pitch from 50 to 1000 Hz, with no range to set.
GLOTTIS_API std::vector<PitchFrame> track_pitch(SignalView sound, const PitchOptions& options = {});

}  // namespace glottis
