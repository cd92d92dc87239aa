#include "glottis/formants/formants.hpp"
#include "glottis/formants/dp.hpp"
#include "glottis/formants/plp.hpp"
#include "glottis/formants/plp_dnn.hpp"

#include <ranges>

#include "glottis/synth/vowel_script.hpp"
#include "support/instruction_sets.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"
#include "support/test_speech.hpp"

namespace glottis::test {
namespace {

using Frames = std::vector<FormantFrame>;

VowelOptions make_vowel_options(const std::string& vowel, double f0 = 120,
                                double length_cm = 17.5) {
  return {.vowels = {vowel}, .f0 = {1.05 * f0, 0.95 * f0}, .length_cm = length_cm, .jitter = 0.004};
}

// The median over the 41 frames from 0.1 to 0.5 s, none of which may be absent.
double compute_steady_median(const Frames& frames, std::size_t formant_index,
                             double Formant::* field = &Formant::frequency) {
  return score_rows(frames, 0.095, 0.505, 41,
                    [&](const FormantFrame& frame) { return frame.formants[formant_index].*field; })
      .compute_median();
}

// The largest error of F1 to F3. Each is a fraction of the true frequency plus 1000 Hz.
double compute_max_vowel_error(const Frames& frames, const VowelOptions& vowel) {
  const VoiceState state = make_vowel_script(vowel).interpolate_state(0.3);
  ScoreAccumulator errors(3);
  for (std::size_t k = 0; k < 3; ++k) {
    const double expected = state.formants[k].frequency;
    errors.add((compute_steady_median(frames, k) - expected) / (expected + 1000));
  }
  return errors.compute_max_magnitude();
}

bool has_formants(const FormantFrame& frame) { return is_present(frame.formants[0].frequency); }

// The largest difference in time, f0 or any formant; infinite if a value is absent in only one.
double compute_max_difference(const Frames& actual, const Frames& expected) {
  EXPECT_GT(2 * std::ranges::count_if(expected, has_formants), std::ssize(expected));
  double max_difference = actual.size() == expected.size() ? 0 : HUGE_VAL;
  const auto compare_values = [&](double x, double y) {
    if (is_present(x) || is_present(y))
      max_difference = std::max(max_difference, is_present(x - y) ? std::abs(x - y) : HUGE_VAL);
  };
  for (const auto& [a, b] : std::views::zip(actual, expected)) {
    compare_values(a.time, b.time);
    compare_values(a.f0, b.f0);
    for (std::size_t k = 0; k < 4; ++k)
      compare_values(a.formants[k].frequency, b.formants[k].frequency);
  }
  return max_difference;
}

TEST(Formants, MeasuresTheVowelsOfMenWomenAndChildren) {
  for (const auto& [f0, length_cm, tolerance] :
       {std::tuple{110.0, 17.5, 0.012}, {210.0, 15.0, 0.03}, {270.0, 13.0, 0.035}}) {
    for (const char* name : {"i", "e", "a", "o", "u", "y", "ɯ", "ɚ"}) {
      const VowelOptions vowel = make_vowel_options(name, f0, length_cm);
      EXPECT_LT(compute_max_vowel_error(track_formants(synthesise_vowels(vowel)), vowel), tolerance)
          << name << " at " << f0 << " Hz";
    }
  }
}

struct FormantScores {
  ScoreAccumulator absolute_errors{2770, 10};
  ScoreAccumulator sds{2770, 10};
  ScoreAccumulator coverage{2770, 10};  ///< 1 where the 95% interval contains the true frequency.
};

std::array<FormantScores, 3> score_test_speech(TestChannel channel) {
  std::array<FormantScores, 3> scores;
  for (std::uint64_t seed = 0; seed < 32; ++seed) {
    const TestSpeech speech = make_labelled_test_speech(seed, 1.5);
    for (const FormantFrame& frame :
         track_formants(apply_test_channel(speech.sound, channel, seed))) {
      const VoiceState truth = speech.script.interpolate_state(frame.time);
      if (frame.time < 0.02 || !is_oral_and_voiced(truth)) continue;
      for (std::size_t k = 0; k < scores.size(); ++k) {
        const double error = frame.formants[k].frequency - truth.formants[k].frequency;
        scores[k].absolute_errors.add(std::abs(error));
        scores[k].sds.add(frame.formants[k].sd);
        scores[k].coverage.add(score_interval(error, frame.formants[k].sd));
      }
    }
  }
  return scores;
}

TEST(Formants, ErrorsAreBoundedAndIntervalsCoverTheTruthInEveryChannel) {
  using Limits = std::array<double, 3>;  // Of the mean absolute error of F1 to F3, in Hz.
  for (const auto& [channel, limits] : {std::pair{TestChannel::kClean, Limits{17, 17, 17}},
                                        {TestChannel::kWhiteNoise, {18, 27, 58}},
                                        {TestChannel::kRoom, {27, 26, 25}},
                                        {TestChannel::kTelephone, {24, 22, 37}}}) {
    const std::array<FormantScores, 3> scores = score_test_speech(channel);
    for (std::size_t k = 0; k < scores.size(); ++k) {
      SCOPED_TRACE(std::format("channel {}, F{}", std::to_underlying(channel), k + 1));
      EXPECT_LT(scores[k].absolute_errors.compute_mean(), limits[k]);
      EXPECT_GT(scores[k].coverage.compute_mean(), 0.93);
      // Coverage is near 99% on these regular voices, so the width has a limit of its own.
      EXPECT_LT(scores[k].sds.compute_mean(), 2 * limits[k]);
    }
  }
}

TEST(Formants, MedianBandwidthErrorIsUnder25Percent) {
  constexpr int kTrialCount = 60;
  Random random(4);
  std::vector errors(3, ScoreAccumulator(kTrialCount));
  for (int trial = 0; trial < kTrialCount; ++trial) {
    const std::string name(random.pick(kVowels).name);
    VowelOptions vowel = make_vowel_options(name, random.uniform(80, 190));
    vowel.rd = random.uniform(0.6, 1.8);
    vowel.bandwidths = {random.log_uniform(40, 160), random.log_uniform(50, 200),
                        random.log_uniform(70, 280)};
    const Frames frames = track_formants(synthesise_vowels(vowel));
    for (std::size_t k = 0; k < errors.size(); ++k) {
      errors[k].add(std::abs(
          compute_steady_median(frames, k, &Formant::bandwidth) / vowel.bandwidths[k] - 1));
    }
  }
  for (const ScoreAccumulator& error : errors) EXPECT_LT(error.compute_median(), 0.25);
}

TEST(Formants, TracksFastTransitions) {
  VowelOptions options = make_vowel_options("i");
  options.vowels = {"i", "ɑ", "i", "u", "e"};  // Each transition lasts 43 ms.
  const VoiceScript script = make_vowel_script(options);
  const ScoreAccumulator f2_errors = score_rows(
      track_formants(synthesise_vowels(options)), 0.015, 0.585, 57, [&](const FormantFrame& frame) {
        return std::abs(frame.formants[1].frequency -
                        script.interpolate_state(frame.time).formants[1].frequency);
      });
  EXPECT_LT(f2_errors.compute_quantile(0.9), 55);
}

TEST(Formants, AreInvariantToSampleRate) {
  const Signal original = synthesise_vowels(make_vowel_options("ɛ", 190, 15), {.rate = 96000});
  const Frames expected = track_formants(resample(original, 16000));
  for (const int sample_rate : {22050, 44100, 48000, 192000}) {
    const Frames actual = track_formants(resample(original, sample_rate));
    for (std::size_t k = 0; k < 4; ++k) {
      EXPECT_NEAR(compute_steady_median(actual, k), compute_steady_median(expected, k), 0.5)
          << sample_rate;
    }
  }
}

TEST(Formants, FormantAboveNyquistIsAbsentOrWithinThreeSd) {
  const VowelOptions vowel = make_vowel_options("ɛ", 250, 13.5);
  const Frames frames = track_formants(resample(synthesise_vowels(vowel), 8000));
  EXPECT_LT(compute_max_vowel_error(frames, vowel), 0.015);
  const double f4 = make_vowel_script(vowel).interpolate_state(0.3).formants[3].frequency;
  ASSERT_GT(f4, 4400);
  for (const FormantFrame& frame : frames) {
    EXPECT_FALSE(std::abs(frame.formants[3].frequency - f4) > 3 * frame.formants[3].sd);
  }
}

TEST(Formants, BandLimitingWidensTheIntervals) {
  const TestSpeech speech = make_labelled_test_speech(1, 4);
  ScoreAccumulator f3_sd(240, 5);
  for (const FormantFrame& frame : track_formants(resample(resample(speech.sound, 4000), 16000))) {
    if (is_oral_and_voiced(speech.script.interpolate_state(frame.time)))
      f3_sd.add(frame.formants[2].sd);
  }
  EXPECT_GT(f3_sd.compute_median(), 200);
}

TEST(Formants, AreInvariantToGainPolarityAndInstructionSet) {
  const Signal sound = synthesise_vowels(make_vowel_options("a"));
  const Frames expected = track_formants(sound);
  EXPECT_EQ(compute_max_difference(track_formants(apply_gain(sound, -1)), expected), 0);
  for (const float gain : {1e-20F, 3e-5F, 32768.0F, 1e25F})
    EXPECT_LT(compute_max_difference(track_formants(apply_gain(sound, gain)), expected), 0.5)
        << gain;
  on_every_instruction_set(
      [&] { EXPECT_LT(compute_max_difference(track_formants(sound), expected), 0.5); });
}

TEST(Formants, AreInvariantToGainInUpsampledSpeech) {
  for (const int sample_rate : {8000, 11025}) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      const Signal sound = resample(resample(make_test_speech(seed, 3), sample_rate), 16000);
      EXPECT_LT(
          compute_max_difference(track_formants(apply_gain(sound, 0.7F)), track_formants(sound)), 4)
          << sample_rate << " Hz, seed " << seed;
    }
  }
}

