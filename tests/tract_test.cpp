#include "analysis/length_analysis.hpp"
#include "glottis/length/length.hpp"
#include "glottis/tract/area_model.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"
#include "support/test_tract.hpp"

namespace glottis::test {
namespace {

// Cylinders in series, each given as its length in cm and its area in cm².
Tube make_tube(std::initializer_list<std::pair<double, double>> sections) {
  Tube tube;
  for (const auto& [length, area] : sections)
    tube.sections.push_back({.length = length, .area = area});
  return tube;
}

void expect_frequencies(const std::vector<Resonance>& actual, const std::vector<double>& expected,
                        double tolerance) {
  for (std::size_t k = 0; k < expected.size(); ++k)
    EXPECT_NEAR(actual.at(k).frequency, expected[k], tolerance) << k;
}

TEST(Tube, MatchesReferenceValues) {
  expect_frequencies(tube_resonances(make_tube({{17.5, 5}}), 4, {.lossy = false}),
                     {500, 1500, 2500, 3500}, 1e-6);
  expect_frequencies(tube_resonances(make_tube({{8.75, 1}, {8.75, 8}}), 4, {.lossy = false}),
                     {783.65, 1216.35, 2783.65, 3216.35}, 0.005);
  const std::vector<Resonance> lossy = tube_resonances(make_tube({{17.5, 5}}));
  expect_frequencies(lossy, {505.9, 1420.3, 2365.9, 3324.5}, 0.05);
  constexpr std::array kBandwidths{74.9, 107.6, 154.9, 206.4};
  for (std::size_t k = 0; k < 4; ++k) EXPECT_NEAR(lossy[k].bandwidth, kBandwidths[k], 0.05);
}

TEST(Tube, ResolvesNearlyCoincidentResonances) {
  // tan²(kl) is the ratio of the areas.
  const double gap = 2000 / kPi * std::atan(1e-3);
  expect_frequencies(tube_resonances(make_tube({{8.75, 1e-4}, {8.75, 100}}), 2, {.lossy = false}),
                     {1000 - gap, 1000 + gap}, 1e-4);
}

TEST(Tube, ClosedBranchHasAZeroAtItsQuarterWaveFrequency) {
  Tube tube = make_tube({{8, 3}, {9, 3}});
  tube.branches.push_back({.sections = {{.length = 7, .area = 2}}, .junction = 1, .closed = true});
  const auto response = tube_response(tube, {10, 35000.0 / 28}, {.lossy = false});
  EXPECT_NEAR(std::abs(response[0].transfer()), 1, 0.01);
  EXPECT_LT(std::abs(response[1].transfer()), 1e-9);
}

TEST(Tube, ResonancesAreThePeaksOfTheTransferFunction) {
  Random random(1);
  for (int n = 0; n < 300; ++n) {
    const TestAnatomy anatomy = sample_test_anatomy(random.uniform(0.6, 1.2), random);
    const Tube tube = sample_test_tract(anatomy, random);
    const std::vector<Resonance> actual = tube_resonances(tube, 3, {.lossy = false});
    // Without losses the glottal flow is real, and changes sign at each resonance and nowhere
    // else.
    std::vector<double> grid;
    for (int f = 1; f < actual[2].frequency + 1; ++f) grid.push_back(f);
    const auto response = tube_response(tube, grid, {.lossy = false});
    std::vector<double> sign_changes;
    for (std::size_t k = 1; k < grid.size(); ++k) {
      if (response[k].flow.real() * response[k - 1].flow.real() < 0)
        sign_changes.push_back(grid[k] - 0.5);
    }
    ASSERT_EQ(sign_changes.size(), 3);
    expect_frequencies(actual, sign_changes, 0.51);
    for (const Resonance lossy : tube_resonances(tube, 5, {.crowding = 0.5}))
      EXPECT_GT(lossy.bandwidth, 0);
  }
}

TEST(Tube, SkipsNoNarrowResonance) {
  Random random(1);
  int checked_count = 0;
  for (int n = 0; n < 6000; ++n) {
    TractShape shape = random.pick(kVowelShapes).shape();
    for (double& value : shape.segment<5>(kPositions)) value *= random.factor(0.05);
    for (double& value : shape.tail<9>()) value *= random.factor(0.5);
    const Tube tube = tube_of(constrain_shape(shape));
    const std::vector<Resonance> first_three = tube_resonances(tube, 3);
    for (const Resonance resonance : tube_resonances(tube, 6)) {
      if (resonance.bandwidth > 250 || resonance.frequency > first_three[2].frequency - 100)
        continue;
      ++checked_count;
      ASSERT_LT(std::min(std::abs(resonance.frequency - first_three[0].frequency),
                         std::abs(resonance.frequency - first_three[1].frequency)),
                0.1)
          << n;
    }
  }
  EXPECT_GT(checked_count, 10000);
}

TEST(Tube, RejectsInvalidGeometry) {
  EXPECT_THAT([] { tube_resonances({}); }, fails_with("at least one section"));
  EXPECT_THAT([] { tube_resonances(make_tube({{17, 0}})); }, fails_with("area"));
  EXPECT_THAT([] { tube_resonances(make_tube({{kAbsent, 1}})); }, fails_with("long"));
  EXPECT_THAT([] { tube_response(make_tube({{17, 1}}), {0}); }, fails_with("above 0 Hz"));
}

TEST(AreaModel, MatchesReferenceVowels) {
  expect_frequencies(tube_resonances(tube_of(vowel_shape("i"))), {316, 2306, 3184}, 0.5);
  expect_frequencies(tube_resonances(tube_of(vowel_shape("a"))), {656, 1082, 2882}, 0.5);
  expect_frequencies(tube_resonances(tube_of(vowel_shape("u"))), {308, 795, 2477}, 0.5);
  for (const NamedShape& vowel : kVowelShapes)
    EXPECT_TRUE(constrain_shape(vowel.shape()).isApprox(vowel.shape()));
  EXPECT_THAT([] { vowel_shape("x"); }, fails_with("schwa"));
}

TEST(LinearLength, FitsATableAndRoundTripsThroughJson) {
  TemporaryDirectory directory;
  const TractTable table =
      read_tracts(directory.write("t.csv",
                                  "F1;F2;F3;Length_cm\n500;1500;2500;17,5\n700;1100;3125;"
                                  "14\n300;2000;2187,5;20\n450;900;2500;17,5\n400;1500;;12\n"));
  const LinearLength fitted = fit_linear_length(table.tracts, table.formants);
  EXPECT_THAT([&] { fit_linear_length(std::vector(8, table.tracts[0]), 3); },
              fails_with("rank-deficient"));
  EXPECT_NEAR(fitted({600, 1000, 4375, kAbsent}), 10, 1e-9);
  fitted.save(directory / "mine.json");
  EXPECT_EQ(LinearLength::load(directory / "mine.json").coefficients, fitted.coefficients);
  EXPECT_NEAR(
      LinearLength::load(GLOTTIS_TEST_DATA "/linear-length-1.json")({500, 1500, 2500, 3500}), 17.5,
      1e-9);
  for (const char* text :
       {"", "[1]", R"({"format": "glottis-linear-length", "version": 1, "coefficients": [1]})"})
    EXPECT_THAT([&] { LinearLength::load(directory.write("bad.json", text)); },
                fails_with("bad.json"));
}

struct LengthTrial {
  TractLength estimate;
  double true_length_cm = 0;  ///< The mean over the vowels.
};

// Estimates one speaker's length from exact formants, with 20 frames for each vowel.
LengthTrial run_length_trial(int vowel_count, std::size_t formant_count, Random& random) {
  const TestAnatomy anatomy = sample_test_anatomy(random.uniform(0.65, 1.15), random);
  const TubeOptions walls{.wall_frequency = random.uniform(130, 220),
                          .crowding = random.uniform(0, 0.6)};
  std::vector<FormantFrame> frames;
  double length_sum = 0;
  for (int n = 0; n < vowel_count; ++n) {
    const Tube tube = sample_test_tract(anatomy, random);
    length_sum += tube.length();
    const std::vector<Resonance> resonances = tube_resonances(tube, 4, walls);
    FormantFrame frame{.voiced = true, .f0 = 100};
    for (std::size_t k = 0; k < formant_count; ++k) {
      const double frequency = resonances[k].frequency;
      frame.formants[k] = {.frequency = frequency, .bandwidth = 80, .sd = 0.015 * frequency};
    }
    frames.insert(frames.end(), 20, frame);
  }
  return {.estimate = LengthAnalysis({}).accumulate_frames(frames).summarise(),
          .true_length_cm = length_sum / vowel_count};
}

TEST(Length, ErrorsAreBoundedAndIntervalsCoverTheTruth) {
  constexpr int kSpeakerCount = 300;
  Random random(5);
  for (const auto& [vowel_count, formant_count, max_rms_error] :
       {std::tuple{1, 4, 1.15}, {1, 3, 1.45}, {20, 4, 0.8}}) {
    SCOPED_TRACE(std::format("{} vowels, {} formants", vowel_count, formant_count));
    ScoreAccumulator errors(kSpeakerCount);
    ScoreAccumulator coverage(kSpeakerCount);
    for (int speaker = 0; speaker < kSpeakerCount; ++speaker) {
      const auto [estimate, true_length_cm] = run_length_trial(vowel_count, formant_count, random);
      errors.add(estimate.length_cm - true_length_cm);
      coverage.add(score_interval(estimate.length_cm - true_length_cm, estimate.sd));
    }
    // Formants do not determine the anatomy. These tracts have less crowding and smaller side
    // cavities than those that the network was trained on, so they read 0.5 to 0.8 cm short.
    EXPECT_NEAR(errors.compute_mean(), 0, 1);
    EXPECT_LT(errors.compute_rms(), max_rms_error);
    EXPECT_NEAR(coverage.compute_mean(), 0.95, 0.04);
  }
}

TEST(Length, ScalesWithPlaybackSpeedAndRequiresVoicing) {
  constexpr Index kVowelCount = 12;
  constexpr Index kVowelSamples = 4800;
  Random random(3);
  Signal sound = make_constant_signal(0, kVowelCount * kVowelSamples, 16000);
  double length_sum = 0;
  for (Index n = 0; n < kVowelCount; ++n) {
    const Tube tube = sample_test_tract({}, random);
    length_sum += tube.length();
    sound.samples.segment(n * kVowelSamples, kVowelSamples) =
        simulate_tube_speech(tube, 120, 0.3, random).sound.samples;
  }
  const TractLength estimate = estimate_length(sound);
  EXPECT_GT(estimate.seconds, 3.3);
  EXPECT_NEAR(estimate.length_cm, length_sum / kVowelCount, 0.9);
  sound.rate = 17600;
  EXPECT_NEAR(estimate.length_cm / estimate_length(sound).length_cm, 1.1, 0.008);
  const TractLength unvoiced = estimate_length(make_noise_signal(16000));
  EXPECT_FALSE(is_present(unvoiced.length_cm));
  EXPECT_THAT(unvoiced.reason, testing::HasSubstr("voiced speech"));
}

}  // namespace
}  // namespace glottis::test
