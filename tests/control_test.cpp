#include "control/gammatone.hpp"
#include "glottis/control/babble.hpp"
#include "glottis/control/experiment.hpp"
#include "glottis/control/invert.hpp"
#include "glottis/formants/formants.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

TEST(Gammatone, MatchesReferenceValuesAndHasUnitGainAtAChannelCentre) {
  EXPECT_NEAR(compute_erb(1000), 132.64, 0.005);
  const GammatoneBank::Channels centres = GammatoneBank::compute_centres();
  EXPECT_TRUE((centres(std::array{0, 1, 2, 14, 15}) -
               Eigen::Array<double, 5, 1>(100, 154.1, 217.1, 2543.9, 3000))
                  .isZero(0.05));
  const Signal tone = sine(centres[8], 0.3, 16000);
  const GammatoneBank::Channels levels = GammatoneBank(16000).push(as_span(tone.samples));
  EXPECT_NEAR(levels[8], 1, 0.01);
  EXPECT_LT(std::max(levels[6], levels[10]), 0.05);
}

TEST(Inverse, HowardBirkholzNetworkRecoversTheFormantsOfHeldOutBabble) {
  AreaPlant plant;
  Random random(77);
  const MotorPlan plan = draw_babble({.duration = 6, .lowest_f0 = 95, .highest_f0 = 165}, random);
  const std::vector<ShapeFrame> frames =
      invert(perform(plant, plan), {.method = InverseMethod::kPaper});
  ASSERT_EQ(frames.size(), plan.positions.size());
  ScoreAccumulator errors(1180);
  for (std::size_t n = 10; n + 10 < frames.size(); ++n)
    errors.add((frames[n].formants / plant.formants(plan.positions[n]) - 1).head<2>().abs().mean());
  EXPECT_LT(errors.compute_mean(), 0.012);
}

TEST(Inverse, DefaultIsAccurateSmoothAndResynthesisableAtAnyTractLength) {
  // The shape search oscillates on the open vowels of long tracts: at 18 cm it misses the F2 of [æ]
  // by 12% and the F1 of [ɑ] by 16%. The limits on the step and the error are wider there.
  for (const auto& [length_cm, f0, max_step_cm, max_shape_error] :
       {std::tuple{18.0, 100.0, 0.75, 0.05}, {14.5, 210.0, 0.5, 0.04}, {12.0, 280.0, 0.5, 0.03}}) {
    SCOPED_TRACE(length_cm);
    const std::vector<ShapeFrame> frames =
        invert(synthesise_vowels({.vowels = {"i", "æ", "ɑ", "o", "y"},
                                  .f0 = {f0},
                                  .duration = 1.5,
                                  .length_cm = length_cm}));
    const std::vector<FormantFrame> resynthesised = track_formants(speak_shapes(frames));
    ScoreAccumulator shape_errors(280);
    ScoreAccumulator resynthesis_errors(280);
    ScoreAccumulator lengths_cm(140);
    ScoreAccumulator position_steps_cm(140);
    for (std::size_t n = 10; n + 10 < frames.size(); n += 2) {
      const ShapeFrame& frame = frames[n];
      for (Index k = 0; k < 2; ++k) {
        shape_errors.add(std::abs(frame.formants[k] / frame.heard.formants[k].frequency - 1));
        resynthesis_errors.add(
            std::abs(resynthesised[n / 2].formants[k].frequency / frame.formants[k] - 1));
      }
      lengths_cm.add(frame.shape[kPositions + kLips]);
      position_steps_cm.add(compute_max_magnitude((frame.shape - frames[n - 1].shape).head<5>()));
    }
    EXPECT_LT(position_steps_cm.compute_max_magnitude(), max_step_cm);
    EXPECT_LT(shape_errors.compute_mean(), max_shape_error);
    EXPECT_LT(resynthesis_errors.compute_mean(), 0.028);
    EXPECT_NEAR(lengths_cm.compute_mean() / length_cm, 1, 0.055);
  }
}

TEST(Inverse, GivesNoShapeForSilence) {
  EXPECT_THAT(invert(make_constant_signal(0, 0, 16000)), testing::IsEmpty());
  for (const InverseMethod method : {InverseMethod::kDefault, InverseMethod::kPaper}) {
    const std::vector<ShapeFrame> frames =
        invert(make_constant_signal(0, 441, 44100), {.method = method});
    ASSERT_EQ(frames.size(), 2);
    EXPECT_FALSE(frames[0].has_shape());
    EXPECT_TRUE(speak_shapes(frames).samples.isZero());
  }
}

double measure_steady_state_error(const Experiment& experiment) {
  const ControlTrace trace = run_experiment(experiment);
  const auto has_formants = [](const ControlFrame& frame) { return frame.formants.allFinite(); };
  EXPECT_EQ(std::ranges::count_if(trace.frames, has_formants), 600);
  return compute_steady_state_error(trace);
}

