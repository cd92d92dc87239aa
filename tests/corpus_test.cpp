#include "glottis/corpus/corpus.hpp"

#include <sndfile.h>

#include <ctime>
#include <map>

#include "glottis/io/read_sound.hpp"
#include "io/keyed_table.hpp"
#include "io/output_names.hpp"
#include "io/speaker_table.hpp"
#include "io/text.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using Strings = std::vector<std::string>;

constexpr int kSampleRate = 16000;
// "É" as one code point, and "é" as a letter and a combining accent.
const std::string kComposedUpper = "\u00C9";
const std::string kDecomposedLower = "e\u0301";

const std::vector<Annotation> kOneVowel{{.start = 0.2, .end = 0.4, .text = "AA1"}};

Tier make_tier(const std::string& name, const std::vector<Annotation>& annotations = kOneVowel) {
  return {.name = name, .points = false, .annotations = annotations};
}

std::string format_textgrid(const std::vector<Tier>& tiers, double start = 0, double end = 1) {
  std::string text = std::format(
      "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n{}\n{}\n<exists>\n{}\n", start,
      end, tiers.size());
  for (const Tier& tier : tiers) {
    text += std::format("\"IntervalTier\"\n\"{}\"\n{}\n{}\n{}\n", tier.name, start, end,
                        tier.annotations.size());
    for (const Annotation& interval : tier.annotations)
      text += std::format("{}\n{}\n\"{}\"\n", interval.start, interval.end, interval.text);
  }
  return text;
}

// A float WAV file, with one column of `samples` for each channel.
std::string format_wav(const Eigen::ArrayXXf& samples) {
  const Eigen::ArrayXXf interleaved = samples.transpose();
  const Index data_size = 4 * samples.size();
  const auto encode = [](Index value, int byte_count) {
    std::string bytes;
    for (int k = 0; k < byte_count; ++k) bytes += static_cast<char>(value >> (8 * k));
    return bytes;
  };
  return "RIFF" + encode(36 + data_size, 4) + "WAVEfmt " + encode(16, 4) + encode(3, 2) +
         encode(samples.cols(), 2) + encode(kSampleRate, 4) +
         encode(4 * samples.cols() * kSampleRate, 4) + encode(4 * samples.cols(), 2) +
         encode(32, 2) + "data" + encode(data_size, 4) +
         std::string(reinterpret_cast<const char*>(interleaved.data()), data_size);
}

// Three harmonics of `f0` during each interval, and silence elsewhere.
Eigen::ArrayXf synthesise_speech(const std::vector<Annotation>& intervals, double f0,
                                 double duration) {
  Eigen::ArrayXf samples = Eigen::ArrayXf::Zero(std::lround(duration * kSampleRate));
  for (const Annotation& interval : intervals) {
    for (const int harmonic : {3, 5, 9}) {
      const Signal tone = sine(f0 * harmonic, interval.end - interval.start, kSampleRate);
      samples.segment(std::lround(interval.start * kSampleRate), tone.size()) += tone.samples / 32;
    }
  }
  return samples;
}

std::vector<Input> make_inputs(const Strings& paths) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) inputs.push_back({.path = path, .error_message = {}});
  return inputs;
}

// Runs each test in a temporary working directory.
class CorpusFixture : public testing::Test {
 protected:
  CorpusFixture() { fs::current_path(scratch_.path()); }
  ~CorpusFixture() override { fs::current_path(original_directory_); }

  void create_files(const Strings& paths) {
    for (const std::string& path : paths) scratch_.write(path, "");
  }

  // The sounds are empty files, which is enough for pairing and for speakers' names.
  void create_recordings(const Strings& stems, const Strings& tier_names = {"phones"}) {
    std::vector<Tier> tiers;
    for (const std::string& name : tier_names) tiers.push_back(make_tier(name));
    for (const std::string& stem : stems) {
      scratch_.write(stem + ".wav", "");
      scratch_.write(stem + ".TextGrid", format_textgrid(tiers));
    }
  }

  static Strings list_speakers(const Strings& paths, const CorpusOptions& options = {}) {
    const Corpus corpus(paths, options);
    Strings speakers;
    for (const Input& sound : corpus.sounds())
      std::ranges::copy(corpus.speakers(sound.path), std::back_inserter(speakers));
    return speakers;
  }

  // In a new corpus directory that holds only these recordings.
  Strings list_layout_speakers(const Strings& stems, const Strings& tier_names = {"phones"},
                               const CorpusOptions& options = {}) {
    fs::remove_all("corpus");
    for (const std::string& stem : stems) create_recordings({"corpus/" + stem}, tier_names);
    return list_speakers({"corpus"}, options);
  }

  // Each input's TextGrid, or "-" if it is reported as an error.
  static std::map<std::string, std::string> list_pairs(const Strings& paths) {
    const Corpus corpus(paths);
    std::map<std::string, std::string> pairs;
    for (const Input& input : corpus.inputs())
      pairs[input.path] = input.error_message.empty() ? corpus.get_grid_path(input.path) : "-";
    return pairs;
  }

