#include "glottis/corpus/measure.hpp"

#include "batch/analysis_task.hpp"
#include "corpus/corpus_summary.hpp"
#include "corpus/corrections.hpp"
#include "corpus/measure_analysis.hpp"
#include "corpus/speaker_norms.hpp"
#include "corpus/vowel_columns.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

using VowelRecord = TokenRecord<MeasuredToken>;

// Makes the table from every file's record. The norms need all of a speaker's tokens, so the
// records are read twice, one at a time.
struct VowelTableBuilder {
  struct Speaker {
    std::string name;  // As it was first spelled.
    SpeakerNorms norms;
  };

  void operator()(const RecordReplay& replay, const BatchListener& listener,
                  TableStyle style) const {
    for (const std::string& text : corrections.notices()) {
      if (listener.notice) listener.notice(corrections.name(), text);
    }
    CorrectionsLog corrections_log;
    CorpusSummary summary(requested_labels);
    std::map<std::string, Speaker> speakers;  // By folded name.
    replay([&](const std::string& path, std::string_view bytes) {
      VowelRecord record(bytes);
      for (const std::string& error_message :
           corrections.apply(path, record.rows, &corrections_log)) {
        if (listener.failure) listener.failure(corrections.name(), error_message);
      }
      summary.add_file(record.unselected_counts);
      for (const MeasuredToken& row : record.rows) {
        speakers.try_emplace(fold_text(row.token.speaker), row.token.speaker)
            .first->second.norms.add(row);
        summary.add_token(row.token, row.reason);
      }
    });
    for (const std::string& text : corrections_log.format_notices()) {
      if (listener.notice) listener.notice(corrections.name(), text);
    }
    for (auto& [key, speaker] : speakers) speaker.norms.finalise();
    replay([&](const std::string& path, std::string_view bytes) {
      std::vector<MeasuredToken> rows = VowelRecord(bytes).rows;
      corrections.apply(path, rows);
      std::erase_if(rows, [](const MeasuredToken& row) { return !row.token.is_selected; });
      for (MeasuredToken& row : rows) {
        const Speaker& speaker = speakers.at(fold_text(row.token.speaker));
        row.token.speaker = speaker.name;
        row.norms = &speaker.norms;
      }
      deliver_table(columns.tabulate(rows, path), listener, style);
    });
    summary.check_speaker_sizes(listener);
    summary.report(listener, LabelClasses::kIncluded);
  }

  ColumnList<MeasuredToken> columns;
  Corrections corrections;
  std::vector<std::string> requested_labels;
};

Corrections load_corrections(const Corpus& corpus, const MeasureOptions& options) {
  if (options.corrections.empty()) {
    require(options.original_table.empty(),
            "`original_table` is '{}', but `corrections` is not set",
            options.original_table.string());
    return {};
  }
  CorrectionsOptions corrections_options{.encoding = corpus.get_options().encoding,
                                         .original_table = options.original_table,
                                         .previous_table = options.previous_table};
  for (const ColumnInfo& column : make_vowel_columns(options).get_schema())
    corrections_options.table_columns.push_back(column.name);
  return {options.corrections, corpus.sounds(), corrections_options};
}

}  // namespace

Job measure_job(const std::shared_ptr<const Corpus>& corpus, const MeasureOptions& options) {
  const StageOptions stages{.models = {.formants = validate_options(options).model}};
  compute_overlap_seconds(Stage::kFormants, stages);  // Validates the model.
  VowelTableBuilder builder{.columns = make_vowel_columns(options),
                            .corrections = load_corrections(*corpus, options),
                            .requested_labels = corpus->get_options().selection.labels};
  const auto create_task = [=](const FileContext& file) {
    // Every vowel is measured, so that the normalisation does not depend on the selection.
    TokenPlan plan = plan_tokens(*corpus, file, true);
    return make_analysis_task(
        file, MeasureAnalysis(std::move(plan.tokens), options), stages,
        {.encode = std::bind_front(VowelRecord::encode, plan.unselected_counts)}, plan.channels);
  };
  Job job{.columns = join_column_names(builder.columns.get_schema()),
          .create_task = create_task,
          .summarise = std::move(builder),
          .shards_by_speaker = true};
  attach_corpus(job, corpus);
  return job;
}

}  // namespace glottis