TEST(Control, CompensatesForAPushAndABlockAtAnyAuditoryWeight) {
  for (const DisturbanceType type : {DisturbanceType::kPush, DisturbanceType::kBlock}) {
    EXPECT_GT(measure_steady_state_error({.disturb = type, .gain = 0}), 0.1);
    for (const auto& [weight, limit] : {std::pair{0.0, 0.012}, {0.5, 0.012}, {1.0, 0.026}}) {
      EXPECT_LT(
          measure_steady_state_error({.disturb = type, .feedback = {.auditory_weight = weight}}),
          limit)
          << weight;
    }
  }
  EXPECT_LT(measure_steady_state_error({}), 1e-9);
}

TEST(Control, OpposesAFormantShiftInProportionToTheAuditoryWeight) {
  Experiment experiment{.vowels = {"ɛ", "ɛ"}, .disturb = DisturbanceType::kShift};
  for (const double weight : {0.0, 0.3, 1.0}) {
    experiment.feedback.auditory_weight = weight;
    const ControlFrame last = run_experiment(experiment).frames.back();
    EXPECT_NEAR(last.formants[0] / last.target[0], std::pow(1.2, -weight), 0.006);
    EXPECT_NEAR(last.formants[1] / last.target[1], std::pow(0.9, -weight), 0.006);
  }
}

TEST(Control, ComputesAndEnforcesTheGainLimit) {
  for (const auto& [delay_frames, limit] :
       {std::pair{1, 1.0}, {2, 0.618034}, {5, 0.284630}, {10, 0.149460}}) {
    const Feedback feedback{.auditory_weight = 1,
                            .auditory_delay = delay_frames * kMotorStep,
                            .proprioceptive_delay = 0};
    EXPECT_NEAR(feedback.compute_gain_limit(), limit, 1e-6);
  }
  const Experiment unstable{.feedback = {.auditory_weight = 1}, .gain = 0.08};
  EXPECT_THAT([&] { run_experiment(unstable); }, fails_with("0.0766"));
}

// Simulates the control law alone, with noiseless feedback.
TEST(Control, ErrorDecaysUnderTheGainLimitAndGrowsOverIt) {
  for (const Feedback& feedback :
       {Feedback{},
        {.auditory_weight = 0.9, .auditory_delay = 0.06, .proprioceptive_delay = 0.01},
        {.auditory_weight = 0.7, .auditory_delay = 0.2, .proprioceptive_delay = 0.05}}) {
    const auto simulate_final_amplitude = [&](double gain) {
      std::vector<double> errors(50, 1.0);
      while (errors.size() < 20000) {
        const auto delayed = errors.rbegin();
        errors.push_back(errors.back() -
                         gain * std::lerp(delayed[feedback.count_proprioceptive_delay_frames()],
                                          delayed[feedback.count_auditory_delay_frames()],
                                          feedback.auditory_weight));
      }
      return compute_max_magnitude(Eigen::ArrayXd::Map(&errors[19800], 200));
    };
    EXPECT_LT(simulate_final_amplitude(0.9 * feedback.compute_gain_limit()), 0.01);
    EXPECT_GT(simulate_final_amplitude(1.1 * feedback.compute_gain_limit()), 10);
  }
}

// A user-defined plant whose two articulators are ln F1 and ln F2.
class FormantPlant : public Plant {
 public:
  [[nodiscard]] Position spreads() const override { return Eigen::Array2d(0.3, 0.3); }
  [[nodiscard]] Position possible(const Position& position) const override {
    return position.max(5).min(7.7);
  }
  [[nodiscard]] Eigen::Array3d formants(const Position& position) const override {
    return {std::exp(position[0]), std::exp(position[1]), 2500};
  }
  void start(const Position& /*position*/, std::span<const double> f0) override {
    synthesiser_ = std::make_unique<Synthesiser>(
        VoiceScript{.duration = static_cast<double>(f0.size()) * kMotorStep}, SynthesisOptions{});
  }
  void speak(const Position& position, std::span<float> output) override {
    VoiceState state;
    for (Index k = 0; k < 2; ++k) state.formants[k].frequency = std::exp(position[k]);
    synthesiser_->speak(state, output);
  }

 private:
  std::unique_ptr<Synthesiser> synthesiser_;
};

TEST(Control, RegulatesACustomPlantByAuditoryFeedbackNearTheGainLimit) {
  FormantPlant plant;
  MotorPlan plan;
  plan.add(Eigen::Array2d(500, 1500).log(), 120, 0.1, 6);
  const Feedback feedback{.auditory_weight = 1};
  const Disturbance offset{
      .articulators = [](const Position& command) { return Position(command + 0.1); }};
  // Near the gain limit, the ripple of F2 depends strongly on the live network's weights.
  for (const auto& [gain, tolerance] :
       {std::pair{feedback.compute_default_gain(), 1}, {0.8 * feedback.compute_gain_limit(), 20}}) {
    const ControlTrace trace =
        control(plant, plan, {.feedback = feedback, .gain = gain, .disturbance = offset});
    EXPECT_NEAR(trace.frames[5].formants[1], 1658, 1);
    const ScoreAccumulator f2_errors =
        score_rows(trace.frames, 5.598, 6.1, 100,
                   [](const ControlFrame& frame) { return frame.formants[1] - 1500; });
    EXPECT_LT(f2_errors.compute_max_magnitude(), tolerance) << gain;
  }
}

}  // namespace
}  // namespace glottis::test