  // The input that each cell matches, or "-", when they are the `file` column of one table.
  Strings match_cells(const Strings& cells, const Strings& inputs,
                      const std::string& table_path = "table.csv") {
    std::string text = "file,time\n";
    for (const std::string& cell : cells) text += cell + ",1\n";
    const Table table(scratch_.write(table_path, text), {"file"});
    Strings matches(cells.size(), "-");
    for (const auto& [path, rows] :
         group_rows_by_file(table, make_inputs(inputs), OtherFiles::kIgnore)) {
      for (const Index row : rows) matches[row] = path;
    }
    return matches;
  }

  // Also sets `notices_`.
  std::vector<Token> read_tokens(const std::string& path, const CorpusOptions& options = {},
                                 const BatchOptions& batch_options = {}) {
    SoundReader reader(path);
    const ChannelChoice choice = batch_options.channel != 0
                                     ? ChannelChoice{.channel = batch_options.channel}
                                     : choose_channel(reader, batch_options.reserved_channel);
    notices_.clear();
    return Corpus(Strings{path}, options)
        .tokens({.path = path,
                 .reader = reader,
                 .channel = choice.channel,
                 .competitor = choice.competitor,
                 .options = batch_options,
                 .notices = notices_});
  }

  std::vector<Token> read_generated_tokens(const Eigen::ArrayXXf& samples, const std::string& grid,
                                           const CorpusOptions& options = {},
                                           const BatchOptions& batch_options = {}) {
    scratch_.write("talk.wav", format_wav(samples));
    scratch_.write("talk.TextGrid", grid);
    return read_tokens("talk.wav", options, batch_options);
  }

  fs::path original_directory_ = fs::current_path();
  TemporaryDirectory scratch_;
  Strings notices_;
};

template <class Field>
std::vector<Field> list_field(const std::vector<Token>& tokens, Field Token::* field) {
  std::vector<Field> values;
  values.reserve(tokens.size());
  for (const Token& token : tokens) values.push_back(token.*field);
  return values;
}

using FileCells = CorpusFixture;

TEST_F(FileCells, MatchAPathItsSuffixOrABareName) {
  const Strings inputs{"x/a.wav", "y/a.wav", "y/b.1.flac"};
  EXPECT_THAT(match_cells({"b.1", "C:\\data\\y\\a.wav", "./x/a", "other"}, inputs),
              ElementsAre("y/b.1.flac", "y/a.wav", "x/a.wav", "-"));
  EXPECT_THAT([&] { match_cells({"a"}, inputs); }, fails_with("could be x/a.wav or y/a.wav"));
  EXPECT_THAT(match_cells({"a.flac", "x/a"}, {"a.wav", "a.flac", "x/a.wav"}),
              ElementsAre("a.flac", "x/a.wav"));
  EXPECT_THAT([&] { match_cells({"a", "x/a"}, {"x/a.wav"}); }, fails_with("could both be x/a.wav"));
}

TEST_F(FileCells, DoNotMatchAnotherSpeakersFileFromInsideItsDirectory) {
  create_files({"f01/one.wav", "m02/one.wav", "f01/day1/two.wav", "m02/day1/two.wav"});
  fs::current_path("m02");
  const Strings inputs{"one.wav", "day1/two.wav"};
  for (const std::string table : {"table.csv", "m02/table.csv"}) {
    EXPECT_THAT(match_cells({"f01/one", "f01/day1/two", "../f01/one.wav", "absent/one",
                             (scratch_ / "f01/day1/two.wav").string()},
                            inputs, table),
                Each("-"));
    EXPECT_THAT(match_cells({"m02/one", "../m02/day1/two.wav", "absent/day1/two"}, inputs, table),
                ElementsAre("one.wav", "day1/two.wav", "-"));
  }
  const fs::path table = scratch_.write("table.csv", "file,speaker,time\nf01/one,F01,0.5\n");
  EXPECT_THAT(read_marks(table, make_inputs(inputs)), IsEmpty());
  EXPECT_THAT([&] { SpeakerTable(table, make_inputs(inputs)); }, fails_with("none of the sounds"));
}

TEST_F(FileCells, MatchAfterTheCorpusMoves) {
  create_files({"study/ann/one.wav", "study/bob/one.wav"});
  const Strings inputs{"study/ann/one.wav", "study/bob/one.wav"};
  for (const std::string prefix : {"corpus/", "../corpus/", "/absent/corpus/", "D:\\corpus\\"}) {
    EXPECT_EQ(match_cells({prefix + "ann/one.wav", prefix + "bob/one.wav"}, inputs, "study/t.csv"),
              inputs);
  }
  const std::string absolute_path = (scratch_ / inputs[0]).string();
  EXPECT_THAT(match_cells({"/absent/study/ann/one.wav"}, {absolute_path}),
              ElementsAre(absolute_path));
  fs::current_path("study");
  EXPECT_THAT(match_cells({"corpus/bob/one.wav"}, {"./ann/one.wav", "./bob/one.wav"}),
              ElementsAre("./bob/one.wav"));
}

