#include "glottis/batch/job.hpp"

#include "support/support.hpp"

namespace glottis::test {
namespace {

// Each file's row is its number of samples.
class SampleCountTask : public FileTask {
 public:
  explicit SampleCountTask(Index count) : count_(count) {}
  [[nodiscard]] double get_overlap_seconds() const override { return 0; }
  Merge analyse(const Chunk& /*chunk*/, int /*channel*/, SignalView /*samples*/) override {
    return [this] { return std::to_string(count_) + '\n'; };
  }

 private:
  Index count_;
};

class Resumed : public testing::Test {
 protected:
  Resumed() {
    for (const Index size : {10, 20, 30}) inputs.push_back({.path = write_input(size, size)});
  }

  std::string write_input(Index name, Index size) {
    const std::filesystem::path path = directory / (std::to_string(name) + ".wav");
    write_sound(path, Signal{.samples = Eigen::ArrayXf::Zero(size), .rate = 8000});
    return path;
  }

  // Returns the rows, and then how many files were analysed.
  std::string run_counting_job(const std::string& settings = "") {
    int task_count = 0;
    job.create_task = [&](const FileContext& file) {
      ++task_count;
      return std::make_unique<SampleCountTask>(file.reader.size());
    };
    std::string rows;
    run_job(inputs, job, {.threads = 1}, {.journal = directory / "journal", .settings = settings},
            {.rows = [&](auto block) { rows += block; }});
    return rows + std::to_string(task_count);
  }

  TemporaryDirectory directory;
  std::vector<Input> inputs;
  Job job;
};

TEST_F(Resumed, RecomputesOnlyWhatChanged) {
  EXPECT_EQ(run_counting_job(), "10\n20\n30\n3");
  EXPECT_EQ(run_counting_job(), "10\n20\n30\n0");
  write_input(20, 25);
  EXPECT_EQ(run_counting_job(), "10\n25\n30\n1");
  EXPECT_EQ(run_counting_job(), "10\n25\n30\n0");
  EXPECT_EQ(run_counting_job("other settings"), "10\n25\n30\n3");
}

TEST_F(Resumed, RecomputesAFileWhoseSpeakerChanged) {
  std::string name = "a>\nb";
  job.list_speakers = [&](const std::string& path) {
    return std::vector{path == inputs[1].path ? name : "c"};
  };
  EXPECT_EQ(run_counting_job(), "10\n20\n30\n3");
  EXPECT_EQ(run_counting_job(), "10\n20\n30\n0");
  name = "d";
  EXPECT_EQ(run_counting_job(), "10\n20\n30\n1");
}

TEST_F(Resumed, FromAJournalTruncatedAnywhere) {
  run_counting_job();
  const std::string journal = read_bytes(directory / "journal");
  EXPECT_TRUE(journal.starts_with("glottis-run 2\n"));
  char previous_count = '3';
  for (std::size_t size = 0; size <= journal.size(); ++size) {
    directory.write("journal", journal.substr(0, size));
    const std::string result = run_counting_job();
    ASSERT_EQ(result.substr(0, 9), "10\n20\n30\n") << size;
    ASSERT_LE(result.back(), std::exchange(previous_count, result.back()));
    ASSERT_EQ(read_bytes(directory / "journal"), journal);
  }
  EXPECT_EQ(previous_count, '0');
}

TEST_F(Resumed, FromAJournalDamagedAnywhere) {
  run_counting_job();
  const std::string journal = read_bytes(directory / "journal");
  for (std::size_t index = 0; index < journal.size(); ++index) {
    for (const char value : {'\0', static_cast<char>(journal[index] ^ 1)}) {
      directory.write("journal", std::string(journal).replace(index, 1, 1, value));
      const std::string result = run_counting_job();
      ASSERT_EQ(result.substr(0, 9), "10\n20\n30\n") << index;
      ASSERT_NE(result.back(), '0') << index;
    }
  }
}

TEST_F(Resumed, FromFormat1ReplacesOnlyTheUnmodifiedOutputsOfThatRun) {
  job.list_outputs = [](const std::string& path) { return std::vector{path + ".out"}; };
  const auto format_block = [](char kind, const std::string& bytes) {
    return kind + std::to_string(bytes.size()) + '\n' + bytes;
  };
  std::string journal = "glottis-run 1\n" + format_block('S', "0.1.0 checksum\n");
  for (const Input& input : std::span(inputs).first(2)) {
    const std::string output = directory.write(input.path + ".out", "stale");
    journal += format_block('R', "stale\n");
    journal += format_block('E', compute_file_fingerprint(input.path) + '>' +
                                     compute_file_fingerprint(output) + '\n' + input.path);
  }
  directory.write(inputs[1].path + ".out", "the user's");
  EXPECT_TRUE(CheckpointOptions{.journal = directory.write("journal", journal)}.was_interrupted());
  const CheckpointOptions other{.journal = directory.write("journal", journal),
                                .settings = "other"};
  EXPECT_FALSE(other.was_interrupted());
  EXPECT_EQ(run_counting_job(), "10\n20\n30\n3");
  EXPECT_FALSE(std::filesystem::exists(inputs[0].path + ".out"));
  EXPECT_EQ(read_bytes(inputs[1].path + ".out"), "the user's");
}

TEST(Shards, CoverEveryInputOnceAndKeepSpeakersTogether) {
  std::vector<Input> inputs;
  for (const char* speakers : {"a", "b", "cd", "e", "a", "d", "f", "g", "gb", "h"})
    inputs.push_back({.path = speakers});
  Job job;
  const auto format_shards = [&](Index count) {
    std::string text;
    for (Index number = 1; number <= count; ++number) {
      for (const Input& input : shard(inputs, job, number, count)) text += input.path;
      text += '|';
    }
    return text;
  };
  EXPECT_EQ(format_shards(3), "abcde|adf|ggbh|");
  job.shards_by_speaker = true;
  job.list_speakers = [](const std::string& path) {
    return std::vector{path.substr(0, 1), path.substr(path.size() - 1)};
  };
  EXPECT_EQ(format_shards(2), "abaggb|cdedfh|");
  EXPECT_THAT([&] { shard(inputs, job, 0, 2); }, fails_with("from 1 to N"));
}

}  // namespace
}  // namespace glottis::test
