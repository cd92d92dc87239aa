#include "armax/joint_fit.hpp"
#include "glottis/armax/dyprog.hpp"
#include "glottis/armax/resynthesis.hpp"
#include "glottis/armax/voice_report.hpp"
#include "glottis/core/biquad.hpp"
#include "glottis/flow/inverse_filters.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"
#include "support/test_speech.hpp"
#include "support/test_tract.hpp"

#include <ranges>

namespace glottis::test {
namespace {

using Cycles = std::vector<SourceCycle>;
constexpr LfShape kShape{.tp = 0.45, .te = 0.6, .ta = 0.05};
constexpr std::array kInverseFilters{InverseFiltering::kDefault, InverseFiltering::kIaif,
                                     InverseFiltering::kQcp};

struct Syllable {
  std::string_view name;
  std::vector<Resonance> formants;
  std::vector<Resonance> antiformants;
};

std::vector<Resonance> make_resonances(const std::vector<double>& frequencies,
                                       const std::vector<double>& bandwidths) {
  std::vector<Resonance> resonances;
  for (const auto& [frequency, bandwidth] : std::views::zip(frequencies, bandwidths))
    resonances.push_back({.frequency = frequency, .bandwidth = bandwidth});
  return resonances;
}

// Table 2 of Li et al.
const std::array<Syllable, 7>& get_syllables() {
  const auto make_vowel = [](std::string_view name, const std::vector<double>& frequencies) {
    return Syllable{.name = name,
                    .formants = make_resonances(frequencies, {90, 110, 170, 250, 300})};
  };
  static const std::array syllables{
      make_vowel("a", {750, 1187, 2595, 3781, 4200}),
      make_vowel("i", {281, 2281, 3187, 3781, 4200}),
      make_vowel("u", {312, 1219, 2469, 3406, 4200}),
      make_vowel("e", {469, 2031, 2687, 3375, 4200}),
      make_vowel("o", {468, 781, 2656, 3281, 4200}),
      Syllable{.name = "m",
               .formants = make_resonances({220, 1050, 2380, 4100}, {60, 100, 120, 180}),
               .antiformants = make_resonances({1600, 3320}, {70, 130})},
      Syllable{.name = "ɛ̃",
               .formants = make_resonances({690, 1640, 1940, 2760, 3500, 4500},
                                           {70, 100, 110, 130, 160, 200}),
               .antiformants = make_resonances({2260}, {250})}};
  return syllables;
}

// A steady syllable at 16 kHz with Ee = 1, and no poles but its own.
Synthesis make_syllable(const Syllable& syllable, const LfShape& shape, double f0, double seconds) {
  VoiceState state{.f0 = f0, .shape = shape, .formants = syllable.formants};
  for (std::size_t k = 0; k < syllable.antiformants.size(); ++k) {
    state.branches[k] = {.pole = state.formants.back(), .zero = syllable.antiformants[k]};
    state.formants.pop_back();
  }
  return synthesise({.duration = seconds, .states = {state}, .build = {.formant_spacing = 0}});
}

const Syllable& get_nasal_syllable() { return get_syllables()[5]; }

// Fits the /m/ of Li et al., driven by 100 Hz pulses that are sampled without band-limiting. The
// source that the fit receives is `source_delay` samples late.
ArmaxModel fit_nasal_syllable(ArmaxOrders orders, Index source_delay = 0) {
  const Syllable& nasal = get_nasal_syllable();
  const Eigen::ArrayXd source = make_pulse_train(kShape, 160, 96, 800);
  Eigen::ArrayXd speech = source;
  for (std::size_t k = 0; k < nasal.formants.size(); ++k) {
    const Biquad section = k < 2
                               ? Biquad::pole_zero(nasal.formants[k], nasal.antiformants[k], 16000)
                               : Biquad::resonator(nasal.formants[k], 16000);
    BiquadState state;
    for (double& sample : speech) sample = state.step(section, sample);
  }
  return fit_armax(speech.segment(400, 180), source.segment(400 - source_delay, 180), orders);
}

void expect_resonances(const std::vector<Resonance>& actual,
                       const std::vector<Resonance>& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t k = 0; k < actual.size(); ++k) {
    EXPECT_NEAR(actual[k].frequency, expected[k].frequency, 1e-3);
    EXPECT_NEAR(actual[k].bandwidth, expected[k].bandwidth, 1e-3);
  }
}

TEST(Armax, RecoversEveryRootAtExactAndExcessOrders) {
  for (const ArmaxOrders orders :
       {ArmaxOrders{.poles = 8, .zeros = 4}, {.poles = 14, .zeros = 8}}) {
    const ArmaxModel model = fit_nasal_syllable(orders);
    EXPECT_EQ(model.rank, orders.poles == 8 ? 13 : 19);
    expect_resonances(model.resonances(16000).formants, get_nasal_syllable().formants);
    expect_resonances(model.resonances(16000).antiformants, get_nasal_syllable().antiformants);
  }
}

TEST(Armax, LosesTheAntiformantsWithALateSourceButNotAnEarlyOne) {
  EXPECT_THAT(fit_nasal_syllable({.poles = 8, .zeros = 4}, 1).resonances(16000).antiformants,
              testing::IsEmpty());
  expect_resonances(fit_nasal_syllable({.poles = 8, .zeros = 6}, -2).resonances(16000).antiformants,
                    get_nasal_syllable().antiformants);
}

TEST(Armax, SolvesSilenceAndRejectsMismatchedLengths) {
  const Eigen::ArrayXd zeros = Eigen::ArrayXd::Zero(100);
  EXPECT_EQ(fit_armax(zeros, zeros).rank, 0);
  EXPECT_TRUE(fit_armax(zeros, zeros).b.allFinite());
  EXPECT_THAT([&] { fit_armax(zeros, zeros.head(50)); }, fails_with("one length"));
}

TEST(Harmonics, OfAPulseTrainMatchTheLfFourierSeries) {
  const Synthesis synthesis = make_syllable(get_syllables()[0], kShape, 137, 0.3);
  const GlottalCycle& cycle = synthesis.cycles[20];
  const Harmonics actual = measure_harmonics(
      synthesis.flow_derivative.samples.data(),
      {.closure = cycle.start + 0.6 * cycle.period, .period = cycle.period}, 16000);
  const Eigen::ArrayXcd expected = LfParameters::from_shape(kShape, 0).harmonics(137, 30);
  EXPECT_LT(compute_max_magnitude(actual.values.head(30) * actual.level / expected - 1), 0.008);
  EXPECT_LT(actual.noise.sum(), 1e-9);
}

TEST(FlowAnalyser, MatchesReferenceValues) {
  const FlowMeasures measures =
      FlowAnalyser()(LfParameters::from_shape(kShape, 0).harmonics(100, 500));
  EXPECT_NEAR(measures.naq, 0.1219, 0.001);
  EXPECT_NEAR(measures.qoq, 0.332, 0.002);
  EXPECT_NEAR(measures.h1h2, 9.25, 0.01);
  EXPECT_NEAR(measures.hrf, -5.07, 0.01);
}

TEST(NelderMead, MinimisesTheRosenbrockFunction) {
  const auto rosenbrock = [](const Eigen::Vector2d& x) {
    return square(1 - x[0]) + 100 * square(x[1] - square(x[0]));
  };
  EXPECT_TRUE(nelder_mead<2>(rosenbrock, {-1, 1}, {0.5, 0.5}, 300).point.isOnes(1e-3));
}

// 1 minus the correlation of the estimated and true flow derivatives, from 0.1 to 0.25 s.
double compute_flow_error(const Signal& sound, InverseFiltering inverse_filtering,
                          const Signal& true_derivative) {
  const Signal flow = analyse_source(sound, {.inverse_filtering = inverse_filtering}).flow;
  const Eigen::ArrayXf derivative =
      flow.samples.segment(1600, 2400) - flow.samples.segment(1599, 2400);
  return 1 - correlation(derivative.cast<double>(),
                         true_derivative.samples.segment(1600, 2400).cast<double>());
}

TEST(InverseFilters, DefaultOutperformsIaifAndQcpUnderSourceFilterInteraction) {
  std::vector errors(kInverseFilters.size(), ScoreAccumulator(18));
  for (const char* name : {"i", "e", "a", "o", "u", "y"}) {
    for (const double f0 : {105.0, 170.0, 235.0}) {
      const Synthesis vowel = synthesise(
          make_vowel_script({.vowels = {name}, .f0 = {f0}, .jitter = 0.005, .opening = 0.15}));
      for (std::size_t k = 0; k < kInverseFilters.size(); ++k)
        errors[k].add(compute_flow_error(vowel.sound, kInverseFilters[k], vowel.flow_derivative));
    }
  }
  EXPECT_LT(errors[0].compute_mean(), 0.03);
  EXPECT_LT(errors[0].compute_mean() / errors[1].compute_mean(), 0.3);
  EXPECT_LT(errors[0].compute_mean() / errors[2].compute_mean(), 0.55);
}

TEST(InverseFilters, AllRecoverTheFlowOfTheArmaxLfVowels) {
  for (const Syllable& syllable : std::span(get_syllables()).first(3)) {
    for (const double f0 : {100.0, 200.0}) {
      const Synthesis vowel = make_syllable(syllable, kShape, f0, 0.3);
      Eigen::ArrayXf expected = vowel.flow_derivative.samples;
      integrate_flow(as_span(expected));
      for (const InverseFiltering filter : kInverseFilters) {
        const Signal flow = analyse_source(vowel.sound, {.inverse_filtering = filter}).flow;
        EXPECT_GT(correlation(flow.samples.segment(2400, 1600).cast<double>(),
                              expected.segment(2400, 1600).cast<double>()),
                  filter == InverseFiltering::kDefault ? 0.999 : 0.93)
            << syllable.name << " at " << f0 << " Hz, filter " << std::to_underlying(filter);
      }
    }
  }
}

struct TubeTrial {
  Tube tract;
  TubeSpeech speech;
};

TubeTrial make_tube_trial(std::uint64_t seed, bool is_nasal) {
  Random random(seed);
  const TestAnatomy anatomy = sample_test_anatomy(random.uniform(0.75, 1.1), random);
  Tube tract = sample_test_tract(anatomy, random);
  if (is_nasal) tract = sample_nasal_tract(std::move(tract), anatomy, random);
  const double f0 = random.uniform(90, 240);
  TubeSpeech speech = simulate_tube_speech(tract, f0, 0.3, random);
  return {.tract = std::move(tract), .speech = std::move(speech)};
}

TEST(Source, RecoversTheFlowOfTubeVowelsAndGivesThemNoAntiformant) {
  constexpr int kTrialCount = 48;
  ScoreAccumulator default_errors(kTrialCount);
  ScoreAccumulator qcp_errors(kTrialCount);
  ScoreAccumulator false_detections(2200);
  for (int seed = 0; seed < kTrialCount; ++seed) {
    const auto [sound, derivative] = make_tube_trial(seed, false).speech;
    default_errors.add(compute_flow_error(sound, InverseFiltering::kDefault, derivative));
    qcp_errors.add(compute_flow_error(sound, InverseFiltering::kQcp, derivative));
    for (const SourceCycle& cycle : analyse_source(sound).cycles)
      false_detections.add(is_present(cycle.antiformants[0].frequency) ? 1 : 0);
  }
  EXPECT_LT(default_errors.compute_mean(), 0.025);
  EXPECT_LT(default_errors.compute_mean() / qcp_errors.compute_mean(), 0.35);
  EXPECT_LT(false_detections.compute_mean(), 0.01);
}

TEST(Source, DetectsTheAntiformantsOfTubeNasals) {
  ScoreAccumulator detections(3100);
  ScoreAccumulator errors(650);  // The distance to the nearest true antiformant, in Hz.
  for (int seed = 0; seed < 64; ++seed) {
    const TubeTrial trial = make_tube_trial(seed, true);
    const std::vector<double> expected = find_tube_antiformants(trial.tract);
    ASSERT_FALSE(expected.empty()) << seed;
    for (const SourceCycle& cycle : analyse_source(trial.speech.sound).cycles) {
      const double actual = cycle.antiformants[0].frequency;
      detections.add(is_present(actual) ? 1 : 0);
      if (!is_present(actual)) continue;
      errors.add(std::ranges::min(
          expected | std::views::transform([&](double zero) { return std::abs(zero - actual); })));
    }
  }
  // A cycle gets an antiformant only if the network's probability of nasality is over 95%. That
  // keeps false detections near 0, and detects 28% of these cycles.
  EXPECT_GT(detections.compute_mean(), 0.21);
  // The cycles of one voice have correlated errors, so this median varies widely with the voices.
  EXPECT_LT(errors.compute_median(), 60);
}

// Relative errors in percent, on the syllables of Li et al.
struct SyllableErrors {
  ScoreAccumulator tp;
  ScoreAccumulator te;
  ScoreAccumulator ta;
  ScoreAccumulator f1;
  ScoreAccumulator a1;
  int false_antiformant_count = 0;
};

// `trial_count` is a multiple of 7, since two of the seven syllables have antiformants.
SyllableErrors score_syllables(SourceMethod method, int trial_count, int max_absent_count) {
  const ScoreAccumulator empty(trial_count - max_absent_count, max_absent_count);
  SyllableErrors errors{
      .tp = empty,
      .te = empty,
      .ta = empty,
      .f1 = empty,
      .a1 = ScoreAccumulator(trial_count * 2 / 7 - max_absent_count, max_absent_count)};
  const auto compute_error = [](double actual, double expected) {
    return 100 * std::abs(actual / expected - 1);
  };
  Random random(11);
  for (int trial = 0; trial < trial_count; ++trial) {
    const Syllable& syllable = get_syllables()[trial % 7];
    const double te = random.uniform(0.3, 0.9);
    const LfShape shape{
        .tp = te * random.uniform(0.65, 0.8), .te = te, .ta = random.uniform(0.03, 0.08)};
    const Signal sound = make_syllable(syllable, shape, random.uniform(80, 300), 0.4).sound;
    const Cycles cycles = analyse_source(sound, {.method = method}).cycles;
    const SourceCycle& cycle = cycles.at(cycles.size() / 2);
    errors.tp.add(compute_error(cycle.tp, shape.tp));
    errors.te.add(compute_error(cycle.te, shape.te));
    errors.ta.add(compute_error(cycle.ta, shape.ta));
    errors.f1.add(compute_error(cycle.formants[0].frequency, syllable.formants[0].frequency));
    const double a1 = cycle.antiformants[0].frequency;
    if (syllable.antiformants.empty()) {
      errors.false_antiformant_count += a1 < 4000 ? 1 : 0;
    } else {
      errors.a1.add(compute_error(a1, syllable.antiformants[0].frequency));
    }
  }
  return errors;
}

TEST(Source, DefaultMethodIsAccurateOnTheArmaxLfSyllables) {
  const SyllableErrors errors = score_syllables(SourceMethod::kDefault, 140, 3);
  // Most fits are exact, so one inexact fit dominates a mean. The limits of tp, te, ta and a1 are
  // the mean errors that docs/accuracy.md gives for the consonants.
  EXPECT_LT(errors.tp.compute_mean(), 0.06);
  EXPECT_LT(errors.te.compute_mean(), 0.1);
  EXPECT_LT(errors.ta.compute_mean(), 0.33);
  EXPECT_LT(errors.f1.compute_mean(), 0.8);
  EXPECT_LT(errors.a1.compute_mean(), 0.24);
  EXPECT_EQ(errors.false_antiformant_count, 0);
}

TEST(Source, ArmaxLfNetworksOutperformAConstantEstimate) {
  for (const SourceMethod method : {SourceMethod::kSwDnn, SourceMethod::kGsdDnn}) {
    const SyllableErrors errors = score_syllables(method, 35, 0);
    EXPECT_LT(errors.te.compute_mean(), 7);  // The best constant's error is 26%.
    EXPECT_LT(errors.f1.compute_mean(), 4);
  }
}

TEST(Source, IterativeMethodsFitAnOralVowel) {
  const Synthesis vowel = make_syllable(get_syllables()[0], kShape, 110, 0.2);
  ClosureMarks marks;
  for (const GlottalCycle& cycle : std::span(vowel.cycles).subspan(9, 3))
    marks.times.push_back(cycle.closure());
  for (const SourceMethod method : {SourceMethod::kArxLf, SourceMethod::kArmaxLf}) {
    const Cycles cycles = analyse_source(vowel.sound, {.method = method, .closures = marks}).cycles;
    ASSERT_EQ(cycles.size(), 3);
    EXPECT_NEAR(cycles[1].te, 0.6, 0.05);
    EXPECT_NEAR(cycles[1].formants[0].frequency, 750, 6);
  }
}

TEST(Source, IsInvariantToPolarityAndGain) {
  const Signal sound = make_test_speech(1, 1.5);
  const SourceOptions options{.closures = ClosureMarks{.times = find_closures(sound)}};
  const GlottalAnalysis expected = analyse_source(sound, options);
  const GlottalAnalysis actual = analyse_source(apply_gain(sound, -0x1p-40F), options);
  EXPECT_GT(correlation(expected.flow.samples.cast<double>(), actual.flow.samples.cast<double>()),
            0.999);
  ASSERT_EQ(actual.cycles.size(), expected.cycles.size());
  ScoreAccumulator rd_differences(140, 2);
  for (const auto& [a, b] : std::views::zip(actual.cycles, expected.cycles)) {
    if (is_present(a.rd) || is_present(b.rd)) rd_differences.add(std::abs(a.rd - b.rd));
  }
  EXPECT_LT(rd_differences.compute_median(), 1e-4);
}

TEST(Source, LfValuesAreAccurateOrAbsentAtZeroDbSnr) {
  Signal sound = synthesise_vowels({});
  add_white_noise(sound, 0, 1);
  const Cycles cycles = analyse_source(sound).cycles;
  ASSERT_GT(cycles.size(), 40);
  const auto is_inaccurate = [](const SourceCycle& c) { return std::abs(c.te - 0.65) > 0.1; };
  EXPECT_LE(std::ranges::count_if(cycles, is_inaccurate), 1);
}

TEST(Source, LfValuesAreAbsentUnderPhaseDistortion) {
  Signal sound = synthesise_vowels({});
  for (int pass = 0; pass < 2; ++pass)
    filter_in_place(Biquad::high_pass(300, 0.7, 16000), as_span(sound.samples));
  const Cycles cycles = analyse_source(sound).cycles;
  ASSERT_GT(cycles.size(), 40);
  EXPECT_LE(std::ranges::count_if(cycles, is_present, &SourceCycle::te), 2);
}

TEST(Source, FlowIsAlignedAtTheInputSampleRateAcrossChunks) {
  const Synthesis vowel =
      synthesise(make_vowel_script({.duration = 0.5, .jitter = 0.01}), {.rate = 22050});
  Signal sound = make_constant_signal(0, 21 * 22050 + 7, 22050);
  const Index offset = 20 * 22050 - 5000;
  sound.samples.segment(offset, vowel.sound.size()) = vowel.sound.samples;
  const Signal flow = analyse_source(sound).flow;
  ASSERT_EQ(flow.size(), sound.size());
  const Eigen::ArrayXf derivative =
      flow.samples.segment(offset + 2000, 6000) - flow.samples.segment(offset + 1999, 6000);
  EXPECT_GT(correlation(derivative.cast<double>(),
                        vowel.flow_derivative.samples.segment(2000, 6000).cast<double>()),
            0.99);
}

TEST(Source, HandlesEmptyVeryShortAndNonSpeechInput) {
  const Signal vowel = synthesise_vowels({});
  const ClosureMarks irregular_marks{.times = {0, 0.0001, 0.024, 0.025, 0.049, 9}};
  for (const Signal& sound :
       {make_constant_signal(0, 0, 8000), make_constant_signal(0, 5000, 48000),
        Signal{.samples = vowel.samples.segment(3000, 320), .rate = 16000}, sine(1000, 0.1, 4000),
        sine(50, 0.2, 16000), make_noise_signal(4000)}) {
    for (const auto& marks : {std::optional<ClosureMarks>(), std::optional(irregular_marks)}) {
      for (const SourceMethod method : {SourceMethod::kDefault, SourceMethod::kGsdDnn}) {
        const Signal flow = analyse_source(sound, {.method = method, .closures = marks}).flow;
        EXPECT_EQ(flow.size(), sound.size());
        EXPECT_TRUE(flow.samples.allFinite());
      }
      EXPECT_LT(report_voice(sound, {.closures = marks}).cycles, 110);
    }
    EXPECT_TRUE(resynthesise(sound, {.pitch_scale = 4, .length_scale = 0.5}).samples.allFinite());
  }
}

VowelOptions make_sustained_vowel(double rd = 1) {
  return {.duration = 2, .rd = rd, .aspiration = 0};
}

TEST(VoiceReport, MeasuresSynthesisedJitterAndShimmer) {
  for (const double jitter : {0.003, 0.01, 0.02}) {
    VowelOptions options = make_sustained_vowel();
    options.jitter = jitter;
    const Synthesis vowel = synthesise(make_vowel_script(options), {.rate = 44100});
    ScoreAccumulator period_changes(230);  // In percent of the period at 120 Hz.
    for (std::size_t k = 2; k < vowel.cycles.size(); ++k) {
      const auto& c = vowel.cycles;
      period_changes.add(100 * 120 *
                         std::abs(c[k].closure() - 2 * c[k - 1].closure() + c[k - 2].closure()));
    }
    EXPECT_NEAR(report_voice(vowel.sound).jitter / period_changes.compute_mean(), 1, 0.1) << jitter;
    options.jitter = 0;
    options.shimmer = 3 * jitter;
    const Signal without_fades{.samples = synthesise_vowels(options).samples.segment(1000, 30000),
                               .rate = 16000};
    // The mean absolute difference of two Gaussian values is 2/√π of their standard deviation.
    const double expected_shimmer = 100 * options.shimmer * 2 * std::numbers::inv_sqrtpi;
    EXPECT_NEAR(report_voice(without_fades).shimmer / expected_shimmer, 1, 0.06) << options.shimmer;
  }
  EXPECT_LT(report_voice(synthesise_vowels(make_sustained_vowel())).jitter, 0.005);
}

TEST(VoiceReport, HnrMatchesTheSnrAndCppFallsWithIt) {
  VoiceReport previous = report_voice(synthesise_vowels(make_sustained_vowel()));
  for (const double snr_db : {25, 15, 5}) {
    Signal sound = synthesise_vowels(make_sustained_vowel());
    add_white_noise(sound, snr_db, 1);
    const VoiceReport report = report_voice(sound);
    EXPECT_NEAR(report.hnr, snr_db, 0.55);
    EXPECT_LT(report.cpp, previous.cpp - 2.5);
    EXPECT_LT(report.cpps, previous.cpps - 2);
    previous = report;
  }
}

TEST(VoiceReport, RecoversTheSynthesisedSourceParameters) {
  for (const double rd : {0.6, 1.2, 2.0}) {
    SCOPED_TRACE(rd);
    const VoiceReport report = report_voice(synthesise_vowels(make_sustained_vowel(rd)));
    const FlowMeasures expected =
        FlowAnalyser()(LfParameters::from_shape(LfShape::from_rd(rd), 0).harmonics(120, 500));
    EXPECT_GE(report.cycles, 230);
    EXPECT_NEAR(report.f0, 120, 0.01);
    EXPECT_NEAR(report.source.rd / rd, 1, 0.001);
    EXPECT_NEAR(report.source.flow.naq / expected.naq, 1, 0.04);
    EXPECT_NEAR(report.source.flow.qoq, expected.qoq, 0.003);
    EXPECT_NEAR(report.source.flow.h1h2, expected.h1h2, 0.01);
    EXPECT_NEAR(report.source.flow.hrf, expected.hrf, 0.01);
  }
  EXPECT_FALSE(is_present(report_voice(make_noise_signal(9000)).jitter));
}

TEST(Resynthesis, AppliesPitchScaleLengthScaleAndRd) {
  const Signal input = synthesise_vowels({.vowels = {"ɛ"}, .aspiration = 0}, {.rate = 22050});
  for (const ResynthesisOptions& options : {ResynthesisOptions{},
                                            {.pitch_scale = 1.5},
                                            {.length_scale = 0.8},
                                            {.pitch_scale = 0.8, .length_scale = 1.15},
                                            {.rd = 2.2}}) {
    const Signal output = resynthesise(input, options);
    const VoiceReport report = report_voice(output);
    EXPECT_NEAR(report.f0, 120 * options.pitch_scale, 0.05);
    EXPECT_NEAR(report.source.formants[1].frequency, 1820 / options.length_scale, 25);
    EXPECT_NEAR(report.source.rd, options.rd.value_or(1), 0.07);
    EXPECT_NEAR(compute_rms(output.samples) / compute_rms(input.samples), 1, 0.01);
  }
}

TEST(Resynthesis, CopiesUnvoicedSamplesAndAddsNoClicks) {
  Signal input = apply_gain(make_noise_signal(16000), 1e-4F);
  input.samples.segment(3000, 9600) += synthesise_vowels({}).samples;
  const Signal output = resynthesise(input, {.pitch_scale = 1.2});
  EXPECT_TRUE((output.samples.head(2400) == input.samples.head(2400)).all());
  EXPECT_TRUE((output.samples.tail(2400) == input.samples.tail(2400)).all());
  const auto compute_max_second_difference = [](const Eigen::ArrayXf& x) {
    return compute_max_magnitude(x.head(15998) - 2 * x.segment(1, 15998) + x.tail(15998));
  };
  EXPECT_LT(compute_max_second_difference(output.samples),
            1.2 * compute_max_second_difference(input.samples));
}

}  // namespace
}  // namespace glottis::test
