#include "corpus/corrections.hpp"

#include <ctime>
#include <ranges>

#include "support/support.hpp"

namespace glottis::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Row = std::map<std::string, std::string>;
using Rows = std::vector<Row>;

constexpr double kLengthCm = 16.43;

/// Adjacent tokens of 0.1 s. Each `weights` gives other values, about 0.5% from the true ones.
std::vector<MeasuredToken> make_tokens(int weights, int token_count = 6) {
  Random random(weights);
  std::vector<MeasuredToken> tokens(token_count);
  for (int index = 0; index < token_count; ++index) {
    tokens[index].token = {.speaker = "ann",
                           .label = "AA1",
                           .vowel = "AA",
                           .times = {.start = index / 10.0, .end = (index + 1) / 10.0},
                           .id = std::format("t1_{}", 100 * index)};
    for (FormantFrame& point : tokens[index].points) {
      point.f0 = 120 + random.normal();
      for (std::size_t formant = 0; formant < kMeasuredFormants; ++formant) {
        const double frequency = 600 + 900.0 * static_cast<double>(formant) + 20 * (index % 6);
        point.formants[formant] = {.frequency = frequency * (1 + 0.005 * random.normal()),
                                   .bandwidth = 90 + 5 * random.normal(),
                                   .sd = 0.03 * frequency + random.normal()};
      }
    }
  }
  return tokens;
}

/// The tokens of a changed sound, in which every F2 is 30% higher.
std::vector<MeasuredToken> make_tokens_with_raised_f2() {
  std::vector<MeasuredToken> tokens = make_tokens(2);
  for (MeasuredToken& token : tokens) {
    for (FormantFrame& point : token.points) point.formants[1].frequency *= 1.3;
  }
  return tokens;
}

std::string format_number(double value, int decimals) {
  return is_present(value) ? std::format("{:.{}f}", value, decimals) : "";
}

/// The rows of a vowel table of format `version`.
Rows make_rows(const std::vector<MeasuredToken>& tokens, int version) {
  Rows rows;
  for (const MeasuredToken& token : tokens) {
    const TokenCells cells = get_token_cells(token);
    Row& row = rows.emplace_back(Row{{"file", "one.wav"},
                                     {"speaker", token.token.speaker},
                                     {"label", token.token.label},
                                     {"start", format_number(token.token.times.start, 6)},
                                     {"end", format_number(token.token.times.end, 6)},
                                     {"f0", format_number(cells.values[kF0Cell], 2)},
                                     {"length_cm", format_number(kLengthCm, 2)},
                                     {"excluded", token.excluded ? "1" : "0"},
                                     {"corrected", token.corrected}});
    for (std::size_t cell = 1; cell < kCellCount; ++cell) {
      const std::string& column = get_cell_column(cell);
      row[column] = format_number(cells.values[cell], 1);
      row['b' + column.substr(1)] = format_number(cells.bandwidths[cell], 1);
      row[column + "_sd"] = format_number(cells.sds[cell], 1);
      if (get_cell_point(cell) != kMiddlePoint) continue;
      row[column + "_length"] = format_number(cells.values[cell] * kLengthCm / 17.5, 1);
      row[column + "_nearey"] = format_number(cells.values[cell] / 1311.7, 4);
    }
    if (version < 2) continue;
    row["token"] = token.token.id;
    row["baseline"] = format_baseline(cells);
  }
  return rows;
}

std::string format_csv(const Rows& rows) {
  std::string text;
  const auto append_line = [&](auto&& cells) {
    for (const std::string& cell : cells) text += cell + ',';
    text.back() = '\n';
  };
  append_line(std::views::keys(rows[0]));
  for (const Row& row : rows) append_line(std::views::values(row));
  return text;
}

/// Rounds every measurement to a multiple of `step`.
Rows round_rows(Rows rows, double step) {
  for (auto& [column, text] : std::views::join(rows)) {
    const bool is_measurement = column.size() > 1 && column[1] >= '0' && column[1] <= '3';
    if (is_measurement && !text.empty())
      text = format_number(step * std::round(std::stod(text) / step), 0);
  }
  return rows;
}

