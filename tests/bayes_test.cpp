#include "glottis/bayes/fit.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"
#include "support/test_speech.hpp"

namespace glottis::test {
namespace {

using testing::HasSubstr;

constexpr std::array<Resonance, 3> kTrueFormants{{{.frequency = 600, .bandwidth = 70},
                                                  {.frequency = 1500, .bandwidth = 100},
                                                  {.frequency = 2600, .bandwidth = 120}}};
constexpr std::array<Resonance, 3> kInitialFormants{{{.frequency = 630, .bandwidth = 100},
                                                     {.frequency = 1440, .bandwidth = 100},
                                                     {.frequency = 2680, .bandwidth = 100}}};

double score_estimate(Estimate estimate, double expected) {
  return score_interval(estimate.value - expected, estimate.sd);
}

// Periods at 16 kHz from Eq. 2 of Van Soom and de Boer (2019): a cubic trend, white noise, and a
// damped sinusoid of amplitude 1/n for formant n.
std::vector<Eigen::ArrayXd> sample_periods(std::span<const Resonance> formants, Index period_count,
                                           double noise_sd, Random& random) {
  std::vector<Eigen::ArrayXd> periods(period_count);
  for (Eigen::ArrayXd& period : periods) {
    const Index size = 125 + random.below(16);
    const Eigen::ArrayXd time =
        Eigen::ArrayXd::LinSpaced(size, 0, static_cast<double>(size - 1) / 16000);
    period = noise_sd * noise(size, random.bits()).cast<double>();
    for (int power = 0; power < 4; ++power)
      period += 0.3 * random.normal() * Eigen::ArrayXd::LinSpaced(size, -1, 1).pow(power);
    for (std::size_t k = 0; k < formants.size(); ++k) {
      period += (2 * kPi * formants[k].frequency * time + random.uniform(0, 2 * kPi)).cos() *
                (-kPi * formants[k].bandwidth * time).exp() / static_cast<double>(k + 1);
    }
  }
  return periods;
}

TEST(PeriodModel, IntervalsAreCalibratedOnSignalsFromTheModel) {
  constexpr int kTrialCount = 400;
  Random random(1);
  std::vector coverages(3, ScoreAccumulator(3 * kTrialCount));
  for (int trial = 0; trial < kTrialCount; ++trial) {
    const PeriodModelFit fit = fit_period_model(sample_periods(kTrueFormants, 5, 0.04, random),
                                                16000, kInitialFormants, 4);
    ASSERT_EQ(fit.formants.size(), 3);
    for (std::size_t k = 0; k < 3; ++k) {
      coverages[0].add(score_estimate(fit.formants[k].frequency, kTrueFormants[k].frequency));
      coverages[1].add(score_estimate(fit.formants[k].bandwidth, kTrueFormants[k].bandwidth));
      coverages[2].add(score_estimate(fit.formants[k].amplitude, 1 / static_cast<double>(k + 1)));
    }
  }
  for (const ScoreAccumulator& coverage : coverages)
    EXPECT_NEAR(coverage.compute_mean(), 0.95, 0.02);
}

TEST(PeriodModel, FormantsAreInvariantToTheGainOfOnePeriod) {
  Random random(2);
  std::vector<Eigen::ArrayXd> periods = sample_periods(kTrueFormants, 4, 0.05, random);
  const PeriodModelFit expected = fit_period_model(periods, 16000, kInitialFormants, 6);
  periods[2] *= 1000;
  const PeriodModelFit actual = fit_period_model(periods, 16000, kInitialFormants, 6);
  for (std::size_t k = 0; k < 3; ++k) {
    EXPECT_NEAR(actual.formants.at(k).frequency.value, expected.formants.at(k).frequency.value,
                1e-6);
    EXPECT_NEAR(actual.formants[k].frequency.sd, expected.formants[k].frequency.sd, 1e-6);
  }
}

TEST(PeriodModel, EvidencePeaksAtTheTrueOrdersAndComponentsSumToTheSignal) {
  Random random(3);
  const auto periods = sample_periods(kTrueFormants, 6, 0.01, random);
  const auto compute_log_evidence = [&](std::span<const Resonance> initial, Index trend_terms) {
    return fit_period_model(periods, 16000, initial, trend_terms).log_evidence;
  };
  const PeriodModelFit best = fit_period_model(periods, 16000, kInitialFormants, 4);
  for (const Index trend_terms : {3, 5})
    EXPECT_GT(best.log_evidence, compute_log_evidence(kInitialFormants, trend_terms));
  EXPECT_GT(best.log_evidence, compute_log_evidence(std::span(kInitialFormants).first(2), 4));
  std::vector<Resonance> four_formants(kInitialFormants.begin(), kInitialFormants.end());
  four_formants.push_back({.frequency = 3500, .bandwidth = 100});
  // The evidence is absent if the excess formant does not converge.
  EXPECT_FALSE(compute_log_evidence(four_formants, 4) > best.log_evidence);
  EXPECT_GT(best.log_evidence,
            fit_period_model(periods, 16000, kInitialFormants, 4, 0.9).log_evidence);
  EXPECT_TRUE(
      (best.trend + best.ringing + best.residual).head(periods[0].size()).isApprox(periods[0]));
  EXPECT_NEAR(std::sqrt(best.residual.square().mean()), 0.01, 0.001);
}

TEST(PeriodModel, RejectsAGrowingSinusoid) {
  Random random(4);
  const std::array<Resonance, 1> growing{{{.frequency = 600, .bandwidth = -50}}};
  const PeriodModelFit fit = fit_period_model(sample_periods(growing, 4, 0.01, random), 16000,
                                              std::span(kInitialFormants).first(1), 4);
  EXPECT_THAT(fit.problem, HasSubstr("did not decay"));
  EXPECT_THAT(fit.formants, testing::IsEmpty());
}

VowelOptions sample_vowel_options(Random& random) {
  return {.vowels = {std::string(random.pick(kVowels).name)},
          .bandwidths = {random.uniform(50, 120), random.uniform(60, 150), random.uniform(90, 200)},
          .f0 = {random.uniform(80, 250)},
          .duration = 0.3,
          .length_cm = random.uniform(14.5, 18.5),
          .rd = random.uniform(0.5, 2),
          .jitter = random.uniform(0, 0.01),
          .shimmer = random.uniform(0, 0.03)};
}

TEST(Fit, DefaultIntervalsCoverLfVowelsAndThePlainPosteriorDoesNot) {
  // Of 120 formants. The fit leaves out an F3 that is under the noise.
  constexpr Index kMinFormantCount = 100;
  Random random(77);
  ScoreAccumulator default_coverage(kMinFormantCount);
  ScoreAccumulator plain_coverage(kMinFormantCount);
  ScoreAccumulator relative_sds(kMinFormantCount);
  ScoreAccumulator absolute_errors(kMinFormantCount);
  for (int trial = 0; trial < 40; ++trial) {
    const VowelOptions vowel = sample_vowel_options(random);
    Signal sound = synthesise_vowels(vowel, {.rate = 16000, .seed = random.bits()});
    add_white_noise(sound, random.uniform(20, 60), trial);
    const FormantFit fit = fit_formants(sound);
    ASSERT_EQ(fit.problem, "");
    for (std::size_t k = 0; k < std::min<std::size_t>(fit.formants.size(), 3); ++k) {
      const double expected =
          make_vowel_script(vowel).interpolate_state(0.15).formants[k].frequency;
      default_coverage.add(score_estimate(fit.formants[k].frequency, expected));
      plain_coverage.add(score_estimate(fit.model.formants[k].frequency, expected));
      relative_sds.add(fit.formants[k].frequency.sd / expected);
      absolute_errors.add(std::abs(fit.formants[k].frequency.value - expected));
    }
  }
  EXPECT_GT(default_coverage.compute_mean(), 0.9);
  EXPECT_LT(plain_coverage.compute_mean(), 0.6);
  EXPECT_LT(relative_sds.compute_median(), 0.02);
  EXPECT_LT(absolute_errors.compute_median(), 11);
}

TEST(Fit, SelectsTheSteadySegmentAndEstimatesItsFlow) {
  VoiceScript script = make_vowel_script({.vowels = {"i", "ɑ"}, .f0 = {110}});
  for (VoiceState& state : script.states) {
    if (state.time < 0.3) state.formants[1].frequency *= 1 + 0.1 * std::sin(60 * state.time);
  }
  const FormantFit fit = fit_formants(apply_gain(synthesise(script).sound, -1));
  ASSERT_EQ(fit.problem, "");
  EXPECT_GT(fit.start, 0.34);
  EXPECT_NEAR(fit.formants[0].frequency.value, 730, 5);
  EXPECT_NEAR(fit.formants.at(1).frequency.value, 1100, 8);
  Index peak_index = 0;
  fit.flow.head(145).maxCoeff(&peak_index);
  EXPECT_NEAR(static_cast<double>(peak_index) / 145, 0.82, 0.08);  // From the closure to Tp.
}

TEST(Fit, AcceptsClosureMarksOrdersAndInitialFrequencies) {
  Random random(5);
  Signal sound = make_constant_signal(0, 0, 16000);
  FitOptions options{.stretch = TimeRange{.start = 0, .end = 1},
                     .closures = ClosureMarks{.times = {0}},
                     .start = {630, 1440, 2680, 3600}};
  for (const Eigen::ArrayXd& period : sample_periods(kTrueFormants, 6, 0.02, random)) {
    sound.samples.conservativeResize(sound.size() + period.size());
    sound.samples.tail(period.size()) = period.cast<float>();
    options.closures->times.push_back(sound.duration());
  }
  sound.samples.conservativeResizeLike(Eigen::ArrayXf::Zero(2000));
  const FormantFit fit = fit_formants(sound, options);
  ASSERT_EQ(fit.formants.size(), 3) << fit.problem;
  EXPECT_EQ(fit.model.trend_terms, 4);
  EXPECT_NEAR(fit.formants[1].frequency.value, 1500, 1);
  options.formants = 2;
  options.trend_terms = 7;
  EXPECT_EQ(fit_formants(sound, options).model.trend_terms, 7);
}

TEST(Fit, UsesAllPeriodsOfAShortMarkedSegment) {
  const Synthesis vowel = synthesise(make_vowel_script({}));
  ClosureMarks marks;
  for (const GlottalCycle& cycle : std::span(vowel.cycles).subspan(8, 5))
    marks.times.push_back(cycle.closure());
  const FormantFit fit = fit_formants(vowel.sound, {.closures = marks});
  EXPECT_EQ(fit.periods, 4);
  EXPECT_NEAR(fit.formants.at(0).frequency.value, 750, 3);
}

std::string get_failure_reason(const Signal& sound, const FitOptions& options = {}) {
  const FormantFit fit = fit_formants(sound, options);
  EXPECT_THAT(fit.formants, testing::IsEmpty());
  return fit.problem;
}

TEST(Fit, ReportsWhyItHasNoFormants) {
  const auto select_segment = [](double start, double end) {
    return FitOptions{.stretch = TimeRange{.start = start, .end = end}};
  };
  const Signal unvoiced = make_noise_signal(8000);
  const Signal vowel = synthesise_vowels({});
  EXPECT_THAT(get_failure_reason(make_constant_signal(0, 0, 16000)), HasSubstr("no voiced"));
  EXPECT_THAT(get_failure_reason(unvoiced), HasSubstr("no voiced"));
  EXPECT_THAT(get_failure_reason(unvoiced, select_segment(0.1, 0.2)), HasSubstr("not voiced"));
  EXPECT_THAT(get_failure_reason(vowel, select_segment(0.2, 0.22)), HasSubstr("fewer than three"));
  EXPECT_THAT(get_failure_reason(vowel, select_segment(50, 51)), HasSubstr("not voiced"));
  EXPECT_THAT([&] { fit_formants(vowel, select_segment(0, 11)); }, fails_with("at most 10 s"));
}

}  // namespace
}  // namespace glottis::test
