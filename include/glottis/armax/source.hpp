#pragma once

#include <array>
#include <optional>
#include <vector>

#include "glottis/core/resonance.hpp"
#include "glottis/flow/measures.hpp"
#include "glottis/lf/pulse.hpp"
#include "glottis/pitch/closures.hpp"

namespace glottis {

enum class SourceMethod : std::uint8_t {
  kDefault,
  kArxLf,    ///< DyProg and iteration, with an all-pole tract.
  kArmaxLf,  ///< The same, with zeros.
  kSwDnn,    ///< The network of Li et al. on the speech waveform.
  kGsdDnn,   ///< The network of Li et al. on the flow derivative.
};

inline constexpr std::array<std::string_view, 5> kSourceMethodNames{"default", "arx-lf", "armax-lf",
                                                                    "sw-dnn", "gsd-dnn"};

enum class InverseFiltering : std::uint8_t { kDefault, kIaif, kQcp };

inline constexpr std::array<std::string_view, 3> kInverseFilteringNames{"default", "iaif", "qcp"};

struct SourceOptions {
  SourceMethod method = SourceMethod::kDefault;
  /// For the default method. The other methods use IAIF.
  InverseFiltering inverse_filtering = InverseFiltering::kDefault;
  std::optional<Mlp> model;  ///< Your own weights for the method's network.
  std::optional<ClosureMarks> closures;

  void declare(OptionList& options) {
    options.add_enum("method", method, kSourceMethodNames, "The LF estimator");
    options.add_enum("inverse_filter", inverse_filtering, kInverseFilteringNames,
                     "The inverse filter that gives the flow");
    declare_model(options, model);
  }
};

/// One glottal cycle.
struct SourceCycle {
  double time = 0;  ///< Its closure.
  double f0 = 0;
  /// The LF model, with times as fractions of the period. All are absent where `fit` is too low.
  double tp = kAbsent;
  double te = kAbsent;
  double ta = kAbsent;
  double ee = kAbsent;  ///< In the sound's own units, through a tract with a gain of 1 at 0 Hz.
  double rd = kAbsent;
  FlowMeasures flow;
  std::array<Resonance, 3> formants;
  std::array<Resonance, 2> antiformants;
  /// The fraction of the flow derivative's power that the LF cycle explains, from 0 to 1.
  double fit = 0;

  [[nodiscard]] LfShape shape() const { return {.tp = tp, .te = te, .ta = ta}; }
};

/// Below this `fit`, a cycle's LF values are unreliable.
inline constexpr double kMinLfFit = 0.7;

/// Above 350 Hz there are too few harmonics to tell the pulse from the tract, however good the
/// `fit`.
inline constexpr double kMinLfPeriodSeconds = 1.0 / 350;

struct GlottalAnalysis {
  std::vector<SourceCycle> cycles;
  /// At the sound's rate and aligned with it, with positive polarity whatever the sound's, and with
  /// no fixed scale.
  Signal flow;
};

/// The glottal flow, and for each cycle the LF model, measures of the flow, formants and
/// antiformants.
GLOTTIS_API GlottalAnalysis analyse_source(SignalView sound, const SourceOptions& options = {});

}  // namespace glottis
