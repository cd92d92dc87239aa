// The tasks that analyse one sound. Each returns the arguments of its class in glottis.results.

#include <algorithm>

#include "arrays.hpp"
#include "gil.hpp"
#include "glottis/analysis/combined.hpp"
#include "glottis/core/names.hpp"
#include "glottis/formants/formants.hpp"
#include "table/task_columns.hpp"
#include "task.hpp"

namespace glottis::python {
namespace {

template <class Row>
py::dict convert_rows(const ColumnList<Row>& columns, const std::vector<Row>& rows) {
  py::dict fields;
  fields["columns"] = convert_to_arrays(columns.tabulate(rows));
  return fields;
}

py::dict convert_source(const GlottalAnalysis& source) {
  py::dict fields = convert_rows(make_source_columns(), source.cycles);
  fields["flow"] = convert_to_array(source.flow);
  return fields;
}

template <class Result, class Options>
Result analyse_input(Result (*function)(SignalView, const Options&), const TaskInput& input,
                     const Options& options) {
  return compute_without_gil([&] { return function(input.sound, options); });
}

// The options of a pitch-synchronous analysis, and the caller's own GCI times.
template <class Options>
struct MarkedOptions {
  void declare(OptionList& list) {
    options.declare(list);
    list.add("closures", gci_times, {}, "Your own glottal closure instants, in seconds");
  }

  Options& apply_marks(const TaskInput& input) {
    if (input.settings.contains("closures")) options.closures = {.times = gci_times};
    return options;
  }

  Options options;
  std::vector<double> gci_times;
};

struct FitArguments {
  void declare(OptionList& list) {
    list.add("stretch", stretch, {},
             "The start and end of the segment to fit, in seconds (default: the steadiest)");
    marked.declare(list);
  }

  MarkedOptions<FitOptions> marked;
  std::vector<double> stretch;
};

constexpr std::array<std::string_view, 6> kCombinedTaskNames{"pitch",  "formants", "closures",
                                                             "source", "voice",    "length"};
constexpr std::array kCombinedTaskFlags{&CombinedOptions::pitch,    &CombinedOptions::formants,
                                        &CombinedOptions::closures, &CombinedOptions::source,
                                        &CombinedOptions::voice,    &CombinedOptions::length};

struct CombinedArguments {
  void declare(OptionList& list) { list.add("tasks", tasks, "The analyses to run"); }

  std::vector<std::string> tasks{kCombinedTaskNames.begin(), kCombinedTaskNames.end()};
};

py::object run_pitch(PitchOptions& options, const TaskInput& input) {
  return convert_rows(make_pitch_columns(), analyse_input(track_pitch, input, options));
}

py::object run_formants(MarkedOptions<FormantOptions>& options, const TaskInput& input) {
  return convert_rows(make_formant_columns(),
                      analyse_input(track_formants, input, options.apply_marks(input)));
}

py::object run_closures(ClosureOptions& options, const TaskInput& input) {
  return convert_rows(make_closure_columns(), analyse_input(find_closures, input, options));
}

py::object run_source(MarkedOptions<SourceOptions>& options, const TaskInput& input) {
  return convert_source(analyse_input(analyse_source, input, options.apply_marks(input)));
}

py::object run_voice(MarkedOptions<SourceOptions>& options, const TaskInput& input) {
  return convert_rows(make_voice_columns(),
                      {analyse_input(report_voice, input, options.apply_marks(input))});
}

py::object run_fit(FitArguments& arguments, const TaskInput& input) {
  FitOptions& options = arguments.marked.apply_marks(input);
  if (input.settings.contains("stretch")) {
    require(arguments.stretch.size() == 2, "`stretch` must be (start, end), got {} values",
            arguments.stretch.size());
    options.stretch = {.start = arguments.stretch[0], .end = arguments.stretch[1]};
  }
  return convert_rows(make_fit_columns(),
                      {make_fit_row(analyse_input(fit_formants, input, options))});
}

py::object run_length(LengthOptions& options, const TaskInput& input) {
  return convert_rows(make_length_columns(), {analyse_input(estimate_length, input, options)});
}

py::object run_length_frames(LengthOptions& options, const TaskInput& input) {
  return convert_rows(make_length_frame_columns(), analyse_input(track_length, input, options));
}

py::object run_invert(InverseOptions& options, const TaskInput& input) {
  return convert_rows(make_shape_columns(), analyse_input(invert, input, options));
}

py::object run_combined(CombinedArguments& arguments, const TaskInput& input) {
  CombinedOptions options;
  for (const std::string& name : arguments.tasks)
    options.*kCombinedTaskFlags.at(parse_enum<std::size_t>("tasks", name, kCombinedTaskNames)) =
        true;
  const CombinedResult result = analyse_input(analyse, input, options);
  py::dict results;
  if (options.pitch) results["pitch"] = convert_rows(make_pitch_columns(), result.pitch);
  if (options.formants) results["formants"] = convert_rows(make_formant_columns(), result.formants);
  if (options.closures) results["closures"] = convert_rows(make_closure_columns(), result.closures);
  if (options.source) results["source"] = convert_source(result.source);
  if (result.voice) results["voice"] = convert_rows(make_voice_columns(), {*result.voice});
  if (result.length) results["length"] = convert_rows(make_length_columns(), {*result.length});
  return results;
}

}  // namespace

void add_analysis_tasks(py::dict& tasks) {
  tasks["pitch"] = Task(run_pitch);
  tasks["formants"] = Task(run_formants);
  tasks["closures"] = Task(run_closures);
  tasks["source"] = Task(run_source);
  tasks["voice"] = Task(run_voice);
  tasks["fit"] = Task(run_fit);
  tasks["length"] = Task(run_length);
  tasks["length_frames"] = Task(run_length_frames);
  tasks["invert"] = Task(run_invert);
  tasks["analyse"] = Task(run_combined);
}

}  // namespace glottis::python
