#include "glottis/analysis/context.hpp"
#include "glottis/core/biquad.hpp"
#include "glottis/pitch/closures.hpp"
#include "glottis/pitch/polarity.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "pitch/correlations.hpp"
#include "support/instruction_sets.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"
#include "support/test_speech.hpp"

namespace glottis::test {
namespace {

Synthesis synthesise_test_vowel(double f0, double jitter = 0, int sample_rate = 16000) {
  return synthesise(
      make_vowel_script({.f0 = {f0}, .length_cm = f0 > 200 ? 14.5 : 17.5, .jitter = jitter}),
      {.rate = sample_rate});
}

// The f0 of the 41 frames from 0.1 to 0.5 s, none of which may be unvoiced.
double compute_median_f0(const Signal& sound) {
  return score_rows(track_pitch(sound), 0.095, 0.505, 41, &PitchFrame::f0).compute_median();
}

// Detected minus true closure time, in ms, for each cycle from 0.08 to 0.52 s. Each of those cycles
// must have exactly one closure.
ScoreAccumulator score_gci_errors(std::span<const double> gci_times,
                                  const std::vector<GlottalCycle>& cycles) {
  ScoreAccumulator errors(std::lround(0.7 * static_cast<double>(cycles.size())));
  for (const GlottalCycle& cycle : cycles) {
    if (cycle.closure() < 0.08 || cycle.closure() > 0.52) continue;
    const auto first = std::ranges::lower_bound(gci_times, cycle.closure() - cycle.period / 2);
    const auto end = std::ranges::lower_bound(gci_times, cycle.closure() + cycle.period / 2);
    errors.add(end - first == 1 ? 1000 * (*first - cycle.closure()) : kAbsent);
  }
  return errors;
}

double compute_max_gci_error_ms(std::span<const double> gci_times, const Synthesis& truth) {
  return score_gci_errors(gci_times, truth.cycles).compute_max_magnitude();
}

TEST(Correlations, OfAToneAreACosineAtAnyGainAndOffset) {
  const Eigen::ArrayXf tone = 1e-9F * (sine(500, 0.1, 8000).samples + 3);
  std::vector<const float*> starts;
  for (Index k = 1; k <= 21; ++k) starts.push_back(&tone[7 * k]);
  const Eigen::ArrayXf lags =
      Eigen::ArrayXf::LinSpaced(Correlations::kLags, Correlations::kFirstLag,
                                Correlations::kFirstLag + Correlations::kLags - 1);
  const Eigen::ArrayXf expected = Correlations::kScale * (lags * static_cast<float>(kPi / 8)).cos();
  on_every_instruction_set([&] {
    Eigen::ArrayXXf rows(Correlations::kLags, starts.size());
    Correlations::write(starts, rows.data(), rows.rows());
    EXPECT_LT((rows.colwise() - expected).abs().maxCoeff<Eigen::PropagateNaN>(), 0.005);
  });
}

TEST(Pitch, IsAccurateFrom50To1000Hz) {
  for (const double f0 : {50.0, 63.0, 87.0, 131.0, 220.0, 347.0, 523.0, 790.0, 1000.0}) {
    const ScoreAccumulator relative_errors =
        score_rows(track_pitch(synthesise_test_vowel(f0).sound), 0.105, 0.495, 39,
                   [&](const PitchFrame& frame) { return frame.f0 / f0 - 1; });
    EXPECT_LT(relative_errors.compute_max_magnitude(), 0.0005) << f0;
  }
}

TEST(Pitch, VowelsAtEqualTemperedPitchesAreVoiced) {
  for (int semitone = 0; semitone < 36; ++semitone) {
    const auto frames = track_pitch(synthesise_test_vowel(110 * std::exp2(semitone / 12.0)).sound);
    EXPECT_GE(std::ranges::count_if(frames, &PitchFrame::voiced), 57) << semitone;
  }
}

TEST(Pitch, TracksAGlideWithoutLag) {
  const ScoreAccumulator errors =
      score_rows(track_pitch(synthesise_vowels({.f0 = {100, 250}}), {.step = 0.005}), 0.082, 0.518,
                 87, [](const PitchFrame& frame) { return frame.f0 - (100 + 250 * frame.time); });
  EXPECT_LT(errors.compute_max_magnitude(), 1.5);
}

TEST(Pitch, IsAccurateInRunningSpeech) {
  ScoreAccumulator relative_errors(1440, 10);
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    const TestSpeech speech = make_labelled_test_speech(seed, 1.5);
    for (const PitchFrame& frame : track_pitch(speech.sound)) {
      const VoiceState truth = speech.script.interpolate_state(frame.time);
      if (frame.time >= 0.02 && is_oral_and_voiced(truth))
        relative_errors.add(std::abs(frame.f0 / truth.f0 - 1));
    }
  }
  EXPECT_LT(relative_errors.compute_median(), 0.0035);
  EXPECT_LT(relative_errors.compute_quantile(0.99), 0.035);
}

TEST(Pitch, MeasuresAPureTone) { EXPECT_NEAR(compute_median_f0(sine(440, 0.6, 44100)), 440, 0.01); }

TEST(Pitch, ToneAboveTheRangeGivesNoSubharmonic) {
  for (const double frequency : {1200, 1330, 1500, 1870, 2000, 2500, 3000, 3500}) {
    const std::vector<PitchFrame> frames = track_pitch(sine(frequency, 0.5, 16000));
    ASSERT_EQ(frames.size(), 50);
    for (const PitchFrame& frame : std::span(frames).subspan(3, 45))
      EXPECT_FALSE(frame.f0 < 0.9 * frequency) << frequency << " Hz gave " << frame.f0;
  }
}

TEST(Pitch, IsAccurateWhenHighPolesDominate) {
  for (const double length_cm : {19.0, 20.0, 22.0, 25.0}) {
    const VowelOptions vowel{.formants = {700, 1200, 2600, 3500}, .length_cm = length_cm};
    EXPECT_NEAR(compute_median_f0(synthesise_vowels(vowel)), 120, 0.15) << length_cm;
  }
}

TEST(Closures, AreInvariantToPolarity) {
  const Signal sound = make_test_speech(1, 3);
  const std::vector<double> gci_times = find_closures(sound);
  EXPECT_GT(gci_times.size(), 280);
  EXPECT_EQ(find_closures(apply_gain(sound, -1)), gci_times);
}

TEST(Closures, AreEmptyWithoutVoicing) {
  VoiceScript fricative;
  fricative.states[0].voicing = 0;
  fricative.states[0].frication = 0.1;
  for (const Signal& sound : {make_constant_signal(0, 0, 16000), make_constant_signal(1, 1, 16000),
                              make_constant_signal(0, 9000, 16000),
                              make_constant_signal(1, 30000, 44100), make_noise_signal(30000),
                              synthesise_vowels({.whisper = true}), synthesise(fricative).sound}) {
    EXPECT_TRUE(std::ranges::none_of(track_pitch(sound), &PitchFrame::voiced)) << sound.size();
    for (const auto method :
         {ClosureMethod::kNetwork, ClosureMethod::kSedreams, ClosureMethod::kEgg}) {
      EXPECT_THAT(find_closures(sound, {.method = method}), testing::IsEmpty()) << sound.size();
    }
  }
}

TEST(Closures, AreOnePerCycleAtAnyPitchAndPolarity) {
  for (const double f0 : {50.0, 110.0, 220.0, 450.0}) {
    const Synthesis vowel = synthesise_test_vowel(f0, 0.01, 44100);
    for (const float gain : {1.0F, -1.0F}) {
      EXPECT_LT(compute_max_gci_error_ms(find_closures(apply_gain(vowel.sound, gain)), vowel),
                f0 < 100 ? 0.2 : 0.1)
          << f0;
    }
  }
}

TEST(Closures, CountMatchesTheCyclesAtSopranoPitches) {
  for (const double f0 : {600.0, 800.0, 1000.0}) {
    for (const char* vowel : {"a", "i", "u"}) {
      const auto count =
          std::ranges::count_if(find_closures(synthesise_vowels({.vowels = {vowel}, .f0 = {f0}})),
                                [](double time) { return time >= 0.1 && time <= 0.5; });
      // The network runs at 8 kHz, where a cycle at 1000 Hz has 8 samples. The pitch is right, but
      // 4 to 6% of the cycles get no closure.
      EXPECT_NEAR(static_cast<double>(count) / (0.4 * f0), 1, f0 < 900 ? 0.01 : 0.08)
          << vowel << " at " << f0 << " Hz";
    }
  }
}

TEST(Closures, AreRobustToRumbleAndHighPassFiltering) {
  const Synthesis vowel = synthesise_test_vowel(110, 0.01);
  Signal with_rumble = vowel.sound;
  with_rumble.samples +=
      static_cast<float>(2 * compute_rms(vowel.sound.samples)) * sine(20, 0.6, 16000).samples;
  EXPECT_LT(compute_max_gci_error_ms(find_closures(with_rumble), vowel), 0.12);
  Signal high_passed = vowel.sound;
  for (int pass = 0; pass < 4; ++pass)
    filter_in_place(Biquad::high_pass(300, 0.7, 16000), as_span(high_passed.samples));
  for (const auto method : {ClosureMethod::kNetwork, ClosureMethod::kSedreams}) {
    const std::vector<double> gci_times = find_closures(high_passed, {.method = method});
    EXPECT_LE(std::abs(std::ssize(gci_times) - std::ssize(vowel.cycles)), 3);
  }
}

TEST(Closures, HaveSubsamplePrecision) {
  const Synthesis vowel = synthesise_test_vowel(137, 0.01);
  const ScoreAccumulator errors = score_gci_errors(find_closures(vowel.sound), vowel.cycles);
  const double sd_ms = std::sqrt(square(errors.compute_rms()) - square(errors.compute_mean()));
  EXPECT_LT(sd_ms * vowel.sound.rate / 1000, 0.2);
}

TEST(Closures, AreAccurateInCreak) {
  const Synthesis creak =
      synthesise(make_vowel_script({.f0 = {60}, .rd = 0.5, .jitter = 0.15, .shimmer = 0.15}));
  EXPECT_LT(compute_max_gci_error_ms(find_closures(creak.sound), creak), 0.12);
}

TEST(Sedreams, IsAccurateAndInvariantToPolarity) {
  const ClosureOptions options{.method = ClosureMethod::kSedreams};
  for (const double f0 : {100.0, 200.0}) {
    const Synthesis vowel = synthesise_test_vowel(f0, 0.01);
    const std::vector<double> gci_times = find_closures(vowel.sound, options);
    EXPECT_LT(compute_max_gci_error_ms(gci_times, vowel), 0.25) << f0;
    EXPECT_EQ(find_closures(apply_gain(vowel.sound, -1), options), gci_times);
  }
}

TEST(Polarity, IsDetectedForMostSpeakers) {
  int correct_count = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const PitchedSpeech voice(make_test_speech(seed, 1.5));
    correct_count += compute_polarity_evidence(voice, Excitation(voice.speech)) > 0 ? 1 : 0;
  }
  EXPECT_GE(correct_count, 39);
}