TEST_F(FileCells, MatchThroughALinkedDirectory) {
  create_files({"disk/s17/one.wav"});
  fs::create_directory_symlink("disk/s17", "bob");
  fs::current_path("bob");
  EXPECT_THAT(match_cells({"bob/one"}, {"one.wav"}), ElementsAre("one.wav"));
}

TEST_F(FileCells, IgnoreNormalFormAndLetterCaseUnlessBothSpellingsExist) {
  const std::string path = kDecomposedLower + "/" + kDecomposedLower + ".wav";
  EXPECT_THAT(match_cells({kComposedUpper + "/" + kComposedUpper + ".WAV"}, {path}),
              ElementsAre(path));
  create_files({"e.wav", "E.wav"});
  if (fs::equivalent("e.wav", "E.wav")) GTEST_SKIP() << "the file system ignores letter case";
  EXPECT_THAT(match_cells({"E", "e"}, {"e.wav", "E.wav"}), ElementsAre("E.wav", "e.wav"));
  EXPECT_THAT(match_cells({"E", "e"}, {"e.wav"}), ElementsAre("-", "e.wav"));
}

TEST_F(FileCells, GiveSortedMarksInTheTablesEncoding) {
  const fs::path table = scratch_.write("marks.csv", "file,time\n\xC9,2\n\xE9.wav,1\n");
  const std::string path = kComposedUpper + ".wav";
  EXPECT_THAT(read_marks(table, make_inputs({path}), "latin1"),
              ElementsAre(Pair(path, ElementsAre(1, 2))));
}

TEST_F(FileCells, TakeLinearTimeForOneNameInManyDirectories) {
  const auto measure_cpu_time = [&](int count) {
    std::string by_file = "file,speaker\n";
    std::string by_speaker = "speaker,channel\n";
    Strings paths;
    for (int k = 0; k < count; ++k) {
      paths.push_back(std::format("corpus/{}/one.wav", k));
      by_file += std::format("{0}/one,speaker{0}\n", k);
      by_speaker += std::format("speaker{},2\n", k);
    }
    const std::vector<Input> inputs = make_inputs(paths);
    const std::clock_t start = std::clock();
    const SpeakerTable names(scratch_.write("names.csv", by_file), inputs);
    const SpeakerTable channels(scratch_.write("channels.csv", by_speaker), inputs);
    for (int k = 0; k < count; ++k) {
      const std::string& name = names.find_speakers(paths[k]).front().name;
      EXPECT_EQ(name, std::format("speaker{}", k));
      EXPECT_EQ(channels.find_speaker(paths[k], name)->channel, 2);
    }
    return static_cast<double>(std::clock() - start);
  };
  // The ratio is 16 for linear time and 256 for quadratic time.
  EXPECT_LT(measure_cpu_time(16000) / measure_cpu_time(1000), 50);
}

using OutputNames = CorpusFixture;

TEST_F(OutputNames, KeepWhatDistinguishesInputsWithEqualStems) {
  const std::string upper = "x/" + kComposedUpper;
  const std::string lower = "y/" + kDecomposedLower;
  const auto outputs = name_outputs(
      make_inputs({upper + ".wav", lower + ".wav", "x/a.wav", "x/a.flac", "x/b.wav"}), "out", ".t");
  EXPECT_EQ(outputs.at(upper + ".wav"), "out/" + upper + ".t");
  EXPECT_EQ(outputs.at(lower + ".wav"), "out/" + lower + ".t");
  EXPECT_EQ(outputs.at("x/a.flac"), "out/a.flac.t");
  EXPECT_EQ(outputs.at("x/b.wav"), "out/b.t");
}

using FilePairs = CorpusFixture;

TEST_F(FilePairs, NeverJoinTwoSpeakersLeftoverFiles) {
  for (const auto& [first, second] : {std::pair<std::string, std::string>{"f01", "m02"},
                                      {"ann", "bob"},
                                      {"cy/day1", "di/day1"}}) {
    const Strings leftovers{first + "/list.wav", second + "/list.TextGrid"};
    create_files(leftovers);
    EXPECT_THAT(list_pairs(leftovers),
                ElementsAre(Pair(leftovers[0], "-"), Pair(leftovers[1], "-")));
    create_recordings({first + "/one", second + "/one"});
    for (const Strings& paths :
         {Strings{first, second},
          Strings{leftovers[0], first + "/one.wav", leftovers[1], second + "/one.TextGrid"}}) {
      EXPECT_THAT(
          list_pairs(paths),
          ElementsAre(Pair(leftovers[0], "-"), Pair(first + "/one.wav", first + "/one.TextGrid"),
                      Pair(leftovers[1], "-"),
                      Pair(second + "/one.wav", second + "/one.TextGrid")));
    }
  }
  create_files({"p1/list.wav", "p2/list.TextGrid"});
  EXPECT_THAT(list_pairs({"p1", "p2"}), Each(Pair(testing::_, "-")));
}

