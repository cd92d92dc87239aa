#pragma once

#include <algorithm>
#include <complex>
#include <vector>

#include "glottis/core/eigen.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/lp/qcp.hpp"
#include "glottis/pitch/correlation_peak.hpp"

namespace glottis {

/// A glottal cycle, centred on its closure. In seconds.
struct Cycle {
  double closure = 0;
  double period = 0;
};

/// The cycles of closures that have a neighbour. Each period is refined by correlating the
/// surrounding waveform.
GLOTTIS_API std::vector<Cycle> find_cycles(std::span<const double> gci_times,
                                           const MultirateBuffer& speech);

/// e^(−j·h·`angle`) for h = 1 … `count`: a delay's frequency response at the harmonics.
GLOTTIS_API Eigen::ArrayXcd compute_delay_phasors(double angle, Index count);

/// Σ c_k·z⁻ᵏ at each of the `unit_delays`, z⁻¹.
template <class Coefficients>
Eigen::ArrayXcd evaluate_response(const Coefficients& c, const Eigen::ArrayXcd& unit_delays) {
  Eigen::ArrayXcd sum = Eigen::ArrayXcd::Constant(unit_delays.size(), c[std::ssize(c) - 1]);
  for (Index k = std::ssize(c) - 2; k >= 0; --k) sum = sum * unit_delays + c[k];
  return sum;
}

/// Real and imaginary parts interleaved in one real vector.
inline Eigen::Map<const Eigen::VectorXd> as_parts(const Eigen::ArrayXcd& values) {
  return {reinterpret_cast<const double*>(values.data()), 2 * values.size()};
}

/// A signal near one closure, as a Fourier series whose time starts there.
struct GLOTTIS_API Harmonics {
  double f0 = 0;
  Eigen::ArrayXcd values;  ///< Harmonics 1, 2, …, divided by `level`.
  Eigen::ArrayXd noise;    ///< The mean interharmonic power on the two sides of each.
  double level = 0;

  [[nodiscard]] Index count() const { return values.size(); }
  [[nodiscard]] Index count_below(double frequency) const {
    return std::clamp<Index>(static_cast<Index>(frequency / f0), std::min<Index>(3, count()),
                             count());
  }
  [[nodiscard]] Eigen::ArrayXd frequencies() const;
  [[nodiscard]] Eigen::ArrayXcd compute_unit_delays() const {
    return compute_delay_phasors(2 * kPi * f0 / kRate16k, count());
  }
};

/// From four periods under a Hann window, in which harmonics and the points halfway between them do
/// not leak into each other. `x` is at 16 kHz, with `MultirateBuffer`'s margins.
GLOTTIS_API Harmonics measure_harmonics(const float* x, const Cycle& cycle,
                                        int recording_sample_rate);

/// The minimum-phase spectrum with a given magnitude, by folding the cepstrum.
class GLOTTIS_API MinimumPhase {
 public:
  static constexpr Index kSize = 512;
  static constexpr Index kBins = kSize / 2 + 1;

  static double compute_bin(double frequency) { return frequency * kSize / kRate16k; }

  /// Linearly interpolates `values` at the harmonics of `f0` onto the bins. The end values are
  /// held.
  static Eigen::ArrayXf interpolate_over_bins(const Eigen::ArrayXd& values, double f0);

  /// ln|H| + j·arg H at each bin, from ln|H|.
  Eigen::ArrayXcf compute_log_spectrum(const Eigen::ArrayXf& log_magnitude);

  Eigen::ArrayXf compute_impulse_response(const Eigen::ArrayXf& log_magnitude, Index length);

 private:
  Eigen::Map<Eigen::ArrayXf> samples() { return {fft_.samples().data(), kSize}; }
  Eigen::Map<Eigen::ArrayXcf> spectrum() { return {fft_.spectrum().data(), kBins}; }

  Fft fft_{kSize};
};

}  // namespace glottis
