#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "glottis/core/biquad.hpp"
#include "glottis/core/export.hpp"
#include "glottis/flow/harmonics.hpp"
#include "glottis/lp/estimators.hpp"

/// An inverse filter cancels the vocal tract's response, and leaves the glottal flow's derivative.
/// Here it is a vector of FIR taps at 16 kHz with a gain of 1 at 0 Hz, one for each cycle.
namespace glottis {

/// A signal at 16 kHz, with the zero padding of a `MultirateBuffer`.
class PaddedSignal {
 public:
  explicit PaddedSignal(Index size) : samples_(Eigen::ArrayXf::Zero(size + 2 * kMargin)) {}

  [[nodiscard]] Index size() const { return samples_.size() - 2 * kMargin; }
  [[nodiscard]] float* data() { return &samples_[kMargin]; }
  [[nodiscard]] const float* data() const { return &samples_[kMargin]; }
  [[nodiscard]] std::span<float> samples() { return as_span(samples_).subspan(kMargin, size()); }

 private:
  static constexpr Index kMargin = 2 * MultirateBuffer::kMargin;
  Eigen::ArrayXf samples_;
};

struct InverseFilter {
  Eigen::ArrayXf taps;
  Index lead = 0;  ///< The number of non-causal taps.
};

/// Filters each cycle by `get_filter(k)`, crossfading from one closure's filter to the next.
/// Outside the cycles the result is 0. `samples_16k` has the margins of a `MultirateBuffer`.
template <class GetFilter>
PaddedSignal inverse_filter_cycles(std::span<const float> samples_16k,
                                   std::span<const Cycle> cycles, float sign,
                                   GetFilter get_filter) {
  PaddedSignal derivative(std::ssize(samples_16k));
  const auto to_index = [](double time) { return std::lround(time * kRate16k); };
  Eigen::ArrayXf filtered;
  for (std::size_t k = 0; k < cycles.size(); ++k) {
    const auto [closure, period] = cycles[k];
    const bool has_previous = k > 0 && closure - cycles[k - 1].closure <= kMaxPeriodSeconds;
    const bool has_next =
        k + 1 < cycles.size() && cycles[k + 1].closure - closure <= kMaxPeriodSeconds;
    const Index start = to_index(has_previous ? cycles[k - 1].closure : closure - period);
    const Index fade_in_size = to_index(closure) - start;
    const Index fade_out_size =
        to_index(has_next ? cycles[k + 1].closure : closure + period / 2) - to_index(closure);
    const InverseFilter filter = get_filter(k);
    const Eigen::ArrayXf taps = sign * filter.taps.reverse();
    filtered.resize(fade_in_size + fade_out_size);
    simd::correlate(taps.data(), taps.size(),
                    samples_16k.data() + start + filter.lead - (taps.size() - 1), 1,
                    filtered.data(), filtered.size());
    // The recording's DC offset is not flow, and the filter does not attenuate it.
    const float offset =
        taps.sum() *
        Eigen::ArrayXf::Map(samples_16k.data() + to_index(closure - period), to_index(2 * period))
            .mean();
    for (Index n = 0; n < filtered.size(); ++n) {
      const float weight =
          n < fade_in_size
              ? static_cast<float>(n) / static_cast<float>(fade_in_size)
              : 1 - static_cast<float>(n - fade_in_size) / static_cast<float>(fade_out_size);
      derivative.data()[start + n] += weight * (filtered[n] - offset);
    }
  }
  return derivative;
}

GLOTTIS_API Eigen::ArrayXf make_unit_gain_taps(const Predictor& a);

/// The A(z) with these poles.
GLOTTIS_API Predictor make_predictor(std::span<const Resonance> poles, double sample_rate);

inline constexpr Index kTractOrder = kRate16k / 1000 + 2;
inline constexpr Index kTractFrameSize = 512;

/// Iterative adaptive inverse filtering (Alku 1992), which models the source and the tract in turn.
class GLOTTIS_API Iaif {
 public:
  explicit Iaif(const MultirateBuffer& speech);

  InverseFilter operator()(const Cycle& cycle);

 private:
  static constexpr Index kHistorySamples = 300;  // For the integrator's transient to decay.

  Predictor filter_and_fit(const Predictor& a, bool integrate, Index order);

  PaddedSignal speech_;
  Eigen::ArrayXf window_ = hann(kTractFrameSize);
  Eigen::ArrayXf samples_{kHistorySamples + kTractFrameSize};
  Eigen::ArrayXf filtered_{kHistorySamples + kTractFrameSize - kTractOrder};
};

/// Quasi-closed-phase inverse filtering (Airaksinen et al. 2014), by the covariance method.
class GLOTTIS_API QcpInverseFilter {
 public:
  QcpInverseFilter(const MultirateBuffer& speech, std::span<const Cycle> cycles);

  InverseFilter operator()(const Cycle& cycle);

 private:
  const MultirateBuffer& speech_;
  Eigen::ArrayXf weights_;
  // With no noise at all, the surplus poles would model the source.
  LpEstimator estimator_{LpMethod::kQcpCov, kTractOrder, kTractFrameSize, 1e-6};
  Eigen::ArrayXf samples_{kTractFrameSize + 2 * kTractOrder};
};

/// The flow, from its derivative. A leak at 5 Hz keeps it from drifting, and the scale gives a 100
/// Hz wave the same size in both.
inline void integrate_flow(std::span<float> samples) {
  filter_in_place(
      {.b0 = 2 * kPi * 100 / kRate16k, .b1 = 0, .b2 = 0, .a1 = -std::exp(-2 * kPi * 5 / kRate16k)},
      samples);
}

}  // namespace glottis