TEST_F(FilePairs, JoinMirroredTreesHoweverTheyAreGiven) {
  for (const std::string grids : {"aligned", "mfa_output"}) {
    const Strings files{"corpus/ann/one.wav",        "corpus/ann/list.wav",
                        "corpus/bob/one.wav",        grids + "/ann/one.TextGrid",
                        grids + "/ann/x.TextGrid",   grids + "/bob/one.TextGrid",
                        grids + "/bob/list.TextGrid"};
    create_files(files);
    for (const Strings& paths :
         {Strings{"corpus", grids}, files,
          Strings{"corpus/ann", "corpus/bob", grids + "/ann", grids + "/bob"}}) {
      auto pairs = list_pairs(paths);
      EXPECT_EQ(pairs[files[0]], files[3]);
      EXPECT_EQ(pairs[files[1]], "-");
      EXPECT_EQ(pairs[files[2]], files[5]);
      EXPECT_EQ(pairs[files[6]], "-");
    }
  }
}

TEST_F(FilePairs, JoinMirroredTreesWithOneFilePerDirectory) {
  const Strings nested{"in/a/a.wav", "in/b/b.wav", "out/a/a.TextGrid", "out/b/b.TextGrid"};
  create_files(nested);
  EXPECT_THAT(list_pairs(nested),
              ElementsAre(Pair(nested[0], nested[2]), Pair(nested[1], nested[3])));
  const Strings flat{"corpus/a.wav", "mfa_out/a.TextGrid"};
  create_files(flat);
  EXPECT_THAT(list_pairs(flat), ElementsAre(Pair(flat[0], flat[1])));
}

TEST_F(FilePairs, IgnoreFileTypeDirectories) {
  create_files({"ann/audio/one.wav", "ann/audio/list.wav", "ann/TextGrids/one.TextGrid",
                "bob/audio/one.wav", "bob/TextGrids/one.TextGrid", "bob/TextGrids/list.TextGrid"});
  for (const Strings& paths : {Strings{"ann", "bob"}, Strings{"ann/audio", "ann/TextGrids",
                                                              "bob/audio", "bob/TextGrids"}}) {
    auto pairs = list_pairs(paths);
    EXPECT_EQ(pairs["ann/audio/one.wav"], "ann/TextGrids/one.TextGrid");
    EXPECT_EQ(pairs["bob/audio/one.wav"], "bob/TextGrids/one.TextGrid");
    EXPECT_EQ(pairs["ann/audio/list.wav"], "-");
  }
}

TEST_F(FilePairs, IgnoreNormalFormAndLetterCase) {
  const std::string sound = "corpus/" + kComposedUpper + "/" + kComposedUpper + ".WAV";
  const std::string grid = "aligned/" + kDecomposedLower + "/" + kDecomposedLower + ".textgrid";
  create_files({sound, grid, kComposedUpper + ".wav", kDecomposedLower + ".TextGrid"});
  EXPECT_THAT(list_pairs({"corpus", "aligned"}), ElementsAre(Pair(sound, grid)));
  EXPECT_EQ(find_adjacent_grid(kComposedUpper + ".wav"), kDecomposedLower + ".TextGrid");
}

TEST_F(FilePairs, AreAmbiguousOnlyBetweenSounds) {
  create_files({"a.wav", "a.flac", "a.TextGrid", "b.wav", "b.lab", "b.TextGrid"});
  EXPECT_THAT(list_pairs({"a.wav", "a.flac", "b.lab", "b.wav"}),
              ElementsAre(Pair("a.flac", "-"), Pair("a.wav", "-"), Pair("b.lab", "-"),
                          Pair("b.wav", "b.TextGrid")));
}

using SpeakerNames = CorpusFixture;

TEST_F(SpeakerNames, ComeFromDirectoriesThatAreEvidentlyOnePersons) {
  EXPECT_THAT(list_layout_speakers({"ann/one", "ann/two", "bob/heed"}),
              ElementsAre("ann", "ann", "bob"));
  EXPECT_THAT(list_layout_speakers({"ann/ann_reading", "ann/audio/take2", "ann/word-list"}),
              Each("ann"));
  EXPECT_THAT(list_layout_speakers({"f01/heed", "f01/s1", "p225/p225_001", "p225/p225_002"}),
              ElementsAre("f01", "f01", "p225", "p225"));
  EXPECT_THAT(list_layout_speakers({"ann/day1/one", "ann/day1/two", "bob/day1/one"}),
              ElementsAre("ann/day1", "ann/day1", "bob/day1"));
  EXPECT_THAT(list_speakers({"corpus/ann", "corpus/bob"}),
              ElementsAre("ann/day1", "ann/day1", "bob/day1"));
}