Rows select_columns(Rows rows, const std::set<std::string>& columns) {
  for (Row& row : rows)
    std::erase_if(row, [&](auto& cell) { return !columns.contains(cell.first); });
  return rows;
}

struct Outcome {
  std::vector<MeasuredToken> tokens;
  std::vector<std::string> edits;  ///< Such as "2 f1_50=700" and "3 excluded", by token index.
  std::vector<std::string> errors;
  std::vector<std::string> notices;
};

class CorrectionsTest : public testing::Test {
 protected:
  Outcome apply_text(const std::string& text, std::vector<MeasuredToken> tokens = make_tokens(1)) {
    const Row known_columns = make_rows(make_tokens(1, 1), 2)[0];
    options_.table_columns = std::views::keys(known_columns) | std::ranges::to<std::vector>();
    const Corrections corrections(directory_.write("corrections.csv", text),
                                  std::array{Input{.path = "ann/one.wav"}}, options_);
    CorrectionsLog log;
    Outcome outcome{.errors = corrections.apply("ann/one.wav", tokens, &log)};
    outcome.notices = corrections.notices();
    std::ranges::move(log.format_notices(), std::back_inserter(outcome.notices));
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const TokenCells cells = get_token_cells(tokens[index]);
      for (std::size_t cell = 0; cell < kCellCount; ++cell) {
        if (!cells.corrected[cell]) continue;
        outcome.edits.push_back(std::format("{} {}={}", index, get_cell_column(cell),
                                            format_number(cells.values[cell], 1)));
      }
      if (tokens[index].excluded) outcome.edits.push_back(std::format("{} excluded", index));
    }
    outcome.tokens = std::move(tokens);
    return outcome;
  }

  Outcome apply_rows(const Rows& rows, int weights) {
    return apply_text(format_csv(rows), make_tokens(weights));
  }

  void write_previous_table(const Rows& rows) {
    options_.previous_table = directory_.write("vowels.csv", format_csv(rows));
  }

  TemporaryDirectory directory_;
  CorrectionsOptions options_;
};

/// Edits that only a baseline or the original table can distinguish from measurements.
Rows add_small_edits(Rows rows) {
  rows[0]["f0"] = "126.5";
  rows[1]["f2_35"] = "1561.3";
  rows[2]["f3_80"] = "";
  rows[3]["excluded"] = "1";
  return rows;
}

auto has_small_edits() {
  return ElementsAre("0 f0=126.5", "1 f2_35=1561.3", "2 f3_80=", "3 excluded");
}

TEST(Baseline, RoundTripsAndDetectsDamage) {
  MeasuredToken token = make_tokens(1)[0];
  token.points[0].formants[2] = {};
  correct_cell(token, get_cell(1, 1), 1500);
  const TokenCells cells = get_token_cells(token);
  std::string text = format_baseline(cells);
  EXPECT_THAT(text, testing::MatchesRegex("v2[0-9a-z]{68}"));
  for (char& character : text) character = static_cast<char>(std::toupper(character));
  const std::optional<TokenCells> baseline = parse_baseline(text);
  if (!baseline) FAIL() << "cannot parse baseline " << text;
  const TokenCells& parsed = *baseline;
  EXPECT_EQ(parsed.corrected, CellSet().set(get_cell(1, 1)));
  EXPECT_EQ(parsed.values[kF0Cell], cells.values[kF0Cell]);
  EXPECT_EQ(parsed.values[get_cell(2, 4)], cells.values[get_cell(2, 4)]);
  EXPECT_FALSE(is_present(parsed.values[get_cell(2, 0)]));
  for (std::size_t index = 0; index < text.size(); ++index) {
    std::string damaged = text;
    damaged[index] = damaged[index] == '7' ? '8' : '7';
    EXPECT_FALSE(parse_baseline(damaged)) << damaged;
  }
  EXPECT_FALSE(parse_baseline(text.substr(1)));
}

