#include "glottis/analysis/analysis.hpp"

#include "glottis/analysis/combined.hpp"
#include "glottis/bayes/fit.hpp"
#include "glottis/core/interrupt.hpp"
#include "glottis/formants/formants.hpp"
#include "support/support.hpp"
#include "support/test_speech.hpp"
#include "table/column_list.hpp"

namespace glottis::test {
namespace {

using testing::ElementsAre;
using testing::NanSensitiveDoubleEq;

struct VoicedFrameCount {
  using Row = Index;
  using State = Index;

  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kPitch, stages);
  }
  static Index map(AnalysisContext& context) {
    return std::ranges::count_if(context.resample_frames(context.get_pitch()), &PitchFrame::voiced);
  }
  static std::vector<Row> reduce(State& total, Index count) {
    total += count;
    return {};
  }
  static std::vector<Row> finish(State& total, const Recording& /*recording*/) { return {total}; }
};

Signal make_long_speech() {
  Signal sound = make_test_speech(1, 3);
  sound.samples = sound.samples.replicate(15, 1).eval();
  return sound;
}

TEST(Analysis, ReducesOverChunks) {
  const Signal sound = make_long_speech();
  const Index expected = std::ranges::count_if(track_pitch(sound), &PitchFrame::voiced);
  EXPECT_GT(expected, 1000);
  EXPECT_THAT(run_analysis(sound, VoicedFrameCount()), ElementsAre(expected));
}

TEST(AnalysisContext, ComputesEachStageOnce) {
  Signal sound = make_test_speech(2, 1);
  const StageOptions stages;
  AnalysisContext context(sound, ChunkLayout(sound.rate, sound.size(), 1)[0],
                          {.sample_rate = sound.rate, .sample_count = sound.size()}, stages);
  const auto get_addresses = [&] {
    return std::vector<const void*>{
        context.get_cycles().data(), context.get_gci_times().data(), context.get_formants().data(),
        context.get_formants(PoleRefinement::kOff).data(), context.get_pitch().data()};
  };
  const std::vector<const void*> addresses = get_addresses();
  EXPECT_THAT(addresses, testing::Each(testing::NotNull()));
  sound.samples.setZero();  // A stage that ran again would find nothing.
  EXPECT_EQ(get_addresses(), addresses);
  EXPECT_GT(context.get_cycles().size(), 20U);
}

TEST(Analysis, CombinedResultsEqualSeparateOnes) {
  const Signal sound = make_test_speech(3, 2);
  const CombinedResult result = analyse(sound, {.pitch = true,
                                                .formants = true,
                                                .closures = true,
                                                .source = true,
                                                .voice = true,
                                                .length = true});
  const std::vector<FormantFrame> frames = track_formants(sound);
  ASSERT_EQ(result.formants.size(), 200U);
  ASSERT_EQ(result.pitch.size(), 200U);
  for (std::size_t n = 0; n < frames.size(); ++n) {
    EXPECT_THAT(result.pitch[n].f0, NanSensitiveDoubleEq(frames[n].f0));
    EXPECT_THAT(result.formants[n].formants[1].frequency,
                NanSensitiveDoubleEq(frames[n].formants[1].frequency));
  }
  EXPECT_EQ(result.closures, find_closures(sound));
  EXPECT_TRUE((result.source.flow.samples == analyse_source(sound).flow.samples).all());
  EXPECT_EQ(result.voice.value_or(VoiceReport()).jitter, report_voice(sound).jitter);
  EXPECT_EQ(result.length.value_or(TractLength()).length_cm, estimate_length(sound).length_cm);
  EXPECT_TRUE(analyse(sound, {.pitch = true}).formants.empty());
}

TEST(Analysis, InterruptCheckCancelsIt) {
  const Signal sound = make_long_speech();
  {
    const ScopedInterruptCheck check(
        [call_count = 0] mutable { require(++call_count < 2, "cancelled"); });
    EXPECT_THAT([&] { track_pitch(sound); }, fails_with("cancelled"));
  }
  EXPECT_EQ(track_pitch(sound).size(), 4500U);
}

TEST(Options, ErrorsNameTheParameterAndItsValue) {
  const Signal sound = make_test_speech(1, 1);
  EXPECT_THAT([&] { track_pitch(sound, {.step = 20}); },
              fails_with("`step` must be from 0.001 to 10, got 20"));
  EXPECT_THAT([&] { track_formants(sound, {.step = kAbsent}); }, fails_with("got nan"));
  EXPECT_THAT([&] { fit_formants(sound, {.formants = 6}); },
              fails_with("`formants` must be from 1 to 5, got 6"));
  FormantOptions options;
  OptionList list;
  options.declare(list);
  EXPECT_THAT([&] { list.set("method", "burg"); }, fails_with("network, dp, plp-dnn, got 'burg'"));
  list.set("method", "dp");
  EXPECT_EQ(options.method, FormantMethod::kDp);
}

TEST(ColumnList, GivesTypedValuesAndCsv) {
  struct Row {
    PitchFrame frame;
    std::string label;
  };
  ColumnList<PitchFrame> frame_columns;
  frame_columns.add_number("f0", "Hz", 1, &PitchFrame::f0, "Pitch");
  frame_columns.add_flag("voiced", &PitchFrame::voiced, "Voicing");
  ColumnList<Row> columns;
  columns.append(frame_columns, &Row::frame, "mid_");
  columns.add_text("label", &Row::label, "Label");
  const ResultTable table =
      columns.tabulate(std::array{Row{.frame = {.f0 = 123.456}, .label = "a,b"}, Row{}}, "x.wav");
  EXPECT_EQ(join_column_names(columns.get_schema()), "file,mid_f0,mid_voiced,label");
  EXPECT_EQ(table.columns[1].numbers[0], 123.456);
  EXPECT_EQ(format_csv_rows(table), "x.wav,123.5,1,\"a,b\"\nx.wav,,0,\n");
}

}  // namespace
}  // namespace glottis::test