TEST_F(SpeakerNames, ComeFromDirectoriesInStandardCorpusLayouts) {
  for (const Strings& stems :
       {Strings{"ann/ann_001", "ann/ann_002", "bob/bob_001", "bob/bob_002"},
        {"ann/heed", "ann/hod", "bob/heed", "bob/hod"},
        {"ann/arctic_a0001", "ann/arctic_a0002", "bob/arctic_a0001", "bob/arctic_a0002"}}) {
    EXPECT_THAT(list_layout_speakers(stems), ElementsAre("ann", "ann", "bob", "bob"));
  }
  EXPECT_THAT(
      list_layout_speakers({"dr1/fcjf0/sa1", "dr1/fcjf0/sa2", "dr1/fcjf0/si648", "dr1/fcjf0/sx37",
                            "dr1/mdab0/sa1", "dr1/mdab0/sa2"}),
      ElementsAre("dr1/fcjf0", "dr1/fcjf0", "dr1/fcjf0", "dr1/fcjf0", "dr1/mdab0", "dr1/mdab0"));
  EXPECT_THAT(list_layout_speakers({"19/198/19-198-0001", "19/198/19-198-0002"}),
              ElementsAre("19/198", "19/198"));
  EXPECT_THAT(list_layout_speakers({"ann/chat", "ann/interview1", "ann/reading", "ann/wordlist"}),
              ElementsAre("ann", "ann", "ann", "ann"));
  EXPECT_THAT(list_layout_speakers({"f01/F1_heed", "f01/hod", "f01/speaker_intro"}),
              ElementsAre("f01", "f01", "f01"));
}

TEST_F(SpeakerNames, ComeFromFilesInSessionAndGroupDirectories) {
  EXPECT_THAT(list_layout_speakers({"S1/ann", "S1/bob", "S2/ann", "S2/bob"}),
              ElementsAre("S1/ann", "S1/bob", "S2/ann", "S2/bob"));
  EXPECT_THAT(list_layout_speakers({"Lesetext/ann", "Lesetext/bob", "Liste/ann", "Liste/bob"}),
              ElementsAre("Lesetext/ann", "Lesetext/bob", "Liste/ann", "Liste/bob"));
  EXPECT_THAT(list_layout_speakers({"f20/anna", "f20/berta", "m60/carl", "m60/dirk"}),
              ElementsAre("anna", "berta", "carl", "dirk"));
  EXPECT_THAT(list_layout_speakers({"leeds/ann", "leeds/bob", "york/ann", "york/cy"}),
              ElementsAre("leeds/ann", "bob", "york/ann", "cy"));
}

TEST_F(SpeakerNames, OfAnOnlyTierDoNotMergeSpeakerDirectories) {
  for (const std::string tier :
       {"phones_en", "Phone tier", "target phones", "vowel segments", "English phones",
        "SpeakerA - phones", "spkB_phones", "utterance - phones", "default - phones",
        "Tier 1 - phones", "INF - phones"}) {
    EXPECT_THAT(list_layout_speakers({"f01/one", "m02/one"}, {tier}),
                ElementsAre(testing::StartsWith("f01"), testing::StartsWith("m02")))
        << tier;
  }
  EXPECT_THAT(list_layout_speakers({"ann/day1/one", "ann/day2/one"}, {"Ann - phones"}),
              ElementsAre("Ann", "Ann"));
}

TEST_F(SpeakerNames, ComeFromFilesInAnyOtherDirectory) {
  EXPECT_THAT(list_layout_speakers({"reading/f01", "reading/m02"}), ElementsAre("f01", "m02"));
  EXPECT_THAT(list_layout_speakers({"Lesetext/ann", "Lesetext/bob", "wordlist/ann"}),
              ElementsAre("Lesetext/ann", "bob", "wordlist/ann"));
  for (const Strings& stems : {Strings{"day1/one", "day1/two"},
                               {"london/01", "london/02"},
                               {"london/interview1", "london/interview2"},
                               {"london/f01_reading", "london/m02_reading"},
                               {"s01/f01", "s01/m02"},
                               {"f01/f01", "f01/interviewer"},
                               {"ann", "ann/one"},
                               {"audio/ann", "wav/ann"}}) {
    const Strings speakers = list_layout_speakers(stems);
    ASSERT_EQ(speakers.size(), 2);
    EXPECT_NE(fold_text(speakers[0]), fold_text(speakers[1])) << stems[0];
  }
}