TEST_F(CorrectionsTest, TypedRowsNameATokenByIdOrTime) {
  const Outcome outcome = apply_text(
      "file,token,time,f0,f2,f3_20,exclude\none,t1_100,,99,1520,,\none,,0.25,,,none,\n"
      "one,T1_300,0.31,,,,yes\n");
  EXPECT_THAT(outcome.edits, ElementsAre("1 f0=99.0", "1 f2_50=1520.0", "2 f3_20=", "3 excluded"));
  EXPECT_THAT(outcome.errors, IsEmpty());
  EXPECT_THAT(outcome.notices, IsEmpty());
  EXPECT_FALSE(is_present(outcome.tokens[1].points[kMiddlePoint].formants[1].sd));
}

TEST_F(CorrectionsTest, TypedValueAppliesEvenIfItEqualsTheMeasurement) {
  const std::string value = make_rows(make_tokens(1), 1)[0]["f1_50"];
  EXPECT_THAT(apply_text("file,time,f1\none,0.05," + value).edits, ElementsAre("0 f1_50=" + value));
}

TEST_F(CorrectionsTest, RowsThatMatchNoTokenAreReported) {
  const Outcome outcome = apply_text(
      "file,token,time,speaker,label,f1\none,t1_7,,,,500\none,,9,,,500\none,t1_0,0.15,,,500\n"
      "one,,0.05,bob,,500\none,,0.05,,IY1,500\ntwo,,0.05,,,500\n");
  EXPECT_THAT(outcome.edits, IsEmpty());
  EXPECT_THAT(outcome.errors,
              ElementsAre(HasSubstr("no token 't1_7'"), HasSubstr("no token at 9 s"),
                          HasSubstr("but time is 0.15"), HasSubstr("speaker 'bob'"),
                          HasSubstr("label 'AA1', not 'IY1'")));
  EXPECT_THAT(outcome.notices, ElementsAre(HasSubstr("1 of its rows")));
}

TEST_F(CorrectionsTest, OverlappingTokensNeedAnIdOrSpeaker) {
  std::vector<MeasuredToken> tokens = make_tokens(1, 2);
  tokens[1].token = {
      .speaker = "bob", .label = "AA1", .times = {.start = 0.02, .end = 0.12}, .id = "t2_20"};
  EXPECT_THAT(apply_text("file,time,f1\none,0.05,500", tokens).errors,
              ElementsAre(HasSubstr("two tokens")));
  for (const std::string key :
       {"token\none,500,t2_20", "time,speaker\none,500,0.05,BOB", "start,end\none,500,0.02,0.12"})
    EXPECT_THAT(apply_text("file,f1," + key, tokens).edits, ElementsAre("1 f1_50=500.0"));
}

TEST_F(CorrectionsTest, ContradictionsAreReportedAndNotApplied) {
  const Outcome outcome = apply_text(
      "file,time,f1,f2,exclude,excluded\none,0.01,,,1,\none,0.02,,,0,\none,0.11,500,1400,,\n"
      "one,0.12,510,1400,,\none,0.21,,,0,1\none,0.31,,,1,0\n");
  EXPECT_THAT(outcome.edits, ElementsAre("1 f2_50=1400.0", "3 excluded"));
  EXPECT_THAT(outcome.errors, ElementsAre(HasSubstr("line 3: exclude is 0, but line 2"),
                                          HasSubstr("line 5: f1_50 is 510, but line 4"),
                                          HasSubstr("line 6: exclude is 0, but excluded is 1")));
}

TEST_F(CorrectionsTest, InvalidTablesAreRefused) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"file,f1\none,500", "'token', a 'time' or a 'start'"},
           {"file,time,f1_mid\none,0.05,500", "'f1_mid' cannot be corrected"},
           {"file,time,f1\none,0.05,", "no value"},
           {"file,time,f0\none,0.05,7", "f0 must be from 20 to 5000 Hz, got 7"},
           {"file,time,f1,f1_50\none,0.05,500,510", "two values"},
           {"file,time,exclude\none,0.05,maybe", "got 'maybe'"},
           {"file,token,f1,baseline\none,t1_0,500,v2abc", "baseline 'v2abc' is damaged"}})
    EXPECT_THAT([&] { apply_text(text); }, fails_with(message));
}

