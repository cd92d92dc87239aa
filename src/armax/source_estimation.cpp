#include "armax/source_estimation.hpp"

#include "armax/cycle_evidence.hpp"
#include "armax/refinement.hpp"
#include "flow/tracked_filter.hpp"
#include "glottis/armax/armax_lf_estimators.hpp"
#include "glottis/core/interrupt.hpp"

namespace glottis {
namespace {

// Higher zeros of a joint fit mostly model the edge of the recording's band.
constexpr double kMaxAntiformantHz = 4000;
// The orders of Li et al.
constexpr Index kArmaxLfPoleCount = 14;
constexpr Index kArmaxLfZeroCount = 8;

SourceEstimate initialise_estimate(const MultirateBuffer& speech,
                                   std::span<const double> gci_times) {
  SourceEstimate estimate{.cycles = find_cycles(gci_times, speech)};
  for (const Cycle& cycle : estimate.cycles)
    estimate.rows.push_back({.time = cycle.closure, .f0 = 1 / cycle.period});
  return estimate;
}

template <class Filter>
PaddedSignal apply_inverse_filter(const MultirateBuffer& speech, const std::vector<Cycle>& cycles,
                                  float polarity, Filter filter) {
  return inverse_filter_cycles(speech.get_samples_16k(), cycles, polarity,
                               [&](std::size_t k) { return filter(cycles[k]); });
}

// A formant above the recording's band still shapes the spectrum below it.
std::array<Formant, 4> extrapolate_formants(std::array<Formant, 4> formants) {
  constexpr double kSpacingHz = 1200;  // That of a uniform tube of 14.6 cm.
  constexpr double kBandwidthHz = 300;
  constexpr double kSdHz = 300;
  for (std::size_t k = 2; k < 4; ++k) {
    if (!is_present(formants[k].frequency))
      formants[k] = {.frequency = formants[k - 1].frequency + kSpacingHz,
                     .bandwidth = kBandwidthHz,
                     .sd = kSdHz};
  }
  return formants;
}

// The fraction of the period after a closure in which the glottis is closed, from the predicted Te.
double estimate_closed_fraction(const SourcePrediction& prediction) {
  constexpr double kMinClosedFraction = 0.3;
  constexpr double kMaxClosedFraction = 0.55;
  return std::clamp(1.05 - prediction.lf.mean.values[0], kMinClosedFraction, kMaxClosedFraction);
}

// A/B, under a Wiener gain: where the speech is only noise the fit is unconstrained, and A is
// large.
InverseFilter design_inverse_filter(const ArmaxModel& tract, const Harmonics& speech,
                                    const Eigen::ArrayXf& taper, Fft& fft) {
  constexpr Index kSize = MinimumPhase::kSize;
  constexpr Index kLead = kSize / 2;
  constexpr double kNoiseWeight = 30;     // The gain is a half at a signal-to-noise ratio of 15 dB,
  constexpr double kPowerFloor = 1e-8;    // or 80 dB below the strongest harmonic.
  constexpr double kMaxGainGrowth = 1.5;  // From one harmonic to the next.
  Eigen::ArrayXd wiener_gain = Eigen::ArrayXd::Zero(speech.count() + 1);
  wiener_gain.head(speech.count()) =
      speech.values.abs2() / (speech.values.abs2() + kNoiseWeight * speech.noise +
                              kPowerFloor * speech.values.abs2().maxCoeff() + 1e-30);
  for (Index h = 1; h < wiener_gain.size(); ++h)
    wiener_gain[h] = std::min(wiener_gain[h], kMaxGainGrowth * wiener_gain[h - 1]);
  const Eigen::ArrayXcd delays = compute_delay_phasors(2 * kPi / kSize, kSize / 2);
  const Eigen::ArrayXcd zeros = evaluate_response(tract.b, delays);
  auto spectrum = Eigen::ArrayXcf::Map(fft.spectrum().data(), kSize / 2 + 1);
  spectrum[0] = 1;
  spectrum.tail(kSize / 2) = (evaluate_response(tract.a, delays) * zeros.conjugate() /
                              (zeros.abs2() + 1e-30) * std::abs(tract.b.sum() / tract.a.sum()) *
                              compute_delay_phasors(2 * kPi * kLead / kSize, kSize / 2))
                                 .cast<std::complex<float>>();
  spectrum *= MinimumPhase::interpolate_over_bins(wiener_gain, speech.f0) / kSize;
  fft.inverse();
  // Tapering the taps keeps the large gains at high frequencies from leaking into the low ones.
  return {.taps = Eigen::ArrayXf::Map(fft.samples().data(), kSize) * taper, .lead = kLead};
}

// With an exact model, the source is the speech divided by the tract, harmonic by harmonic.
PulseFit compute_exact_pulse(const JointFit& fit, const Harmonics& speech) {
  const Eigen::ArrayXcd delays = speech.compute_unit_delays();
  const Eigen::ArrayXcd inverse = evaluate_response(fit.tract.a, delays) /
                                  evaluate_response(fit.tract.b, delays) *
                                  std::abs(fit.tract.b.sum() / fit.tract.a.sum());
  return match_pulse({.f0 = speech.f0,
                      .values = speech.values * inverse,
                      .noise = speech.noise * inverse.abs2(),
                      .level = speech.level},
                     fit.lf);
}

PulseFit search_pulse_delay(const Harmonics& source, const LfShape& shape) {
  constexpr double kStepMs = 0.1;
  constexpr int kStepCount = 10;  // On either side of the closure.
  PulseFit best{.lf = LfParameters::from_shape(shape, 0)};
  for (int step = -kStepCount; step <= kStepCount; ++step) {
    const PulseFit next = match_pulse(source, LfParameters::from_shape(shape, kStepMs * step));
    if (next.explained > best.explained) best = next;
  }
  return best;
}

void set_pulse(SourceCycle& row, const PulseFit& pulse, double min_fit) {
  row.fit = pulse.explained;
  if (row.fit < min_fit) return;
  const LfShape shape = pulse.lf.shape();
  row.tp = shape.tp;
  row.te = shape.te;
  row.ta = shape.ta;
  row.ee = pulse.strength;
  row.rd = shape.rd();
}

void set_tract(SourceCycle& row, TractResonances resonances, int sample_rate) {
  const auto copy_below = [&](std::vector<Resonance>& from, double max_frequency, auto& to) {
    std::erase_if(from, [&](Resonance r) {
      return r.frequency > std::min(max_frequency, get_usable_bandwidth(sample_rate));
    });
    from.resize(to.size());
    std::ranges::copy(from, to.begin());
  };
  copy_below(resonances.formants, HUGE_VAL, row.formants);
  copy_below(resonances.antiformants, kMaxAntiformantHz, row.antiformants);
}

const std::array<Formant, 4>& find_formants(std::span<const FormantFrame> frames,
                                            const Cycle& cycle) {
  return frames[std::min<std::size_t>(std::lround(cycle.closure * kFrameRate), frames.size() - 1)]
      .formants;
}

PaddedSignal estimate_flow_derivative(const MultirateBuffer& speech,
                                      const std::vector<Cycle>& cycles,
                                      const CycleEvidence& evidence,
                                      std::span<const FormantFrame> frames,
                                      InverseFiltering filtering) {
  if (filtering == InverseFiltering::kIaif)
    return apply_inverse_filter(speech, cycles, evidence.polarity, Iaif(speech));
  QcpInverseFilter qcp(speech, cycles);
  if (filtering == InverseFiltering::kQcp)
    return apply_inverse_filter(speech, cycles, evidence.polarity, qcp);
  TrackedInverseFilter tracked;
  Fft fft(MinimumPhase::kSize);
  const Eigen::ArrayXf taper = 1 - (1 - hann(MinimumPhase::kSize)).square();
  return inverse_filter_cycles(
      speech.get_samples_16k(), cycles, evidence.polarity, [&](std::size_t k) {
        if (const JointFit* fit = evidence.find_exact_fit(k))
          return design_inverse_filter(fit->tract, evidence.harmonics[k], taper, fft);
        const std::array<Formant, 4> formants =
            extrapolate_formants(find_formants(frames, cycles[k]));
        if (!is_present(formants[3].frequency)) return qcp(cycles[k]);
        return tracked(evidence.harmonics[k], formants,
                       estimate_closed_fraction(evidence.predictions[k]));
      });
}

std::optional<ArmaxLfNetwork> load_armax_lf_network(SourceMethod method,
                                                    const std::optional<Mlp>& model) {
  if (method != SourceMethod::kSwDnn && method != SourceMethod::kGsdDnn) return std::nullopt;
  return ArmaxLfNetwork(method == SourceMethod::kGsdDnn, model);
}

}  // namespace

void check_source_options(SourceMethod method, InverseFiltering filtering,
                          const std::optional<Mlp>& model) {
  if (method == SourceMethod::kDefault) {
    const SourceNetwork checked(model);
    return;
  }
  const std::string_view name = kSourceMethodNames[std::to_underlying(method)];
  require(filtering != InverseFiltering::kQcp,
          "`inverse_filter` 'qcp' is not supported with method '{}', which uses IAIF", name);
  require(load_armax_lf_network(method, model) || !model,
          "`model` is not supported with method '{}'; use 'default', 'sw-dnn' or 'gsd-dnn'", name);
}

float estimate_polarity(const MultirateBuffer& speech, std::span<const double> gci_times) {
  return gather_evidence(speech, find_cycles(gci_times, speech), SourceNetwork()).polarity;
}

SourceEstimate estimate_source(const MultirateBuffer& speech, std::span<const double> gci_times,
                               std::span<const FormantFrame> formants, InverseFiltering filtering,
                               const std::optional<Mlp>& model) {
  SourceEstimate estimate = initialise_estimate(speech, gci_times);
  const std::vector<Cycle>& cycles = estimate.cycles;
  const CycleEvidence evidence = gather_evidence(speech, cycles, SourceNetwork(model));
  estimate.flow_derivative =
      estimate_flow_derivative(speech, cycles, evidence, formants, filtering);
  const bool refines = filtering == InverseFiltering::kDefault;
  if (refines) estimate.refinement_gains.resize(cycles.size());
  FlowAnalyser measure_flow;
  for (std::size_t k = 0; k < cycles.size(); ++k) {
    SourceCycle& row = estimate.rows[k];
    const JointFit* exact_fit = evidence.find_exact_fit(k);
    const SourcePrediction& prediction = evidence.predictions[k];
    // The pulse is fitted before refinement, or `fit` would measure the network against itself.
    Harmonics source =
        measure_harmonics(estimate.flow_derivative.data(), cycles[k], speech.get_sample_rate());
    const PulseFit pulse = exact_fit != nullptr
                               ? compute_exact_pulse(*exact_fit, evidence.harmonics[k])
                               : fit_pulse(source, prediction.lf);
    if (refines && exact_fit == nullptr)
      source.values *= estimate.refinement_gains[k] =
          compute_refinement_gains(source, prediction, pulse.explained);
    row.flow = measure_flow(source.values);
    set_pulse(row, pulse, cycles[k].period < kMinLfPeriodSeconds ? HUGE_VAL : kMinLfFit);
    if (exact_fit != nullptr) {
      set_tract(row, exact_fit->tract.resonances(kRate16k), speech.get_sample_rate());
      continue;
    }
    row.antiformants = select_antiformants(evidence.predictions, cycles, static_cast<Index>(k));
    for (std::size_t n = 0; n < row.formants.size(); ++n) {
      const Formant& formant = find_formants(formants, cycles[k])[n];
      row.formants[n] = {.frequency = formant.frequency, .bandwidth = formant.bandwidth};
    }
  }
  return estimate;
}

SourceEstimate estimate_armax_lf_source(const MultirateBuffer& speech,
                                        std::span<const double> gci_times, float polarity,
                                        SourceMethod method, const std::optional<Mlp>& model) {
  const std::optional<ArmaxLfNetwork> network = load_armax_lf_network(method, model);
  SourceEstimate estimate = initialise_estimate(speech, gci_times);
  const std::vector<Cycle>& cycles = estimate.cycles;
  estimate.flow_derivative = apply_inverse_filter(speech, cycles, polarity, Iaif(speech));
  std::vector<LfShape> shapes;
  std::vector<DyProg::Result> initial_fits;
  if (!network) {
    initial_fits = DyProg()(estimate.flow_derivative, cycles);
  } else if (method == SourceMethod::kSwDnn) {
    shapes = (*network)(speech.get_samples_16k(0), cycles, polarity);
  } else {
    shapes = (*network)(estimate.flow_derivative.data(), cycles, 1);
  }
  FlowAnalyser measure_flow;
  for (std::size_t k = 0; k < cycles.size(); ++k) {
    poll_interrupt();
    const PeriodRegression regression(
        speech, cycles[k], polarity,
        {.poles = kArmaxLfPoleCount,
         .zeros = method == SourceMethod::kArxLf ? 0 : kArmaxLfZeroCount});
    const PeriodFit fit =
        network ? regression.align(shapes[k]) : regression.iterate(initial_fits[k].shape);
    const Harmonics source =
        measure_harmonics(estimate.flow_derivative.data(), cycles[k], speech.get_sample_rate());
    PulseFit pulse = search_pulse_delay(source, fit.shape);
    if (!network) pulse.strength = initial_fits[k].strength;
    SourceCycle& row = estimate.rows[k];
    row.flow = measure_flow(source.values);
    set_pulse(row, pulse, 0);
    set_tract(row, fit.tract.resonances(kRate16k, ArmaxModel::Input::kEstimated),
              speech.get_sample_rate());
  }
  return estimate;
}

Signal compute_flow(const SourceEstimate& estimate, int sample_rate) {
  PaddedSignal flow = estimate.flow_derivative;
  if (!estimate.refinement_gains.empty()) {
    HarmonicFilter design_filter;
    flow = inverse_filter_cycles(flow.samples(), estimate.cycles, 1, [&](std::size_t k) {
      const Eigen::ArrayXcd& gains = estimate.refinement_gains[k];
      return gains.size() == 0 ? InverseFilter{.taps = Eigen::ArrayXf::Ones(1)}
                               : design_filter(gains, estimate.cycles[k]);
    });
  }
  integrate_flow(flow.samples());
  return resample({.samples = flow.samples(), .rate = kRate16k}, sample_rate);
}

}  // namespace glottis
