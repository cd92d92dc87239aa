#include "glottis/corpus/interval_jobs.hpp"

#include <ranges>

#include "analysis/source_analysis.hpp"
#include "analysis/voice_analysis.hpp"
#include "batch/analysis_task.hpp"
#include "corpus/corpus_summary.hpp"
#include "table/task_columns.hpp"

namespace glottis {
namespace {

template <class Result>
struct IntervalRow {
  Token token;
  Result result;

  friend void serialise(auto& archive, IntervalRow& row) { archive(row.token, row.result); }
};

template <class Summary>
Job make_interval_job(const std::shared_ptr<const Corpus>& corpus, const Summary& summary,
                      const StageOptions& stages, const ClosureSource& closures,
                      const ColumnList<typename Summary::Row>& result_columns,
                      std::string_view time_prefix) {
  using Row = IntervalRow<typename Summary::Row>;
  static_cast<void>(summary.get_overlap_seconds(stages));  // Validates the models.
  ColumnList<Row> columns;
  columns.append(make_token_columns(time_prefix), &Row::token);
  columns.append(result_columns, &Row::result);
  const auto create_task = [=](const FileContext& file) {
    const auto plan = std::make_shared<const TokenPlan>(plan_tokens(*corpus, file, false));
    const auto encode = [plan](std::span<const typename Summary::Row> results) {
      std::vector<Row> rows;
      for (const auto& [token, result] : std::views::zip(plan->tokens, results))
        rows.push_back({.token = token, .result = result});
      return TokenRecord<Row>::encode(plan->unselected_counts, rows);
    };
    return make_analysis_task(
        file,
        IntervalAnalysis(summary, plan->tokens | std::views::transform(locate_token) |
                                      std::ranges::to<std::vector>()),
        add_marks(stages, closures, file), {.encode = encode}, plan->channels);
  };
  const auto summarise = [=](const RecordReplay& replay, const BatchListener& listener,
                             TableStyle style) {
    CorpusSummary counts(corpus->get_options().selection.labels);
    replay([&](const std::string& path, std::string_view bytes) {
      TokenRecord<Row> record(bytes);
      counts.add_file(record.unselected_counts);
      for (Row& row : record.rows) {
        if constexpr (std::is_same_v<typename Summary::Row, FitRow>)
          row.result.shift(-row.token.time_offset);
        counts.add_token(row.token);
      }
      deliver_table(columns.tabulate(record.rows, path), listener, style);
    });
    counts.report(listener, LabelClasses::kOmitted);
  };
  Job job{.columns = join_column_names(columns.get_schema()),
          .create_task = create_task,
          .summarise = summarise};
  attach_corpus(job, corpus);
  return job;
}

}  // namespace

Job voice_interval_job(const std::shared_ptr<const Corpus>& corpus, const SourceOptions& options,
                       const ClosureSource& closures) {
  return make_interval_job(corpus, VoiceAnalysis(), make_stage_options(options), closures,
                           make_voice_columns(), "");
}

Job fit_interval_job(const std::shared_ptr<const Corpus>& corpus, const FitOptions& options,
                     const ClosureSource& closures) {
  return make_interval_job(corpus, IntervalFitAnalysis(options), make_stage_options(options),
                           closures, make_fit_columns(), "interval_");
}

}  // namespace glottis