TEST_F(CorrectionsTest, UnusedColumnsAndEditsOfThemAreReported) {
  Rows rows = make_rows(make_tokens(1), 2);
  for (Row& row : rows) row["f2_50_fixed"] = row["exclude?"] = "";
  rows[1]["b1_50"] = "300";
  rows[0]["b1_50"] = format_number(std::stod(rows[0]["b1_50"]) + 0.3, 1);  // Another machine.
  rows[2]["label"] = "AO1";
  const Outcome outcome = apply_rows(rows, 1);
  EXPECT_THAT(outcome.edits, IsEmpty());
  EXPECT_THAT(outcome.notices, ElementsAre(HasSubstr("ignored: 'exclude?', 'f2_50_fixed'"),
                                           HasSubstr("(line 4 label, line 3 b1_50)")));
}

TEST_F(CorrectionsTest, BaselineGivesExactlyTheEditsWithAnyWeights) {
  const Rows table = make_rows(make_tokens(1), 2);
  const std::set<std::string> columns{"file",  "token",    "f0",      "f2_35",
                                      "f3_80", "excluded", "baseline"};
  for (const Rows& copy :
       {table, round_rows(table, 1), round_rows(table, 10), select_columns(table, columns)}) {
    for (const int weights : {1, 2}) {
      EXPECT_THAT(apply_rows(copy, weights).edits, IsEmpty());
      const Outcome outcome = apply_rows(add_small_edits(copy), weights);
      EXPECT_THAT(outcome.edits, has_small_edits());
      EXPECT_THAT(outcome.errors, IsEmpty());
      EXPECT_THAT(outcome.notices, IsEmpty());
    }
  }
}

TEST_F(CorrectionsTest, CorrectedTableKeepsItsEditsWhenEditedAgain) {
  Rows rows = make_rows(apply_rows(add_small_edits(make_rows(make_tokens(1), 2)), 2).tokens, 2);
  for (Row& row : rows) row.erase("corrected");
  EXPECT_THAT(apply_rows(rows, 3).edits, has_small_edits());
  rows[1]["f2_35"] = "1570";
  rows[3]["excluded"] = "0";
  EXPECT_THAT(apply_rows(rows, 3).edits, ElementsAre("0 f0=126.5", "1 f2_35=1570.0", "2 f3_80="));
}

TEST_F(CorrectionsTest, CopiedRowSurvivesChangesToTheGridAndSpeakerNames) {
  std::vector<MeasuredToken> tokens = make_tokens(2);
  tokens[0].token.times.end = tokens[1].token.times.start = 0.12;
  tokens[1].token.id = "t1_120";
  for (MeasuredToken& token : tokens) token.token.speaker = "F01";
  tokens.pop_back();
  const Outcome outcome =
      apply_text(format_csv(add_small_edits(make_rows(make_tokens(1), 2))), tokens);
  EXPECT_THAT(outcome.edits, has_small_edits());
  EXPECT_THAT(outcome.errors, IsEmpty());
}

TEST_F(CorrectionsTest, Version1CopyIsComparedWithTheOriginalTable) {
  const Rows table = make_rows(make_tokens(1), 1);
  options_.original_table = directory_.write("original.csv", format_csv(table));
  const std::set<std::string> columns{"file", "start", "end", "f0", "f2_35", "f3_80", "excluded"};
  for (const Rows& copy : {table, round_rows(table, 1), select_columns(table, columns)}) {
    const Outcome outcome = apply_rows(add_small_edits(copy), 2);
    EXPECT_THAT(outcome.edits, has_small_edits());
    EXPECT_THAT(outcome.errors, IsEmpty());
    EXPECT_THAT(outcome.notices, IsEmpty());
  }
  options_.original_table = directory_ / "corrections.csv";
  EXPECT_THAT([&] { apply_rows(table, 2); }, fails_with("must be the unedited vowel table"));
}