TEST(Formants, AreInvariantToBlockSizeAndChunking) {
  const Signal sound = resample(make_test_speech(1, 22), 22050);
  const Frames expected = track_formants(sound);
  ASSERT_EQ(expected.size(), 2200);
  FormantTracker tracker(sound.rate);
  Random random(1);
  for (const Index max_block_size : {3, 5000}) {
    tracker.reset();
    Frames streamed;
    for (auto remaining = as_span(sound.samples); !remaining.empty();) {
      const auto block =
          remaining.first(std::min(random.below(max_block_size), std::ssize(remaining)));
      remaining = remaining.subspan(block.size());
      tracker.push(block, remaining.empty(), streamed);
    }
    EXPECT_EQ(compute_max_difference(streamed, expected), 0);
  }
  const std::vector<PitchFrame> pitch = track_pitch(sound);
  EXPECT_TRUE(std::ranges::equal(pitch, expected, [](const PitchFrame& a, const FormantFrame& b) {
    return a.voiced() == b.voiced && (!b.voiced || a.f0 == b.f0);
  }));
}

TEST(Formants, CustomStepInterpolatesTheDefaultFrames) {
  const Signal sound = synthesise_vowels(make_vowel_options("a"));
  const Frames coarse = track_formants(sound);
  const Frames fine = track_formants(sound, {.step = 0.0025});
  ASSERT_EQ(fine.size(), 240);
  EXPECT_EQ(fine[120].formants[1].frequency, coarse[30].formants[1].frequency);
  EXPECT_NEAR(fine[121].f0, 0.75 * coarse[30].f0 + 0.25 * coarse[31].f0, 1e-9);
  EXPECT_THAT([&] { track_formants(sound, {.step = 0}); }, fails_with("step"));
}

