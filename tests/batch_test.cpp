#include "glottis/batch/source_tables.hpp"
#include "support/support.hpp"
#include "support/test_speech.hpp"

namespace glottis::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct BatchReport {
  std::string rows;
  std::vector<std::string> failures;
  std::vector<double> progress;
};

BatchReport run_pitch(const std::vector<Input>& inputs, const BatchOptions& options) {
  BatchReport report;
  const Index failure_count =
      run_batch(inputs, pitch_job({}).create_task, options,
                {.rows = [&](std::string_view rows) { report.rows += rows; },
                 .failure = [&](const auto& /*path*/,
                                const auto& cause) { report.failures.push_back(cause); },
                 .progress = [&](double fraction) { report.progress.push_back(fraction); }});
  EXPECT_EQ(failure_count, std::ssize(report.failures));
  return report;
}

class Batch : public testing::Test {
 protected:
  // The samples from `nan_second` on are NaN.
  Input write_input(const std::string& name, Index seconds, Index nan_second = -1) {
    Signal sound = make_test_speech(1, 1);
    sound.samples = sound.samples.replicate(seconds, 1).eval();
    if (nan_second >= 0) sound.samples.tail((seconds - nan_second) * sound.rate).setConstant(NAN);
    write_sound(directory / name, sound);
    return {.path = (directory / name).string()};
  }

  TemporaryDirectory directory;
};

TEST_F(Batch, GivesTheSameRowsOnAnyNumberOfThreads) {
  std::vector<Input> inputs{write_input("long.wav", 65),
                            write_input("bad.wav", 90, 45),
                            {.path = "missing.wav"},
                            write_input("empty.wav", 0)};
  inputs.insert(inputs.end(), 40, write_input("short.wav", 1));
  const BatchReport serial = run_pitch(inputs, {.threads = 1});
  EXPECT_EQ(std::ranges::count(serial.rows, '\n'), 6500 + 4000);
  EXPECT_THAT(serial.failures, ElementsAre(HasSubstr("720000"), HasSubstr("No such file")));
  for (const int threads : {2, 7}) {
    const BatchReport parallel = run_pitch(inputs, {.threads = threads});
    EXPECT_TRUE(parallel.rows == serial.rows);
    EXPECT_EQ(parallel.failures, serial.failures);
    EXPECT_TRUE(std::ranges::is_sorted(parallel.progress));
    EXPECT_EQ(parallel.progress.back(), 1);
  }
}

TEST_F(Batch, RangeGivesTheRowsOfAWholeRun) {
  const std::vector<Input> inputs{write_input("long.wav", 45)};
  const std::string part =
      run_pitch(inputs, {.threads = 2, .range = {.start = 19.5, .end = 41.003}}).rows;
  EXPECT_EQ(std::ranges::count(part, '\n'), 2151);
  EXPECT_TRUE(run_pitch(inputs, {}).rows.contains(part));
  EXPECT_THAT(run_pitch(inputs, {.range = {.start = 50, .end = 60}}).failures,
              ElementsAre(HasSubstr("before the start")));
}

TEST_F(Batch, StopsWhenRowsCannotBeWritten) {
  const std::vector<Input> inputs(50, write_input("short.wav", 1));
  const BatchListener listener{.rows = [](std::string_view) { throw Error("the disk is full"); }};
  EXPECT_THAT([&] { run_batch(inputs, pitch_job({}).create_task, {.threads = 4}, listener); },
              fails_with("disk is full"));
}

TEST_F(Batch, StopsWhenAFlowCannotBeWritten) {
  const std::vector<Input> inputs{write_input("a.wav", 1), write_input("b.wav", 1)};
  const std::filesystem::path not_a_directory = directory.write("file", "");
  const OutputFiles flows{.paths = {{inputs[0].path, directory / "flow.wav"},
                                    {inputs[1].path, not_a_directory / "flow.wav"}}};
  EXPECT_THROW(run_batch(inputs, source_job({}, {}, flows).create_task, {}, {}), OutputError);
}

}  // namespace
}  // namespace glottis::test
