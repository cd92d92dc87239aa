#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "glottis/core/optimise.hpp"
#include "glottis/flow/inverse_filters.hpp"
#include "glottis/formants/frame.hpp"

namespace glottis {

/// The default inverse filter. An all-pole fit cannot separate the source's spectral tilt from the
/// tract's, and its poles are biased toward harmonics. This filter therefore takes its poles from
/// the formant tracker, and applies two corrections based on properties of every glottal flow.
class TrackedInverseFilter {
 public:
  /// `formants` must all be present. The glottis is assumed closed for `closed_fraction` of the
  /// period.
  InverseFilter operator()(const Harmonics& speech, const std::array<Formant, 4>& formants,
                           double closed_fraction) {
    std::vector<Resonance> poles = extend_poles(formants);
    const Eigen::ArrayXcd delays = speech.compute_unit_delays();
    const auto apply_inverse_filter =
        [&](std::span<const Resonance> cancelled_poles) -> Eigen::ArrayXcd {
      return speech.values *
             evaluate_response(make_unit_gain_taps(make_predictor(cancelled_poles, kRate16k))
                                   .cast<double>()
                                   .eval(),
                               delays);
    };
    const Eigen::ArrayXf correction = compute_smoothing_gain(apply_inverse_filter(poles), speech);
    const Eigen::ArrayXcf log_correction = minimum_phase_.compute_log_spectrum(correction);

    Eigen::ArrayXcd low_band =
        apply_inverse_filter(std::span(poles).subspan(2)).head(speech.count_below(3000));
    for (Index h = 0; h < low_band.size(); ++h) {
      const double frequency = speech.f0 * static_cast<double>(h + 1);
      const std::complex<double> log_gain =
          interpolate_at(log_correction, MinimumPhase::compute_bin(frequency));
      low_band[h] *= std::exp(log_gain) / (1 + square(square(frequency / 2000)));
    }
    minimise_closed_phase_ripple(low_band, speech, formants, closed_fraction, poles);

    const Eigen::ArrayXf tract = make_unit_gain_taps(make_predictor(poles, kRate16k));
    const Eigen::ArrayXf smoother = minimum_phase_.compute_impulse_response(
        compute_smoothing_gain(apply_inverse_filter(poles), speech), 128);
    Eigen::ArrayXf taps = Eigen::ArrayXf::Zero(tract.size() + smoother.size() - 1);
    for (Index k = 0; k < tract.size(); ++k)
      taps.segment(k, smoother.size()) += tract[k] * smoother;
    return {.taps = std::move(taps)};
  }

 private:
  // The four formants, and higher poles at their spacing as in a uniform tube.
  static std::vector<Resonance> extend_poles(const std::array<Formant, 4>& formants) {
    std::vector<Resonance> poles;
    poles.reserve(formants.size());
    for (const Formant& formant : formants)
      poles.push_back(
          {.frequency = std::min(formant.frequency, 7900.0), .bandwidth = formant.bandwidth});
    const double spacing =
        std::max((poles[2].frequency / 2.5 + poles[3].frequency / 3.5) / 2, 700.0);
    for (const Resonance pole :
         extrapolate_tube_poles(std::max(4 * spacing, poles[3].frequency), 4, spacing, kRate16k)) {
      poles.push_back(pole);
    }
    return poles;
  }

