#include "generators/cosine_tubes.hpp"
#include "generators/labelled_speech.hpp"
#include "generators/tube_voice.hpp"
#include "glottis/length/linear.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

TEST(SpeechSampler, GivesFiniteLabelledAndReproducibleExamples) {
  const SpeechSampler sampler(5, 3);
  int labelled_frame_count = 0;
  for (std::uint64_t index = 0; index < 300; ++index) {
    const LabelledSpeech speech = sampler.sample_example(index, 40);
    ASSERT_TRUE(speech.sound.samples.isFinite().all()) << index;
    EXPECT_EQ(std::ssize(speech.frames), FrameGrid{}.count(speech.sound.duration()));
    for (const FrameTruth& truth : speech.frames) {
      if (!is_present(truth.formants[1].frequency)) continue;
      ++labelled_frame_count;
      EXPECT_LE(truth.formants[0].frequency, truth.formants[1].frequency);
    }
  }
  EXPECT_GT(labelled_frame_count, 3000);
  EXPECT_TRUE((sampler.sample_example(7, 40).sound.samples ==
               SpeechSampler(5, 3).sample_example(7, 40).sound.samples)
                  .all());
}

TEST(TubeVoice, HasAFlowCyclesAndLabelsForItsClass) {
  for (int index = 0; index < 20; ++index) {
    SCOPED_TRACE(index);
    const bool is_nasal = index % 2 == 1;
    Random random(404, index);
    RandomSpeaker speaker = sample_speaker(random);
    speaker.f0 = 150;
    const TubeVoice voice = sample_tube_voice(speaker, 0.3, is_nasal ? 1 : 0, random);
    ASSERT_EQ(voice.sound.size(), 4800);
    EXPECT_TRUE(voice.sound.samples.allFinite());
    EXPECT_EQ(voice.flow_derivative.size(), voice.sound.size());
    EXPECT_NEAR(static_cast<double>(voice.cycles.size()), 45, 10);
    EXPECT_EQ(voice.nasal, is_nasal);
    EXPECT_EQ(voice.formants.size(), is_nasal ? 0 : 4);
  }
}

TEST(CosineTubes, GiveTheEstimatorErrorsOfLammertAndNarayanan) {
  Random random(1);
  const std::vector<MeasuredTract> tubes = sample_cosine_tubes(6000, 6, random);
  const auto held_out = std::span(tubes).last(3000);
  const std::array errors{
      compute_rms_error(fit_linear_length(std::span(tubes).first(3000)), held_out),
      compute_rms_error(kF4Alone, held_out), compute_rms_error(kMeanOfF3AndF4, held_out),
      compute_rms_error(kDispersion, held_out)};
  constexpr std::array kPublished{0.450, 0.672, 0.874, 0.942};
  EXPECT_TRUE(std::ranges::is_sorted(errors));
  for (std::size_t k = 0; k < errors.size(); ++k) EXPECT_NEAR(errors[k] / kPublished[k], 1, 0.15);
}

}  // namespace
}  // namespace glottis::test