TEST_F(SpeakerNames, ComeFromTiersAcrossFilesUnlessGeneric) {
  EXPECT_THAT(list_layout_speakers({"x", "y"}, {"Ann - phones", "M02 - phones"}),
              ElementsAre("Ann", "M02", "Ann", "M02"));
  for (const std::string name :
       {"Speaker 1", "SPEAKER_00", "spk2", "A", "2", "S1", "Interviewer", "CHI", "Sprecher B"}) {
    EXPECT_THAT(list_layout_speakers({"f01/one", "f01/two", "m02/one"}, {name + " - phones"}),
                ElementsAre("f01/" + name, "f01/" + name, "m02/" + name));
  }
  EXPECT_THAT(list_layout_speakers({"f01/x", "f01/y"}, {"A - phones", "B - phones"}),
              ElementsAre("x/A", "x/B", "y/A", "y/B"));
  EXPECT_THAT(list_layout_speakers({"x"}, {"A - phones", "B - phones"}), ElementsAre("A", "B"));
}

TEST_F(SpeakerNames, OfRepeatedTiersBelongToOneFile) {
  const Tier second = make_tier("phones", {{.start = 0.5, .end = 0.7, .text = "IY1"}});
  create_recordings({"corpus/f01/x", "corpus/f01/x (2)"});
  scratch_.write("corpus/f01/x.TextGrid", format_textgrid({make_tier("phones"), second}));
  EXPECT_THAT(list_speakers({"corpus"}), ElementsAre("f01", "x", "x (2) (2)"));
}

TEST_F(SpeakerNames, ComeFromThePattern) {
  const auto list_matches = [&](const Strings& stems, const std::string& pattern,
                                const Strings& tier_names = {"phones"}) {
    return list_layout_speakers(stems, tier_names, {.speaker_pattern = pattern});
  };
  EXPECT_THAT(list_matches({"day1/03a01", "day2/03b02", "day2/08a01"}, "^\\d\\d"),
              ElementsAre("03", "03", "08"));
  EXPECT_THAT(list_matches({"ann/day1/x", "ann/day2/y"}, "^([^/]+)/"), Each("ann"));
  EXPECT_THAT(list_matches({"ann/day1/x", "ann/day2/y"}, "^corpus/([^/]+)"), Each("ann"));
  EXPECT_THAT(list_matches({"Mu\u0308ller_1", "M\u00F6ller_1", "other"}, "(\\w+)_\\d+$"),
              ElementsAre("M\u00FCller", "M\u00F6ller", "other"));
  EXPECT_THAT(list_matches({"f01_x", "f01_y"}, "^(.*)_", {"Speaker 1 - phones"}), Each("f01"));
  EXPECT_THAT(list_matches({"f01_x"}, "^(.*)_", {"Ann - phones", "Bob - phones"}),
              ElementsAre("Ann", "Bob"));
  EXPECT_THAT([&] { list_matches({"x"}, "("); }, fails_with("`speaker_pattern` '(' is not"));
  EXPECT_THAT([&] { list_matches({"x"}, "\\d"); }, fails_with("matches none of the sounds"));
}

TEST_F(SpeakerNames, ComeFromTheTableWithOneSpellingEach) {
  const fs::path table =
      scratch_.write("who.csv", "file,speaker\nx,\xC9va\nx,Bob\ny,\xE9VA\ny,bob\n");
  const CorpusOptions options{.speakers = table, .encoding = "latin1"};
  const std::string eva = kComposedUpper + "va";
  EXPECT_THAT(list_layout_speakers({"x", "y"}, {"A - phones", "B - phones"}, options),
              ElementsAre(eva, "Bob", eva, "Bob"));
  EXPECT_THAT(list_layout_speakers({"x"}, {"BOB - phones", "phones"}, options),
              ElementsAre("Bob", eva));
  const Eigen::ArrayXf silence = Eigen::ArrayXf::Zero(kSampleRate);
  scratch_.write("who.csv", "file,speaker\ntalk,Ann\ntalk,Cy\n");
  const std::string grid = format_textgrid({make_tier("Ann - phones"), make_tier("Bob - phones")});
  EXPECT_THAT([&] { read_generated_tokens(silence, grid, options); },
              fails_with("'Ann', 'Cy', but its tiers are 'Ann - phones', 'Bob - phones'"));
}

TEST_F(SpeakerNames, HaveTheirSourceOnEachToken) {
  const Eigen::ArrayXf silence = Eigen::ArrayXf::Zero(kSampleRate);
  const auto get_source = [&](const std::string& tier, const CorpusOptions& options) {
    return read_generated_tokens(silence, format_textgrid({make_tier(tier)}), options)
        .at(0)
        .speaker_source;
  };
  const fs::path table = scratch_.write("who.csv", "file,speaker\ntalk,Ann\n");
  EXPECT_EQ(get_source("phones", {}), SpeakerSource::kFile);
  EXPECT_EQ(get_source("\xC9va - phones", {.encoding = "latin1"}), SpeakerSource::kTier);
  EXPECT_EQ(get_source("phones", {.speaker_pattern = "^t"}), SpeakerSource::kPattern);
  EXPECT_EQ(get_source("phones", {.speakers = table, .speaker_pattern = "^t"}),
            SpeakerSource::kTable);
}