  // First correction: above 1.5 kHz a source's spectrum is smooth, and falls by 6 to 8 dB an
  // octave. Below that it decreases monotonically, so a peak there is a resonance that the tracker
  // omitted, as in nasals. Returns the logarithm of the gain that enforces this shape.
  static Eigen::ArrayXf compute_smoothing_gain(const Eigen::ArrayXcd& source,
                                               const Harmonics& speech) {
    const double corner = std::max(1500.0, 2.5 * speech.f0);
    const Eigen::ArrayXd frequencies = speech.frequencies();
    const Eigen::ArrayXd log_frequency = (frequencies / corner).log();
    // Noise between the harmonics passes through the same filter, and must not be amplified either.
    Eigen::ArrayXd level =
        0.5 * (source.abs2() * (1 + speech.noise / (speech.values.abs2() + 1e-30)) + 1e-30).log();
    const Eigen::ArrayXd measured = level;
    for (Index h = std::max<Index>(speech.count_below(500), 2);
         h < speech.count_below(corner * 1.2); ++h) {
      const Index start = (h + 1) / 2 - 1;
      level[h] = std::min(level[h],
                          level.segment(start, std::max<Index>(3 * h / 4 - start, 1)).maxCoeff());
    }
    const auto compute_weighted_mean = [](const Eigen::ArrayXd& values,
                                          const Eigen::ArrayXd& weights) {
      return (values * weights).sum() / (weights.sum() + 1e-30);
    };
    const Eigen::ArrayXd slope_weights =
        (frequencies > 0.6 * corner && frequencies < 4000).cast<double>() / frequencies;
    const Eigen::ArrayXd centred =
        log_frequency - compute_weighted_mean(log_frequency, slope_weights);
    const double slope =
        std::clamp(-compute_weighted_mean(centred * level, slope_weights) /
                       (compute_weighted_mean(centred.square(), slope_weights) + 1e-9),
                   1.0, 1.3);
    const Eigen::ArrayXd level_weights =
        (frequencies > 0.6 * corner && frequencies < 1.5 * corner).cast<double>();
    if (level_weights.sum() == 0) return Eigen::ArrayXf::Zero(MinimumPhase::kBins);
    const Eigen::ArrayXd blend = (frequencies / (0.6 * corner) - 1).max(0).min(1);
    const Eigen::ArrayXd gain =
        (compute_weighted_mean(level + slope * log_frequency, level_weights) -
         slope * log_frequency - level) *
        blend;
    // There is no data above the last harmonic, where an all-pole inverse would amplify noise.
    const auto max_frequency = static_cast<float>(frequencies[speech.count() - 1]);
    const Eigen::ArrayXf excess_frequency =
        (Eigen::ArrayXf::LinSpaced(MinimumPhase::kBins, 0, kRate16k / 2.0F) - max_frequency)
            .max(0)
            .min(2000);
    return MinimumPhase::interpolate_over_bins((gain + level - measured).min(1.5).max(-12),
                                               speech.f0) -
           excess_frequency / 500;
  }

  // Second correction: the flow is zero while the glottis is closed. F1 and F2 move, within their
  // error bars, to minimise the ripple in that interval. `low_band` is the speech with every other
  // pole cancelled.
  static void minimise_closed_phase_ripple(const Eigen::ArrayXcd& low_band, const Harmonics& speech,
                                           const std::array<Formant, 4>& formants,
                                           double closed_fraction, std::vector<Resonance>& poles) {
    constexpr int kPointCount = 16;
    const Index count = low_band.size();
    const double start = 0.05 + 0.00015 * speech.f0;
    Eigen::Matrix<double, kPointCount, Eigen::Dynamic> sampler(kPointCount, 2 * count);
    for (Index m = 0; m < kPointCount; ++m) {
      // The real part of z·conj(w) is the dot product of their parts.
      const Eigen::ArrayXcd phases = compute_delay_phasors(
          2 * kPi * (start + closed_fraction * (static_cast<double>(m) + 0.5) / kPointCount),
          count);
      sampler.row(m) = as_parts(phases);
    }
    sampler.rowwise() -= sampler.colwise().mean().eval();
    const Eigen::ArrayXcd delays = speech.compute_unit_delays().head(count);
    const std::array<Resonance, 2> tracked{poles[0], poles[1]};
    const auto perturb_poles = [&](const Eigen::Vector4d& offsets) {
      std::array<Resonance, 2> result;
      for (Index k = 0; k < 2; ++k) {
        const double sd = std::min(formants[k].sd, 0.2 * tracked[k].frequency);
        result[k] = {.frequency = tracked[k].frequency + offsets[k] * sd,
                     .bandwidth = tracked[k].bandwidth * std::exp(0.5 * offsets[2 + k])};
      }
      return result;
    };
    const auto cost = [&](const Eigen::Vector4d& offsets) {
      const Eigen::ArrayXcd source =
          low_band * evaluate_response(make_predictor(perturb_poles(offsets), kRate16k), delays);
      const auto parts = as_parts(source);
      return 3 * std::log((sampler * parts).squaredNorm() / (parts.squaredNorm() + 1e-300) + 1e-4) +
             offsets.squaredNorm();
    };
    std::ranges::copy(perturb_poles(nelder_mead<4>(cost, Eigen::Vector4d::Zero(),
                                                   Eigen::Vector4d::Constant(-0.7), 50)
                                        .point),
                      poles.begin());
  }

  MinimumPhase minimum_phase_;
};

}  // namespace glottis
