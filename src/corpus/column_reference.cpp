#include "corpus/column_reference.hpp"

#include "corpus/vowel_columns.hpp"
#include "table/task_columns.hpp"

namespace glottis {
namespace {

// Consecutive columns with one description share a row.
std::string format_section(std::string_view task, std::string_view introduction,
                           const std::vector<ColumnInfo>& schema) {
  std::string text = std::string("\n## `").append(task).append("`\n\n").append(introduction);
  text += "\n\n| Column | Unit | Meaning |\n|---|---|---|\n";
  for (std::size_t index = 0; index < schema.size(); ++index) {
    const ColumnInfo& column = schema[index];
    text += index > 0 && schema[index - 1].description == column.description ? ", `" : "| `";
    text += column.name + '`';
    if (index + 1 < schema.size() && schema[index + 1].description == column.description) continue;
    text.append(" | ")
        .append(column.type == ColumnType::kFlag ? "0 or 1" : column.unit)
        .append(" | ")
        .append(column.description)
        .append(" |\n");
  }
  return text;
}

}  // namespace

std::string format_column_reference() {
  return "# Columns\n\n`glottis columns` prints this page from the lists that the tables and "
         "Python's arrays are made from.\n"
         "A value that could not be measured is an empty cell, and NaN in Python. Python's results "
         "of one sound have no `file`.\n" +
         format_section("formants", "One row for each frame.",
                        make_formant_columns().get_schema()) +
         format_section("pitch", "One row for each frame.", make_pitch_columns().get_schema()) +
         format_section("closures", "One row for each glottal closure.",
                        make_closure_columns().get_schema()) +
         format_section("source",
                        "One row for each glottal cycle. [voice.md](voice.md#the-flow) defines the "
                        "measures of the flow.",
                        make_source_columns().get_schema()) +
         format_section("voice",
                        "One row for each file. With `--tier` or `--labels` it is one for each "
                        "interval, with `speaker`, `word`, `label`, `start` and `end` after "
                        "`file`.\n[voice.md](voice.md) defines the measures.",
                        make_voice_columns().get_schema()) +
         format_section(
             "fit",
             "One row for each file. With `--tier` or `--labels` it is one for each interval, with "
             "`speaker`, `word`, `label`, `interval_start` and `interval_end` after `file`.",
             make_fit_columns().get_schema()) +
         format_section("measure",
                        "One row for each token, here with `--dct 2`. `--normalise-tracks` gives "
                        "the normalised columns at all five points.\n`--voice` and `--fit` add "
                        "those tasks' columns, as `voice_jitter`, `fit_f1` and so on.",
                        make_vowel_columns({.dct = 2}).get_schema()) +
         format_section("length", "One row for each file.", make_length_columns().get_schema()) +
         format_section("length --frames", "One row for each frame.",
                        make_length_frame_columns().get_schema()) +
         format_section("length --speakers", "One row for each speaker.",
                        make_speaker_length_columns().get_schema(FileColumn::kOmitted)) +
         format_section("invert", "One row for each 5 ms.", make_shape_columns().get_schema()) +
         format_section("control", "One row for each 5 ms. The shape is the commanded one.",
                        make_control_columns().get_schema(FileColumn::kOmitted));
}

}  // namespace glottis