TEST(Formants, AreAbsentInSilenceDcNoiseAndTones) {
  EXPECT_THAT(track_formants(make_constant_signal(0, 0, 16000)), testing::IsEmpty());
  for (const Signal& sound :
       {make_constant_signal(0, 1, 16000), make_constant_signal(0, 16000, 16000),
        make_constant_signal(0.3F, 44100, 44100), make_noise_signal(16000), sine(440, 1, 48000)}) {
    const Frames frames = track_formants(sound);
    EXPECT_EQ(std::ssize(frames), FrameGrid{}.count(sound.duration()));
    EXPECT_EQ(std::ranges::count_if(frames, has_formants), 0)
        << sound.rate << ' ' << sound.samples[0];
  }
}

TEST(Formants, AreMeasuredInWhisper) {
  VowelOptions vowel = make_vowel_options("ɛ");
  vowel.whisper = true;
  const Frames frames = track_formants(synthesise_vowels(vowel));
  EXPECT_GT(std::ranges::count_if(frames, has_formants), 56);
  EXPECT_TRUE(std::ranges::none_of(frames, &FormantFrame::voiced));
  EXPECT_LT(compute_max_vowel_error(frames, vowel), 0.012);
}

TEST(Formants, AreMeasuredInA20MsRecording) {
  const Signal sound = synthesise_vowels(make_vowel_options("ɛ", 140));
  const Frames frames =
      track_formants(Signal{.samples = sound.samples.segment(4000, 320), .rate = sound.rate});
  ASSERT_EQ(frames.size(), 2);
  EXPECT_NEAR(frames[1].formants[0].frequency, 540, 20);
  EXPECT_NEAR(frames[1].formants[1].frequency, 1820, 25);
}

TEST(Formants, RejectsInvalidInput) {
  Signal sound = make_constant_signal(0, 9000, 16000);
  sound.samples[8000] = std::numeric_limits<float>::infinity();
  EXPECT_THAT([&] { track_formants(sound); }, fails_with("sample 8000 (at 500 ms) is not finite"));
  EXPECT_THAT([] { track_formants(Signal{}); }, fails_with("sample rate"));
  const FormantOptions options{.model = Mlp::load_builtin("pitch")};
  EXPECT_THAT([&] { track_formants(make_constant_signal(0, 0, 16000), options); },
              fails_with("'pitch-1'"));
}

