#pragma once

#include <algorithm>
#include <cstdint>
#include <expected>
#include <span>
#include <utility>
#include <vector>

#include "glottis/bayes/fit.hpp"
#include "glottis/core/multirate_buffer.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/formants/frame.hpp"
#include "glottis/lp/qcp.hpp"

/// The Bayesian fit of one segment: its periods, the choice of orders, and the error bars. The
/// thresholds were set on synthetic LF vowels.
namespace glottis {

enum class FitFailure : std::uint8_t {
  kNoVowelInSound,
  kNoVowelInInterval,
  kUnvoiced,
  kTooFewPeriods,
  kVoicingBreak,
  kPitchTooHigh,
  kNoInitialFormants,
  kBandTooNarrow,
  kTooFewInitialFormants,
  kFormantDrifted,
  kFormantTooWide,
  kLowExplainedPower,
};

/// The text of the `reason` column.
inline std::string describe_failure(FitFailure failure) {
  constexpr std::array kReasons{"the sound has no voiced vowel",
                                "the interval has no voiced vowel",
                                "the stretch is not voiced",
                                "the stretch has fewer than three whole periods",
                                "the voicing breaks inside the stretch",
                                "the pitch is over 380 Hz, where a period is too short to fit",
                                "the stretch has no formants to start from",
                                "the recording's band holds fewer formants than were asked for",
                                "there are fewer starting values than formants",
                                "a formant left its resonance",
                                "a formant is too wide to be one",
                                "the model explains too little of the sound"};
  return kReasons.at(std::to_underlying(failure));
}

namespace detail {

struct FitSegment {
  std::vector<Eigen::ArrayXd> periods;  ///< From closure to closure, at 16 kHz.
  double f0 = 0;
  std::vector<Formant> tracked;  ///< The tracker's medians.
  std::vector<Formant> initial;  ///< Where the search starts.
};

inline std::expected<std::vector<Eigen::ArrayXd>, FitFailure> extract_periods(
    const MultirateBuffer& speech, std::span<const double> gci_times) {
  constexpr std::size_t kMinPeriodCount = 3;
  if (gci_times.size() < 2) return std::unexpected(FitFailure::kUnvoiced);
  if (gci_times.size() <= kMinPeriodCount) return std::unexpected(FitFailure::kTooFewPeriods);
  std::vector<Eigen::ArrayXd> periods;
  for (std::size_t k = 0; k + 1 < gci_times.size(); ++k) {
    if (gci_times[k + 1] - gci_times[k] > kMaxPeriodSeconds)
      return std::unexpected(FitFailure::kVoicingBreak);
    const Index first = find_first_sample(gci_times[k], kRate16k);
    const Index size = find_first_sample(gci_times[k + 1], kRate16k) - first;
    periods.emplace_back(
        Eigen::ArrayXf::Map(speech.get_samples_16k(0) + first, size).cast<double>());
  }
  return periods;
}

/// From F1 up to the first formant that is absent.
inline std::vector<Formant> compute_median_formants(std::span<const FormantFrame> frames,
                                                    TimeRange times) {
  std::vector<Formant> medians;
  for (std::size_t k = 0; k < 4; ++k) {
    Formant formant;
    for (const auto field : {&Formant::frequency, &Formant::bandwidth, &Formant::sd}) {
      std::vector<double> values;
      for (const FormantFrame& frame : frames) {
        if (frame.time > times.start - kFrameStep && frame.time < times.end + kFrameStep)
          values.push_back(frame.formants[k].*field);
      }
      formant.*field = median(values);
    }
    if (!is_present(formant.frequency)) break;
    medians.push_back(formant);
  }
  return medians;
}

inline std::expected<std::vector<Formant>, FitFailure> choose_initial_formants(
    const FitSegment& segment, const FitOptions& options, int sample_rate) {
  constexpr double kMaxPitchHz = 380;
  constexpr double kUserBandwidthHz = 100;
  constexpr double kMinBandwidthHz = 80;
  // The tracker stops at F4, so F5 starts near a uniform tube's ratio of 9/7, with no error bar.
  constexpr double kF5Ratio = 1.25;
  constexpr double kF5BandwidthHz = 250;
  std::vector<Formant> initial;
  initial.reserve(kMaxFittedFormants);
  for (const double frequency : options.start)
    initial.push_back({.frequency = frequency, .bandwidth = kUserBandwidthHz, .sd = HUGE_VAL});
  if (initial.empty()) {
    if (segment.f0 > kMaxPitchHz) return std::unexpected(FitFailure::kPitchTooHigh);
    initial = segment.tracked;
    for (Formant& formant : initial)
      formant.bandwidth = std::max(formant.bandwidth, kMinBandwidthHz);
    const double f5 = initial.size() == 4 ? initial[3].frequency * kF5Ratio : HUGE_VAL;
    if (f5 < get_usable_bandwidth(sample_rate))
      initial.push_back({.frequency = f5, .bandwidth = kF5BandwidthHz, .sd = HUGE_VAL});
  }
  if (initial.empty()) return std::unexpected(FitFailure::kNoInitialFormants);
  if (options.formants <= std::ssize(initial)) return initial;
  return std::unexpected(options.start.empty() ? FitFailure::kBandTooNarrow
                                               : FitFailure::kTooFewInitialFormants);
}

inline std::expected<void, FitFailure> check_plausible(const PeriodModelFit& fit,
                                                       std::span<const Formant> initial) {
  // A weak formant's sinusoid can drift away to fit the source instead.
  constexpr double kMaxDriftSds = 4;
  constexpr double kMaxDriftHz = 150;  // Added to the above.
  constexpr double kMaxBandwidthHz = 800;
  constexpr double kMinRingingToResidualPower = 0.5;
  for (std::size_t k = 0; k < fit.formants.size(); ++k) {
    if (fit.formants[k].bandwidth.value > kMaxBandwidthHz)
      return std::unexpected(FitFailure::kFormantTooWide);
    if (std::abs(fit.formants[k].frequency.value - initial[k].frequency) >
        kMaxDriftSds * initial[k].sd + kMaxDriftHz)
      return std::unexpected(FitFailure::kFormantDrifted);
  }
  if (fit.ringing.square().sum() < kMinRingingToResidualPower * fit.residual.square().sum())
    return std::unexpected(FitFailure::kLowExplainedPower);
  return {};
}

inline PeriodModelFit fit_at_orders(const FitSegment& segment, Index formant_count,
                                    Index trend_terms, double noise_pole) {
  std::vector<Resonance> initial;
  for (const Formant& formant : std::span(segment.initial).first(formant_count))
    initial.push_back({.frequency = formant.frequency, .bandwidth = formant.bandwidth});
  PeriodModelFit fit =
      fit_period_model(segment.periods, kRate16k, initial, trend_terms, noise_pole);
  if (!fit.problem.empty()) return {.problem = fit.problem};
  if (const auto checked = check_plausible(fit, segment.initial); !checked)
    return {.problem = describe_failure(checked.error())};
  return fit;
}

/// How many of F1 to F3 agree with a confident initial value, and then the evidence. Alone, the
/// evidence would let the trend and F1 exchange roles.
inline std::pair<int, double> rank_fit(const PeriodModelFit& fit,
                                       std::span<const Formant> initial) {
  constexpr double kMaxConfidentRelativeSd = 0.15;
  constexpr double kAgreementHz = 10;  // Beyond one standard deviation.
  if (!fit.problem.empty()) return {-1, 0};
  int agreeing_count = 0;
  for (std::size_t k = 0; k < std::min<std::size_t>(fit.formants.size(), 3); ++k) {
    if (initial[k].sd < kMaxConfidentRelativeSd * initial[k].frequency &&
        std::abs(fit.formants[k].frequency.value - initial[k].frequency) <
            initial[k].sd + kAgreementHz)
      ++agreeing_count;
  }
  return {agreeing_count, fit.log_evidence};
}

inline PeriodModelFit select_model(const FitSegment& segment, const FitOptions& options) {
  // What the trend leaves of the source is low in frequency. Modelled as white noise, it masks a
  // weak F3.
  constexpr double kSourceNoisePole = 0.9;
  // A polynomial with more terms than this can follow F1's own oscillation.
  const Index max_trend_terms =
      std::clamp<Index>(std::lround(2 * segment.initial[0].frequency / segment.f0 + 1), 4, 12);
  std::optional<PeriodModelFit> best;
  const auto search_orders = [&](double noise_pole) {
    for (Index count = options.formants.value_or(1);
         count <= options.formants.value_or(std::ssize(segment.initial)); ++count) {
      for (Index terms = options.trend_terms.value_or(1);
           terms <= options.trend_terms.value_or(max_trend_terms); ++terms) {
        PeriodModelFit fit = fit_at_orders(segment, count, terms, noise_pole);
        if (!best || rank_fit(fit, segment.initial) > rank_fit(*best, segment.initial))
          best = std::move(fit);
      }
    }
  };
  search_orders(0);
  const bool is_unconstrained = options.start.empty() && !options.formants;
  if (is_unconstrained && best && rank_fit(*best, segment.initial).first < 3)
    search_orders(kSourceNoisePole);
  return best.value_or(PeriodModelFit{});
}

/// Between consecutive periods, from 0 to 1.
inline double compute_residual_correlation(std::span<const Eigen::ArrayXd> periods,
                                           const Eigen::ArrayXd& residual) {
  double product = 0;
  double power = 1e-300;
  Index first = 0;
  for (std::size_t k = 0; k + 1 < periods.size(); first += periods[k++].size()) {
    const Index size = std::min(periods[k].size(), periods[k + 1].size());
    const auto a = residual.segment(first, size);
    const auto b = residual.segment(first + periods[k].size(), size);
    product += (a * b).sum();
    power += std::sqrt(a.square().sum() * b.square().sum());
  }
  return std::max(product / power, 0.0);
}

/// The tracked formant that corresponds to fitted formant `index`; absent if there is none.
inline Formant match_tracked_formant(std::span<const Formant> tracked, std::size_t index,
                                     double frequency, bool has_user_values) {
  constexpr double kMaxDistanceHz = 400;
  if (!has_user_values) return index < tracked.size() ? tracked[index] : Formant{};
  // A user's initial values may be for any of the formants.
  const auto compute_distance = [&](const Formant& other) {
    return std::abs(other.frequency - frequency);
  };
  const auto nearest = std::ranges::min_element(tracked, {}, compute_distance);
  return nearest != tracked.end() && compute_distance(*nearest) < kMaxDistanceHz ? *nearest
                                                                                 : Formant{};
}

/// The posterior treats the residual as noise, which averages out. The part that repeats from
/// period to period is the source, and biases every period alike. docs/fit.md gives the formula.
inline std::vector<FormantPosterior> add_source_error(const FitSegment& segment,
                                                      const PeriodModelFit& model,
                                                      bool has_user_values) {
  constexpr double kBiasPerSd = 1.5;
  constexpr double kBiasPerPitch = 0.015;
  constexpr double kBandwidthBiasPerPitch = 4 * kBiasPerPitch;
  constexpr double kAmplitudeBiasFraction = 0.1;
  constexpr double kBiasPerDisagreement = 0.7;
  constexpr double kBiasPerTrackerSd = 0.25;
  constexpr double kVoiceCorrelation = 0.15;
  const double correlation = compute_residual_correlation(segment.periods, model.residual);
  const auto period_count = static_cast<double>(segment.periods.size());
  // Noise hides the source from the residual, but not from the estimates. So the bias applies in
  // full, unless a user's initial values suggest a signal other than a voice and nothing repeats.
  const double mismatch = has_user_values ? std::min(correlation / kVoiceCorrelation, 1.0) : 1;
  const auto widen = [&](Estimate& estimate, double min_bias, double tracked) {
    const double disagreement = is_present(tracked) ? mismatch * (estimate.value - tracked) : 0;
    estimate.sd = std::sqrt(
        square(estimate.sd) + correlation * period_count * square(kBiasPerSd * estimate.sd) +
        square(mismatch * min_bias) + square(kBiasPerDisagreement * disagreement));
  };
  std::vector<FormantPosterior> formants = model.formants;
  for (std::size_t k = 0; k < formants.size(); ++k) {
    auto& [frequency, bandwidth, amplitude] = formants[k];
    const Formant tracked =
        match_tracked_formant(segment.tracked, k, frequency.value, has_user_values);
    // Agreement with an uncertain tracker is weaker evidence.
    const double tracker_bias = is_present(tracked.frequency) ? kBiasPerTrackerSd * tracked.sd : 0;
    widen(frequency, std::hypot(kBiasPerPitch * segment.f0, tracker_bias), tracked.frequency);
    widen(bandwidth, kBandwidthBiasPerPitch * segment.f0, tracked.bandwidth);
    widen(amplitude, kAmplitudeBiasFraction * amplitude.value, kAbsent);
  }
  return formants;
}

inline Eigen::ArrayXd integrate_periods(Eigen::ArrayXd trend,
                                        std::span<const Eigen::ArrayXd> periods) {
  Index first = 0;
  for (const Eigen::ArrayXd& period : periods) {
    auto cycle = trend.segment(first, period.size());
    cycle = (cycle - cycle.mean()) / kRate16k;
    for (Index n = 1; n < cycle.size(); ++n) cycle[n] += cycle[n - 1];
    first += period.size();
  }
  return trend;
}

}  // namespace detail

/// Fits the whole periods in `times`. All times count from the start of `speech`. The result's
/// `flow` has the recording's polarity.
inline FormantFit fit_segment(const MultirateBuffer& speech, std::span<const FormantFrame> frames,
                              std::span<const double> gci_times, TimeRange times,
                              const FitOptions& options) {
  // A segment that a person marks starts and ends only approximately at closures.
  constexpr double kToleranceSeconds = 0.0007;
  std::vector<double> selected(gci_times.begin(), gci_times.end());
  std::erase_if(selected, [&](double time) {
    return time < times.start - kToleranceSeconds || time > times.end + kToleranceSeconds;
  });
  auto periods = detail::extract_periods(speech, selected);
  if (!periods) return {.problem = describe_failure(periods.error())};
  FormantFit fit{
      .start = selected.front(), .end = selected.back(), .periods = std::ssize(*periods)};
  detail::FitSegment segment{
      .periods = std::move(*periods),
      .f0 = static_cast<double>(fit.periods) / (fit.end - fit.start),
      .tracked = detail::compute_median_formants(frames, {.start = fit.start, .end = fit.end})};
  const auto initial = detail::choose_initial_formants(segment, options, speech.get_sample_rate());
  if (!initial) {
    fit.problem = describe_failure(initial.error());
    return fit;
  }
  segment.initial = *initial;
  fit.model = detail::select_model(segment, options);
  fit.problem = fit.model.problem;
  if (!fit.problem.empty()) return fit;
  fit.formants = detail::add_source_error(segment, fit.model, !options.start.empty());
  fit.flow = detail::integrate_periods(fit.model.trend, segment.periods);
  return fit;
}

}  // namespace glottis