TEST_F(CorrectionsTest, PreviousOutputIsSavedOnceAndUsedByLaterRuns) {
  const Rows table = make_rows(make_tokens(1), 1);
  write_previous_table(table);
  Rows copy = add_small_edits(table);
  for (const int weights : {2, 2, 3}) {
    const Outcome outcome = apply_rows(copy, weights);
    EXPECT_THAT(outcome.edits, has_small_edits());
    EXPECT_THAT(outcome.errors, IsEmpty());
    write_previous_table(make_rows(outcome.tokens, 2));
  }
  EXPECT_EQ(read_bytes(directory_ / "corrections.original.csv"), format_csv(table));
  EXPECT_FALSE(exists(directory_ / "corrections.original-2.csv"));
  copy[5]["f1_20"] = "731.5";
  EXPECT_THAT(apply_rows(copy, 4).edits, Contains("5 f1_20=731.5"));
}

TEST_F(CorrectionsTest, PreviousOutputMayAlreadyHoldTheCorrections) {
  Rows copy = make_rows(make_tokens(1), 1);
  copy[1]["f2_35"] = "1561.3";
  write_previous_table(make_rows(apply_rows(copy, 1).tokens, 1));
  const Outcome outcome = apply_rows(copy, 2);
  EXPECT_THAT(outcome.edits, ElementsAre("1 f2_35=1561.3"));
  EXPECT_THAT(outcome.errors, IsEmpty());
}

TEST_F(CorrectionsTest, PreviousOutputOfOtherWeightsIsNotTheSource) {
  const Rows table = make_rows(make_tokens(1), 1);
  write_previous_table(make_rows(make_tokens(2), 2));
  for (const Rows& copy : {table, round_rows(table, 1),
                           select_columns(table, {"file", "start", "end", "f1_50", "f2_50"})})
    EXPECT_THAT(apply_rows(copy, 2).edits, IsEmpty());
  EXPECT_FALSE(exists(directory_ / "corrections.original.csv"));
}

TEST_F(CorrectionsTest, PreviousOutputThatWasItselfEditedHidesNoEdit) {
  Rows copy = make_rows(make_tokens(1), 1);
  copy[0]["f1_50"] = "633.3";
  copy[1]["f2_20"] = "1900";
  write_previous_table(copy);
  EXPECT_THAT(apply_rows(copy, 2).edits, ElementsAre("0 f1_50=633.3", "1 f2_20=1900.0"));
}

TEST_F(CorrectionsTest, TypedTableSavesNoPreviousOutput) {
  write_previous_table(make_rows(make_tokens(1), 2));
  EXPECT_THAT(apply_text("file,token,f1\none,t1_0,610").edits, ElementsAre("0 f1_50=610.0"));
  EXPECT_FALSE(exists(directory_ / "corrections.original.csv"));
}

TEST_F(CorrectionsTest, Version1CopyNeedsNoOriginalWhileTheMeasurementIsUnchanged) {
  const Rows table = make_rows(make_tokens(1), 1);
  for (Rows copy : {table, round_rows(table, 1)}) {
    copy[1]["f2_35"] = "1561.3";
    copy[2]["f3_80"] = "";
    copy[3]["f0"] = "100";
    const Outcome outcome = apply_rows(copy, 1);
    EXPECT_THAT(outcome.edits, ElementsAre("1 f2_35=1561.3", "2 f3_80=", "3 f0=100.0"));
    EXPECT_THAT(outcome.errors, IsEmpty());
  }
}

TEST_F(CorrectionsTest, RedundantColumnsProveEditsWithoutTheOriginal) {
  const Rows table = make_rows(make_tokens(1), 1);
  Rows without_length = table;
  for (Row& row : without_length) row["length_cm"] = row["f1_50_length"] = row["f2_50_length"] = "";
  for (Rows copy : {table, round_rows(table, 1), without_length}) {
    copy[0]["f1_50"] = "621.7";
    copy[1]["f2_65"] = "1523.4567";
    copy[2]["f3_80"] = "";
    copy[3]["corrected"] = "f1_20";
    copy[3]["f1_20"] = "661";
    const Outcome outcome = apply_rows(copy, 2);
    EXPECT_THAT(outcome.edits,
                ElementsAre("0 f1_50=621.7", "1 f2_65=1523.5", "2 f3_80=", "3 f1_20=661.0"));
    EXPECT_THAT(outcome.errors, IsEmpty());
    EXPECT_THAT(outcome.notices, Contains(AllOf(HasSubstr("taken as earlier measurements"),
                                                HasSubstr("`original_table`"))));
  }
}

