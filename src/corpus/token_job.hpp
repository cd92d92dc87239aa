#pragma once

#include <array>
#include <memory>
#include <vector>

#include "analysis/fit_analysis.hpp"
#include "batch/record.hpp"
#include "glottis/batch/job.hpp"
#include "glottis/corpus/corpus.hpp"
#include "table/column_list.hpp"

/// What the jobs on a corpus share. Their rows each have a `token`.
namespace glottis {

/// By `LabelClass`.
using LabelCounts = std::array<Index, kLabelClassNames.size()>;

/// The part of a file that a job analyses.
struct TokenPlan {
  std::vector<Token> tokens;
  LabelCounts unselected_counts{};
  std::vector<int> channels;
};

/// The selected tokens; with `includes_vowels`, every vowel too.
TokenPlan plan_tokens(const Corpus& corpus, const FileContext& file, bool includes_vowels);

/// In the sound's time.
inline Interval locate_token(const Token& token) {
  return {.times = token.times.shift(token.time_offset), .channel = token.channel};
}

/// Sets the fields of `job` that come from the corpus alone.
void attach_corpus(Job& job, const std::shared_ptr<const Corpus>& corpus);

/// `speaker`, `word`, `label`, and the start and end after `time_prefix`.
ColumnList<Token> make_token_columns(std::string_view time_prefix = "");

void serialise(auto& archive, Token& token) {
  archive(token.speaker, token.word, token.label, token.vowel, token.vowel_key, token.stress,
          token.position, token.previous, token.next, token.times, token.channel, token.id,
          token.label_class, token.is_selected, token.is_case_sensitive, token.overlap,
          token.speaker_source, token.time_offset);
}

void serialise(auto& archive, FitRow& row) { archive(row.values, row.reason); }

/// A file's record.
template <class Row>
struct TokenRecord {
  static std::string encode(const LabelCounts& unselected_counts, std::span<const Row> rows) {
    RecordWriter writer;
    writer(unselected_counts);
    for (const Row& row : rows) writer(row);
    return std::move(writer.bytes);
  }

  explicit TokenRecord(std::string_view bytes) {
    RecordReader reader(bytes);
    reader(unselected_counts);
    while (!reader.bytes.empty()) reader(rows.emplace_back());
  }

  LabelCounts unselected_counts{};
  std::vector<Row> rows;
};

}  // namespace glottis