using Overlap = CorpusFixture;

TEST_F(Overlap, IsFlaggedWhereAnotherSpeakerTalksWhateverIsSelected) {
  const std::string grid =
      format_textgrid({make_tier("M02 - phones", {{.start = 0.0, .end = 0.1, .text = "AA1"},
                                                  {.start = 0.2, .end = 0.303, .text = "AA1"},
                                                  {.start = 0.4, .end = 0.6, .text = "AA1"},
                                                  {.start = 0.7, .end = 0.9, .text = "AA1"}}),
                       make_tier("F01 - phones", {{.start = 0.01, .end = 0.3, .text = "sil"},
                                                  {.start = 0.3, .end = 0.35, .text = "IY1"},
                                                  {.start = 0.45, .end = 0.5, .text = "S"},
                                                  {.start = 0.71, .end = 0.9, .text = "IY1"}})});
  const auto list_overlapped_vowels = [&](const TokenSelection& selection) {
    std::vector<double> starts;
    for (const Token& token :
         read_generated_tokens(Eigen::ArrayXf::Zero(kSampleRate), grid, {.selection = selection})) {
      if (token.overlap && token.label_class == LabelClass::kVowel)
        starts.push_back(token.times.start);
    }
    return starts;
  };
  EXPECT_THAT(list_overlapped_vowels({}), ElementsAre(0.4, 0.7, 0.71));
  EXPECT_THAT(list_overlapped_vowels({.labels = {"AA"}}), ElementsAre(0.4, 0.7, 0.71));
  EXPECT_THAT(list_overlapped_vowels({.tier = "M02 - phones"}), ElementsAre(0.4, 0.7));
}

// Ann and Bob alternate, and both speak during the last interval.
class SpeakerChannels : public CorpusFixture {
 protected:
  std::map<std::string, int> choose_channels(const Eigen::ArrayXf& first,
                                             const Eigen::ArrayXf& second,
                                             const std::vector<Tier>& tiers,
                                             const CorpusOptions& options = {},
                                             const BatchOptions& batch_options = {}) {
    Eigen::ArrayXXf samples(first.size(), 2);
    samples << first + 1e-5F * noise(first.size(), 1), second + 1e-5F * noise(first.size(), 2);
    std::map<std::string, int> channels;
    for (const Token& token :
         read_generated_tokens(samples, format_textgrid(tiers, 0, 2), options, batch_options))
      channels[token.speaker] = token.channel;
    return channels;
  }

  static auto are_channels(int ann, int bob) {
    return ElementsAre(Pair("Ann", ann), Pair("Bob", bob));
  }

  const std::vector<Tier> tiers_{
      make_tier("Ann - phones", {{.start = 0, .end = 0.3, .text = "AA1"},
                                 {.start = 0.8, .end = 1.1, .text = "IY1"},
                                 {.start = 1.6, .end = 1.9, .text = "AA1"}}),
      make_tier("Bob - phones", {{.start = 0.4, .end = 0.7, .text = "AA1"},
                                 {.start = 1.2, .end = 1.5, .text = "IY1"},
                                 {.start = 1.6, .end = 1.9, .text = "AA1"}})};
  const Eigen::ArrayXf ann_ = synthesise_speech(tiers_[0].annotations, 210, 2);
  const Eigen::ArrayXf bob_ = synthesise_speech(tiers_[1].annotations, 120, 2);
};

TEST_F(SpeakerChannels, DoNotDependOnGainOrCrosstalk) {
  for (const float gain : {0.02F, 0.25F, 1.0F, 8.0F}) {
    for (const float crosstalk : {0.0F, 0.1F, 0.5F}) {
      SCOPED_TRACE(std::format("gain {}, crosstalk {}", gain, crosstalk));
      const Eigen::ArrayXf first = bob_ + crosstalk * ann_;
      const Eigen::ArrayXf second = gain * (ann_ + crosstalk * bob_);
      EXPECT_THAT(choose_channels(first, second, tiers_), are_channels(2, 1));
      EXPECT_THAT(notices_, IsEmpty());
      EXPECT_THAT(choose_channels(first, second, tiers_, {.selection = {.tier = "Ann - phones"}}),
                  ElementsAre(Pair("Ann", 2)));
      EXPECT_THAT(choose_channels(first, second, {tiers_[0]}), ElementsAre(Pair("Ann", 2)));
    }
  }
}

TEST_F(SpeakerChannels, FollowASoftSpeakerWhoseMicrophoneIsDominatedByTheOther) {
  EXPECT_THAT(choose_channels(bob_ + 0.02F * ann_, 0.2F * (ann_ + bob_), tiers_),
              are_channels(2, 1));
}