TEST_F(CorrectionsTest, UnprovenValuesAreNeverDecidedSilently) {
  Rows copy = make_rows(make_tokens(1), 1);
  copy[0]["f2_20"] = "1900";
  copy[1]["f2_20"] = "1900.4";
  const Outcome outcome = apply_rows(copy, 2);
  EXPECT_THAT(outcome.edits, ElementsAre("0 f2_20=1900.0"));
  EXPECT_THAT(outcome.notices,
              Contains(AllOf(HasSubstr("applied as edits"), HasSubstr("(line 2 f2_20)"))));
  EXPECT_THAT(outcome.errors, ElementsAre(HasSubstr("line 3 f2_20: not applied")));
}

TEST_F(CorrectionsTest, ValueTypedWithoutItsDecimalIsAnEdit) {
  Rows copy = make_rows(make_tokens(1), 1);
  copy[0]["f2_20"] = "1520";
  EXPECT_THAT(apply_rows(copy, 2).edits, testing::ElementsAre("0 f2_20=1520.0"));
}

TEST_F(CorrectionsTest, RoundValueWithinTheErrorBarsIsNamed) {
  Rows copy = make_rows(make_tokens(1), 1);
  copy[0]["f2_20"] = "1520.0";
  const Outcome outcome = apply_rows(copy, 2);
  EXPECT_THAT(outcome.edits, IsEmpty());
  EXPECT_THAT(outcome.notices,
              Contains(AllOf(HasSubstr("multiples of 10"), HasSubstr("line 2 f2_20"))));
}

TEST_F(CorrectionsTest, PartlyMeasuredRowIsStillACopy) {
  std::vector<MeasuredToken> tokens = make_tokens(1, 1);
  for (const std::size_t point : {2, 3, 4}) tokens[0].points[point] = {};
  const Outcome outcome = apply_rows(make_rows(tokens, 1), 2);
  EXPECT_THAT(outcome.edits, IsEmpty());
  EXPECT_THAT(outcome.errors, IsEmpty());
}

TEST_F(CorrectionsTest, StaleValuesOfAChangedSoundDoNotBecomeCorrections) {
  std::vector<MeasuredToken> tokens = make_tokens(2);
  for (MeasuredToken& token : tokens) {
    for (FormantFrame& point : token.points) {
      for (Formant& formant : point.formants) formant.frequency *= 1.3;
    }
  }
  const Rows table = make_rows(make_tokens(1), 1);
  for (Rows copy : {table, round_rows(table, 1)}) {
    copy[4]["f2_50"] = "1700";
    EXPECT_THAT(apply_text(format_csv(copy), tokens).edits, ElementsAre("4 f2_50=1700.0"));
  }
}

TEST_F(CorrectionsTest, DistantValueInACopyOfAChangedSoundIsAmbiguous) {
  for (const auto& [column, text] :
       Row{{"f0", "60.01"}, {"f1_20", "900.5"}, {"f1_35", "903"}, {"f3_80", "3000"}}) {
    Rows copy = make_rows(make_tokens(1, 1), 1);
    copy[0][column] = text;
    const Outcome outcome = apply_text(format_csv(copy), make_tokens_with_raised_f2());
    EXPECT_THAT(outcome.edits, IsEmpty());
    EXPECT_THAT(outcome.errors,
                ElementsAre(AllOf(HasSubstr("line 2 " + column), HasSubstr("not applied"))));
  }
}

TEST_F(CorrectionsTest, ValueWithNoCurrentMeasurementIsAmbiguous) {
  std::vector<MeasuredToken> tokens = make_tokens(2, 1);
  tokens[0].points[0].formants[0] = {};
  Rows copy = make_rows(make_tokens(1, 1), 1);
  copy[0]["f1_20"] = "900.5";
  const Outcome outcome = apply_text(format_csv(copy), tokens);
  EXPECT_THAT(outcome.edits, IsEmpty());
  EXPECT_THAT(outcome.errors, ElementsAre(HasSubstr("line 2 f1_20: not applied")));
}