TEST(DpTracker, SkipsASpuriousPoleAndLeavesAMissingFormantAbsent) {
  for (const double scale : {1.0, 1.2}) {
    DpTracker tracker(scale);
    for (int n = 0; n < 9; ++n) {
      std::vector<Resonance> poles{{.frequency = 500, .bandwidth = 80},
                                   {.frequency = 1900, .bandwidth = 120},
                                   {.frequency = 2600, .bandwidth = 150}};
      if (scale == 1) poles.push_back({.frequency = 3500, .bandwidth = 200});
      if (n == 4) poles.insert(poles.begin() + 1, {.frequency = 1450, .bandwidth = 60});
      tracker.add_frame(poles, 1);
    }
    const std::array<Resonance, 4> formants = tracker.tracks()[4];
    EXPECT_EQ(formants[1].frequency, 1900);
    EXPECT_EQ(formants[2].frequency, 2600);
    EXPECT_EQ(is_present(formants[3].frequency), scale == 1);
  }
}

TEST(QcpFbTrackers, MeasureMaleVowelsWithEveryLpMethod) {
  for (const FormantMethod method : {FormantMethod::kDp, FormantMethod::kPlpDnn}) {
    for (std::size_t lp = 0; lp < kLpMethodNames.size(); ++lp) {
      const FormantOptions options{.method = method, .lp = static_cast<LpMethod>(lp)};
      for (const char* name : {"ɛ", "a", "ə"}) {
        const VowelOptions vowel = make_vowel_options(name);
        EXPECT_LT(compute_max_vowel_error(track_formants(synthesise_vowels(vowel), options), vowel),
                  0.025)
            << name << " with " << kLpMethodNames[lp];
      }
    }
    for (const float gain : {0.0F, 1e-4F}) {
      const Frames frames = track_formants(apply_gain(make_noise_signal(9999, 8000), gain),
                                           {.method = method, .lp = LpMethod::kQcpFbcov});
      EXPECT_EQ(frames.size(), 125);
      EXPECT_TRUE(std::ranges::none_of(frames, has_formants));
    }
  }
}

TEST(QcpFbTrackers, UseSuppliedClosureMarks) {
  const Synthesis synthesis = synthesise(make_vowel_script(make_vowel_options("ɛ", 230)));
  const auto compute_f1_error = [&](double delay_periods) {
    ClosureMarks marks;
    for (const GlottalCycle& cycle : synthesis.cycles)
      marks.times.push_back(cycle.closure() + delay_periods * cycle.period);
    const Frames frames =
        track_formants(synthesis.sound, {.method = FormantMethod::kDp, .closures = marks});
    return std::abs(compute_steady_median(frames, 0) - 540);
  };
  EXPECT_LT(10 * compute_f1_error(0), compute_f1_error(0.5));
}

TEST(Plp, MatchesReferenceValues) {
  EXPECT_NEAR(bark(1000), 7.703, 1e-3);
  RastaFilter<double> rasta(0);
  for (int frame = 0; frame < 50; ++frame) rasta(1);
  EXPECT_NEAR(rasta(1), 0.375, 1e-3);
}

TEST(Plp, IsInvariantToGainAndRastaRemovesStationarySpectra) {
  VoiceScript script{.duration = 4};
  script.states[0].f0 = 100;
  const auto extract_late_frame = [&](double f1, float gain, auto extract) -> Eigen::VectorXf {
    script.states[0].formants[0].frequency = f1;
    return extract(apply_gain(synthesise(script).sound, gain)).row(380);
  };
  const auto plp = extract_features<PlpFeatures<false>>;
  const auto rasta = extract_features<PlpFeatures<true>>;
  EXPECT_GT((extract_late_frame(300, 1, plp) - extract_late_frame(800, 1, plp)).norm(), 4);
  EXPECT_LT((extract_late_frame(300, 1, rasta) - extract_late_frame(800, 1, rasta)).norm(), 0.003);
  EXPECT_LT((extract_late_frame(300, 1, plp) - extract_late_frame(300, 1e-4F, plp)).norm(), 1e-4);
}

TEST(SnapToPeaks, AssignsEachPeakToAtMostOneFormant) {
  using testing::ElementsAre;
  EXPECT_THAT(snap_to_peaks({500, 2000, 2250}, std::array{520.0, 2150.0}),
              ElementsAre(520, 2000, 2150));
  EXPECT_THAT(snap_to_peaks({500, 1500, 2500}, std::array{900.0, 1450.0, 1600.0, 3400.0}),
              ElementsAre(500, 1450, 2500));
}

}  // namespace
}  // namespace glottis::test