// Contact rises fast at each closure and falls slowly, on a drifting baseline.
Signal synthesise_egg(const Synthesis& vowel, double lead_seconds) {
  Signal egg = sine(3, vowel.sound.duration(), vowel.sound.rate);
  egg.samples += 0.002F * noise(egg.size(), 1);
  for (const GlottalCycle& cycle : vowel.cycles) {
    for (Index n = 0; n < egg.size(); ++n) {
      const double elapsed = static_cast<double>(n) / egg.rate + lead_seconds - cycle.closure();
      egg.samples[n] += static_cast<float>(
          0.3 * (std::tanh(elapsed / 1.5e-4) - std::tanh((elapsed / cycle.period - 0.4) / 0.13)));
    }
  }
  return egg;
}

TEST(Egg, GivesClosuresThatAreAlignedToTheMicrophone) {
  const ClosureOptions options{.method = ClosureMethod::kEgg};
  const Synthesis vowel = synthesise_test_vowel(150, 0.02, 44100);
  const Signal egg = synthesise_egg(vowel, 0);
  for (const float gain : {1.0F, -1.0F})
    EXPECT_LT(compute_max_gci_error_ms(find_closures(apply_gain(egg, gain), options), vowel), 0.02);
  const ClosureMarks marks{.times = find_closures(synthesise_egg(vowel, 0.0013), options),
                           .from_egg = true};
  const StageOptions stages{.gci = {.marks = marks}};
  const RecordingInfo recording{.sample_rate = vowel.sound.rate,
                                .sample_count = vowel.sound.size()};
  AnalysisContext context(vowel.sound, {.end_sample = vowel.sound.size()}, recording, stages);
  EXPECT_LT(compute_max_gci_error_ms(context.get_gci_times(), vowel), 0.12);
}

}  // namespace
}  // namespace glottis::test
