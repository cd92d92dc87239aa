// The jobs whose rows depend on one file alone.

#include "analysis/frame_analyses.hpp"
#include "analysis/inverse_analysis.hpp"
#include "analysis/length_analysis.hpp"
#include "analysis/source_analysis.hpp"
#include "analysis/voice_analysis.hpp"
#include "batch/analysis_task.hpp"
#include "batch/praat_writer.hpp"
#include "glottis/batch/articulation_tables.hpp"
#include "glottis/batch/fit_table.hpp"
#include "glottis/batch/length_tables.hpp"
#include "glottis/batch/source_tables.hpp"
#include "table/task_columns.hpp"

namespace glottis {
namespace {

template <class Row>
auto make_csv_encoder(std::shared_ptr<const ColumnList<Row>> columns, const FileContext& file) {
  return [columns = std::move(columns), path = file.path,
          style = file.options.style](std::span<const Row> rows) {
    return format_csv_rows(columns->tabulate(rows, path), style);
  };
}

template <class Row>
std::shared_ptr<const ColumnList<Row>> make_shared_columns(ColumnList<Row> columns) {
  return std::make_shared<const ColumnList<Row>>(std::move(columns));
}

Job::ListNames list_paths(const OutputFiles& files) {
  if (files.paths.empty()) return nullptr;
  return [paths = files.paths](const std::string& sound) {
    return std::vector{paths.at(sound).string()};
  };
}

template <Analysis A>
Job make_table_job(const A& analysis, const StageOptions& stages,
                   const ColumnList<typename A::Row>& columns, const ClosureSource& closures = {},
                   const RowObserver<typename A::Row>& observer = {}) {
  static_cast<void>(analysis.get_overlap_seconds(stages));  // Validates the models.
  return {.columns = join_column_names(columns.get_schema()),
          .create_task = [=, columns = make_shared_columns(columns)](const FileContext& file) {
            return make_analysis_task(
                file, analysis, add_marks(stages, closures, file),
                {.encode = make_csv_encoder(columns, file), .observe = observer});
          }};
}

template <Analysis A, class Format>
Job make_praat_job(const A& analysis, const StageOptions& stages, Format format,
                   const OutputFiles& files, const ClosureSource& closures = {},
                   const RowObserver<typename A::Row>& observer = {}) {
  static_cast<void>(analysis.get_overlap_seconds(stages));  // Validates the models.
  const auto create_task = [=](const FileContext& file) {
    const auto writer = std::make_shared<PraatWriter<Format>>(file, format, files);
    const auto observe = [=](std::span<const typename A::Row> rows) {
      writer->append(rows);
      if (observer) observer(rows);
    };
    return make_analysis_task(file, analysis, add_marks(stages, closures, file),
                              {.observe = observe, .finish = [=] { writer->commit(); }});
  };
  return {.create_task = create_task, .list_outputs = list_paths(files)};
}

// Silence until the start of the range keeps the flow aligned with its recording.
std::shared_ptr<SoundWriter> open_flow(const FileContext& file, const OutputFiles& flows) {
  const int sample_rate = file.reader.rate();
  auto writer = std::make_shared<SoundWriter>(flows.prepare_path(file.path), sample_rate,
                                              flows.overwrite, SoundContent::kGlottalFlow);
  Index remaining = find_first_sample(file.options.range.start, sample_rate);
  const std::vector<float> silence(std::min<Index>(remaining, sample_rate));
  for (; remaining > 0; remaining -= std::ssize(silence))
    writer->write(std::span(silence).first(std::min(remaining, std::ssize(silence))));
  return writer;
}

}  // namespace

Job formant_job(const FormantOptions& options, const ClosureSource& closures,
                const std::optional<OutputFiles>& praat,
                const RowObserver<FormantFrame>& observer) {
  const StageOptions stages = make_stage_options(options);
  const FormantAnalysis analysis(options);
  const ClosureSource used_closures = options.uses_closures() ? closures : ClosureSource();
  return praat ? make_praat_job(analysis, stages, PraatFormant{options.step}, *praat, used_closures,
                                observer)
               : make_table_job(analysis, stages, make_formant_columns(options.step), used_closures,
                                observer);
}

Job pitch_job(const PitchOptions& options, const std::optional<OutputFiles>& praat) {
  const StageOptions stages = make_stage_options(options);
  return praat ? make_praat_job(PitchAnalysis(options), stages, PraatPitchTier(), *praat)
               : make_table_job(PitchAnalysis(options), stages, make_pitch_columns(options.step));
}

Job closure_job(const ClosureOptions& options, const std::optional<OutputFiles>& praat) {
  const StageOptions stages = make_stage_options(options);
  return praat ? make_praat_job(ClosureAnalysis(), stages, PraatPointProcess(), *praat)
               : make_table_job(ClosureAnalysis(), stages, make_closure_columns());
}

Job source_job(const SourceOptions& options, const ClosureSource& closures,
               const OutputFiles& flows) {
  const StageOptions stages = make_stage_options(options);
  Job job = make_table_job(SourceAnalysis(), stages, make_source_columns(), closures);
  if (flows.paths.empty()) return job;
  job.create_task = [=, columns =
                            make_shared_columns(make_source_columns())](const FileContext& file) {
    const std::shared_ptr<SoundWriter> flow = open_flow(file, flows);
    return make_analysis_task(
        file, SourceAnalysis{[=](std::span<const float> samples) { flow->write(samples); }},
        add_marks(stages, closures, file),
        {.encode = make_csv_encoder(columns, file), .finish = [=] { flow->commit(); }});
  };
  job.list_outputs = list_paths(flows);
  return job;
}

Job voice_job(const SourceOptions& options, const ClosureSource& closures) {
  return make_table_job(VoiceAnalysis(), make_stage_options(options), make_voice_columns(),
                        closures);
}

Job fit_job(const FitOptions& options, const ClosureSource& closures,
            const RowObserver<FormantFit>& observer) {
  const auto columns = make_shared_columns(make_fit_columns());
  return {.columns = join_column_names(columns->get_schema()),
          .create_task = [=, stages = make_stage_options(options)](const FileContext& file) {
            const StageOptions file_stages = add_marks(stages, closures, file);
            const auto encode =
                [encode_rows = make_csv_encoder(columns, file)](std::span<const FormantFit> fits) {
                  return encode_rows(std::array{make_fit_row(fits.front())});
                };
            return make_analysis_task(file, FitAnalysis(options, file_stages.gci.marks),
                                      file_stages, {.encode = encode, .observe = observer});
          }};
}

Job length_job(const LengthOptions& options) {
  return make_table_job(LengthAnalysis(options), {}, make_length_columns());
}

Job length_frames_job(const LengthOptions& options) {
  return make_table_job(LengthFrameAnalysis(options), {}, make_length_frame_columns());
}

Job invert_job(const InverseOptions& options, const RowObserver<ShapeFrame>& observer) {
  return make_table_job(InverseAnalysis(options), {}, make_shape_columns(), {}, observer);
}

}  // namespace glottis
