#include "corpus/vowel_columns.hpp"

#include "corpus/speaker_norms.hpp"
#include "corpus/token_cells.hpp"
#include "table/task_columns.hpp"

namespace glottis {
namespace {

using VowelColumns = ColumnList<MeasuredToken>;

ColumnList<Token> make_context_columns() {
  ColumnList<Token> columns = make_token_columns();
  columns.add_number(
      "duration", "s", 6, [](const Token& token) { return token.times.end - token.times.start; },
      "The end less the start");
  columns.add_text("vowel", &Token::vowel, "The label without its stress and position marks");
  columns.add_integer(
      "stress",
      [](const Token& token) { return token.stress.empty() ? kAbsent : token.stress[0] - '0'; },
      "0, 1 or 2, where the label marks it");
  columns.add_text("position", &Token::position,
                   "In the word: `initial`, `medial`, `final` or `whole`");
  columns.add_text("previous", &Token::previous,
                   "The neighbouring labels, empty at an unlabelled pause");
  columns.add_text("next", &Token::next, "The neighbouring labels, empty at an unlabelled pause");
  columns.add_integer("channel", &Token::channel, "The channel that was measured, from 1");
  return columns;
}

ColumnList<Token> make_identity_columns() {
  ColumnList<Token> columns;
  columns.add_text("token", &Token::id,
                   "An id that is unique in the file, by which a correction can name the token");
  columns.add_text(
      "class",
      [](const Token& token) { return kLabelClassNames[std::to_underlying(token.label_class)]; },
      "`vowel` or `unknown`; or `consonant` or `pause`, if those are selected. Only vowels count "
      "toward the normalisation.");
  columns.add_flag("overlap", &Token::overlap, "Whether another speaker talks during the token");
  columns.add_number("time_offset", "s", 6, &Token::time_offset,
                     "What to add to the TextGrid's times to get the sound's");
  return columns;
}

void add_point_columns(VowelColumns& columns, char quantity, const char* suffix,
                       double Formant::* field, std::string_view description) {
  for_each_point([&](std::size_t k, std::size_t point) {
    columns.add_number(
        point_column(quantity, k, point) + suffix, "Hz", 1,
        [=](const MeasuredToken& row) { return row.points[point].formants[k].*field; },
        description);
  });
}

void add_normalised_columns(VowelColumns& columns, bool has_all_points) {
  const auto add_method = [&](const char* suffix,
                              decltype(&SpeakerNorms::normalise_lobanov) normalise,
                              const char* unit, int decimals, const char* description) {
    for_each_point([&](std::size_t k, std::size_t point) {
      if (!has_all_points && point != kMiddlePoint) return;
      columns.add_number(
          point_column('f', k, point) + suffix, unit, decimals,
          [=](const MeasuredToken& row) {
            return (row.norms->*normalise)(k, row.points[point].formants[k].frequency);
          },
          description);
    });
  };
  add_method("_lobanov", &SpeakerNorms::normalise_lobanov, "", 3,
             "(F − mean) / sd, over the speaker's vowels (Lobanov 1971)");
  add_method("_nearey", &SpeakerNorms::normalise_nearey, "", 4,
             "F over the speaker's geometric mean of F1 to F3 (Nearey 1978)");
  add_method("_length", &SpeakerNorms::normalise_length, "Hz", 1,
             "F × the speaker's tract length / 17.5 cm");
}

}  // namespace

VowelColumns make_vowel_columns(const MeasureOptions& options) {
  using Row = MeasuredToken;
  VowelColumns columns;
  columns.append(make_context_columns(), &Row::token);
  columns.add_number(
      "f0", "Hz", 2, [](const Row& row) { return row.points[kMiddlePoint].f0; },
      "Pitch at the middle");
  add_point_columns(columns, 'f', "", &Formant::frequency,
                    "Formants at that percentage of the token, interpolated between frames");
  add_point_columns(columns, 'b', "", &Formant::bandwidth, "Their bandwidths");
  add_point_columns(columns, 'f', "_sd", &Formant::sd, "Their standard deviations");
  add_normalised_columns(columns, options.normalise_tracks);
  columns.add_number(
      "length_cm", "cm", 2, [](const Row& row) { return row.norms->get_length_cm(); },
      "The speaker's tract length, from their vowels");
  columns.add_flag(
      "outlier", [](const Row& row) { return row.norms->is_outlier(row); },
      "Whether ln F1 and ln F2 lie over 3.5 robust standard deviations (each at least 6%) from the "
      "medians of the speaker's vowel. It needs five tokens.");
  columns.add_flag("excluded", &Row::excluded, "Whether a correction excludes the token");
  columns.add_text("corrected", &Row::corrected, "The columns that hold your own values");
  columns.add_text("reason", &Row::reason, "Why values are missing. The row is always kept.");
  for (std::size_t k = 0; k < kMeasuredFormants; ++k) {
    for (int n = 0; n < options.dct; ++n) {
      columns.add_number(
          name_formant_column("f", k, "_dct" + std::to_string(n)), "Hz", 1,
          [index = k * options.dct + n](const Row& row) { return row.dct[index]; },
          "Coefficients of F(x) ≈ c0 + Σ ck·cos(kπx), from 20% to 80% of the token");
    }
  }
  // NOLINTBEGIN(bugprone-unchecked-optional-access): every selected token has what `options` ask
  // for.
  if (options.voice)
    columns.append(
        make_voice_columns(), [](const Row& row) -> auto& { return *row.voice; }, "voice_");
  if (options.fit)
    columns.append(make_fit_columns(), [](const Row& row) -> auto& { return *row.fit; }, "fit_");
  // NOLINTEND(bugprone-unchecked-optional-access)
  columns.append(make_identity_columns(), &Row::token);
  columns.add_text(
      "baseline", [](const Row& row) { return format_baseline(get_token_cells(row)); },
      "The row's measured `f0` and formants, encoded. Keep it in a copy that you correct.");
  return columns;
}

}  // namespace glottis