TEST_F(CorrectionsTest, StaleValuesInANarrowCopyOfAChangedSoundAreAmbiguous) {
  for (const int row_count : {1, 6, 18}) {
    Rows copy = select_columns(make_rows(make_tokens(1, row_count), 1),
                               {"file", "label", "start", "end", "f2_50"});
    for (Row& row : copy) row["f2_50"].back() = '2';  // No value is a whole number.
    std::vector<MeasuredToken> tokens = make_tokens(2, row_count);
    for (MeasuredToken& token : tokens) token.points[kMiddlePoint].formants[1].frequency *= 1.3;
    const Outcome outcome = apply_text(format_csv(copy), tokens);
    EXPECT_THAT(outcome.edits, IsEmpty());
    EXPECT_THAT(outcome.errors,
                ElementsAre(AllOf(HasSubstr("line 2 f2_50"), HasSubstr("not applied"))));
  }
}

TEST_F(CorrectionsTest, WholeNumberInANarrowRowIsAppliedAndReported) {
  const Outcome outcome = apply_text("file,start,end,f2_50\none,0,0.1,2245\n");
  EXPECT_THAT(outcome.edits, ElementsAre("0 f2_50=2245.0"));
  EXPECT_THAT(outcome.notices,
              ElementsAre(AllOf(HasSubstr("applied as edits"), HasSubstr("(line 2 f2_50)"))));
}

TEST_F(CorrectionsTest, NarrowCopyWithoutTheOriginalIsReportedAsAmbiguous) {
  const Rows table = select_columns(make_rows(make_tokens(1), 1),
                                    {"file", "start", "end", "f1_50", "f2_50", "f3_50"});
  for (Rows copy : {table, round_rows(table, 1)}) {
    copy[4]["f2_50"] = "2000";
    EXPECT_THAT(apply_rows(copy, 1).errors, IsEmpty());
    const Outcome outcome = apply_rows(copy, 2);
    EXPECT_THAT(outcome.edits, ElementsAre("4 f2_50=2000.0"));
    EXPECT_THAT(outcome.errors, ElementsAre(HasSubstr("`original_table`")));
  }
}

TEST_F(CorrectionsTest, EmptyCellsOfASparseTableMeanNoChange) {
  write_previous_table(make_rows(make_tokens(1), 1));
  const Outcome outcome =
      apply_text("file,start,end,f1_50,f2_50,exclude\none,0,0.1,610,,\none,0.1,0.2,,,1\n");
  EXPECT_THAT(outcome.edits, ElementsAre("0 f1_50=610.0", "1 excluded"));
  EXPECT_THAT(outcome.errors, IsEmpty());
}

TEST_F(CorrectionsTest, CoarselyRoundedTimesSelectNoOtherToken) {
  const Outcome outcome = apply_text("file,start,end,f1\none,0,0,500\none,0,1,500\n");
  EXPECT_THAT(outcome.edits, IsEmpty());
  EXPECT_THAT(outcome.errors, AllOf(Not(IsEmpty()), Each(HasSubstr("no token from"))));
}

TEST_F(CorrectionsTest, TimeIsLinearInTheRowCount) {
  const auto measure_cpu_seconds = [&](int row_count) {
    std::string text = "file,time,f1\n";
    for (int index = 0; index < row_count; ++index)
      text += std::format("one,{},500\n", index / 10.0 + 0.05);
    const std::vector<MeasuredToken> tokens = make_tokens(1, row_count);
    const std::clock_t start = std::clock();
    EXPECT_EQ(std::ssize(apply_text(text, tokens).edits), row_count);
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  // Quadratic time would give a ratio of 100.
  EXPECT_LT(measure_cpu_seconds(50000), 30 * measure_cpu_seconds(5000));
}

}  // namespace
}  // namespace glottis::test
