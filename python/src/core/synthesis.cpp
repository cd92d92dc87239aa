// The tasks that synthesise sound or model a vocal tract.

#include "arrays.hpp"
#include "gil.hpp"
#include "glottis/armax/resynthesis.hpp"
#include "glottis/control/experiment.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "glottis/tract/tube.hpp"
#include "table/task_columns.hpp"
#include "task.hpp"

namespace glottis::python {
namespace {

struct SynthArguments {
  void declare(OptionList& list) {
    voice.declare(list);
    synthesis.declare(list);
  }

  VowelOptions voice;
  SynthesisOptions synthesis;
};

struct TubeArguments {
  void declare(OptionList& list) {
    list.add("lengths", lengths, {}, "Of each cylinder, in cm");
    list.add("areas", areas, {}, "Of each cylinder, in cm²");
    list.add("count", count, {.min = 0, .max = 64}, "The number of resonances");
    list.add("lossy", options.lossy, "Include the losses, without which the bandwidths are 0");
  }

  std::vector<double> lengths;
  std::vector<double> areas;
  int count = 4;
  TubeOptions options;
};

py::object run_synth(SynthArguments& arguments, const TaskInput& /*input*/) {
  return convert_to_array(
      compute_without_gil([&] { return synthesise_vowels(arguments.voice, arguments.synthesis); }));
}

py::object run_resynth(ResynthesisOptions& options, const TaskInput& input) {
  return convert_to_array(compute_without_gil([&] { return resynthesise(input.sound, options); }));
}

py::object run_control(Experiment& experiment, const TaskInput& /*input*/) {
  const ControlTrace trace = compute_without_gil([&] { return run_experiment(experiment); });
  py::dict fields;
  fields["columns"] = convert_to_arrays(make_control_columns().tabulate(trace.frames));
  fields["sound"] = convert_to_array(trace.sound);
  return fields;
}

py::object run_tube(TubeArguments& arguments, const TaskInput& /*input*/) {
  Tube tube;
  for (std::size_t index = 0; index < arguments.areas.size(); ++index)
    tube.sections.push_back(
        {.length = arguments.lengths.at(index), .area = arguments.areas[index]});
  ColumnList<Resonance> columns;
  columns.add_number("frequency", "Hz", 1, &Resonance::frequency, "The resonance's frequency");
  columns.add_number("bandwidth", "Hz", 1, &Resonance::bandwidth, "Its bandwidth");
  return convert_to_arrays(
      columns.tabulate(tube_resonances(tube, arguments.count, arguments.options)));
}

}  // namespace

void add_synthesis_tasks(py::dict& tasks) {
  tasks["synth"] = Task(run_synth);
  tasks["resynth"] = Task(run_resynth);
  tasks["control"] = Task(run_control);
  tasks["tube_resonances"] = Task(run_tube);
}

}  // namespace glottis::python