TEST_F(SpeakerChannels, AreNeverNoiseHumOrAnAttenuatedCopy) {
  const Eigen::ArrayXf speech = bob_ + 0.2F * ann_;
  for (const Eigen::ArrayXf& second :
       {Eigen::ArrayXf(0 * speech), Eigen::ArrayXf(0.02F * noise(speech.size(), 3)),
        Eigen::ArrayXf(0.01F * sine(300, 2, kSampleRate).samples), Eigen::ArrayXf(0.3F * speech)}) {
    EXPECT_THAT(choose_channels(speech, second, tiers_), are_channels(1, 1));
    EXPECT_THAT(choose_channels(speech, second, {tiers_[0]}), ElementsAre(Pair("Ann", 1)));
  }
}

TEST_F(SpeakerChannels, ObeyTheTableAndTheOptions) {
  const fs::path table = scratch_.write("who.csv", "speaker,channel\nANN,1\nbob,2\n");
  EXPECT_THAT(choose_channels(bob_, ann_, tiers_, {.speakers = table}), are_channels(1, 2));
  EXPECT_THAT(choose_channels(bob_, ann_, tiers_, {}, {.channel = 2}), are_channels(2, 2));
  EXPECT_THAT(choose_channels(bob_, ann_, tiers_, {}, {.reserved_channel = 2}), are_channels(1, 1));
}

class TimeBase : public CorpusFixture {
 protected:
  // The offset of a grid with one vowel, 0.2 s after its start.
  double find_offset(double grid_start, double grid_end, double sound_duration) {
    const std::vector<Token> tokens = read_generated_tokens(
        Eigen::ArrayXf::Zero(std::lround(sound_duration * kSampleRate)),
        format_textgrid(
            {make_tier("phones",
                       {{.start = grid_start + 0.2, .end = grid_start + 0.4, .text = "AA1"}})},
            grid_start, grid_end));
    EXPECT_EQ(tokens.at(0).times.start, grid_start + 0.2);
    return tokens.at(0).time_offset;
  }
};

TEST_F(TimeBase, OfAnExtractedPartStartsWithItsSound) {
  for (const double start : {2.0, 0.03, -0.5}) {
    EXPECT_EQ(find_offset(start, start + 1.4, 1.4), -start);
    EXPECT_THAT(notices_, IsEmpty());
  }
}

TEST_F(TimeBase, OfAPartialGridIsTheWholeSounds) {
  EXPECT_EQ(find_offset(2, 4, 4), 0);
  EXPECT_EQ(find_offset(0.0125, 3.98, 4), 0);
  EXPECT_THAT(notices_, IsEmpty());
  EXPECT_EQ(find_offset(2, 3, 4), 0);
}

TEST_F(TimeBase, OfAGridOnAnMp3IsThatOfTheDecoderThatGaveItsDuration) {
  const Eigen::ArrayXf samples = 0.1F * noise(20000, 1);
  SF_INFO info{};
  info.samplerate = kSampleRate;
  info.channels = 1;
  info.format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
  SNDFILE* file = sf_open("talk.mp3", SFM_WRITE, &info);
  ASSERT_NE(file, nullptr);
  sf_write_float(file, samples.data(), samples.size());
  sf_close(file);
  // Praat 6.3 decodes this file to 20687 samples, of which the first 1056 precede the sound.
  for (const auto& [grid_size, delay] : {std::pair{20687.0, 1056.0}, {20000.0, 0.0}}) {
    scratch_.write("talk.TextGrid",
                   format_textgrid({make_tier("phones")}, 0, grid_size / kSampleRate));
    EXPECT_NEAR(read_tokens("talk.mp3").at(0).time_offset, -delay / kSampleRate, 1e-9);
    EXPECT_THAT(notices_, IsEmpty());
  }
}

TEST_F(TimeBase, MismatchGivesAWarning) {
  EXPECT_EQ(find_offset(0, 1.4, 26), 0);
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("talk.TextGrid is shorter than its sound")));
  EXPECT_EQ(find_offset(0, 3, 1), 0);
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("talk.TextGrid is longer than its sound")));
}

TEST_F(TimeBase, OfTheRangeIsTheSounds) {
  const std::string grid =
      format_textgrid({make_tier("phones", {{.start = 2.1, .end = 2.3, .text = "AA1"},
                                            {.start = 2.3, .end = 2.4, .text = "S"},
                                            {.start = 2.4, .end = 2.6, .text = "IY1"},
                                            {.start = 2.6, .end = 3, .text = "UW1"}})},
                      2, 3);
  const std::vector<Token> tokens = read_generated_tokens(
      Eigen::ArrayXf::Zero(kSampleRate), grid, {}, {.range = {.start = 0.3, .end = 0.6}});
  EXPECT_THAT(list_field(tokens, &Token::label), ElementsAre("S", "IY1"));
  EXPECT_THAT(list_field(tokens, &Token::is_selected), ElementsAre(false, true));
}

}  // namespace
}  // namespace glottis::test
