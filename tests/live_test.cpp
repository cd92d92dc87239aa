#include "glottis/formants/live.hpp"

#include "glottis/core/resample.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

struct LiveResult {
  std::vector<FormantFrame> frames;
  std::vector<double> values;  ///< The fields of `frames`, flattened.
  double max_latency = 0;      ///< Seconds.
};

template <class BlockSizeGenerator>
LiveResult track_in_blocks(LiveTracker& tracker, const Signal& sound,
                           BlockSizeGenerator get_block_size) {
  LiveResult result;
  Index pushed_count = 0;
  const auto append_frame = [&](const FormantFrame& frame) {
    result.frames.push_back(frame);
    result.max_latency =
        std::max(result.max_latency, static_cast<double>(pushed_count) / sound.rate - frame.time);
    result.values.insert(result.values.end(), {frame.time, frame.f0});
    for (const Formant& formant : frame.formants)
      result.values.insert(result.values.end(), {formant.frequency, formant.sd});
  };
  tracker.reset();
  while (pushed_count < sound.size()) {
    const Index count = std::min<Index>(get_block_size(), sound.size() - pushed_count);
    pushed_count += count;
    tracker.push(as_span(sound.samples).subspan(pushed_count - count, count), append_frame);
  }
  tracker.finish(append_frame);
  return result;
}

TEST(Live, IsAccurateInvariantToBlockSizeAndWithinItsLatency) {
  const Signal vowel = synthesise_vowels({.formants = {600, 1400, 2500, 3500}});
  for (const int sample_rate : {8000, 11025, 16000, 44100, 48000}) {
    SCOPED_TRACE(sample_rate);
    const Signal sound = resample(vowel, sample_rate);
    LiveTracker tracker(sample_rate);
    const LiveResult expected = track_in_blocks(tracker, sound, [] { return 1; });
    ASSERT_EQ(expected.frames.size(), 60);
    EXPECT_LE(expected.max_latency, LiveTracker::kLatency);
    const auto compute_max_error = [&](auto get_error) {
      return score_rows(expected.frames, 0.095, 0.505, 41, get_error).compute_max_magnitude();
    };
    EXPECT_LT(compute_max_error([](const auto& f) { return f.formants[1].frequency - 1400; }), 20);
    EXPECT_LT(compute_max_error([](const auto& f) { return f.f0 - 120; }), 0.05);
    Random random(1);
    for (const Index block_size : {128, 2000, 0}) {  // 0 selects random sizes.
      const LiveResult actual = track_in_blocks(
          tracker, sound, [&] { return block_size > 0 ? block_size : random.below(3000); });
      EXPECT_THAT(actual.values,
                  testing::Pointwise(testing::NanSensitiveDoubleEq(), expected.values))
          << block_size;
    }
  }
}

TEST(Live, RejectsAWholeInvalidBlockAndContinues) {
  LiveTracker tracker(16000);
  std::vector<float> block(1600);
  int frame_count = 0;
  const auto count_frame = [&](const FormantFrame& /*frame*/) { ++frame_count; };
  block.back() = NAN;
  EXPECT_THAT([&] { tracker.push(block, count_frame); }, fails_with("sample 1599"));
  block.back() = 0;
  tracker.push(block, count_frame);
  tracker.finish(count_frame);
  EXPECT_EQ(frame_count, 10);
}

}  // namespace
}  // namespace glottis::test
