#include "glottis/corpus/measure.hpp"
#include "commands.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class MeasureCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {.name = "measure",
            .summary = "Make a table of vowels from sounds and their TextGrids",
            .example = "glottis measure corpus/ -o vowels.csv",
            .inputs = "Directories, sounds or TextGrids"};
  }

  void declare_task_options(OptionList& options) override {
    corpus_.declare(options);
    options_.declare(options);
  }

  std::vector<Input> find_inputs(const std::vector<std::string>& paths) override {
    return corpus_.find_corpus(paths);
  }

  Job make_job(Request& request) override {
    if (is_named_output(output)) {
      options_.previous_table = output;
      prepare_settings_file(request);
    }
    return measure_job(corpus_.corpus, options_);
  }

  void prepare_settings_file(Request& request) const {
    Settings settings = request.invocation.settings;
    settings["input"] = request.invocation.inputs;
    const std::string path = choose_settings_path(output);
    // A table's own settings are replaced with it.
    const OverwritePolicy overwrite =
        find_file_identity(path) ? OverwritePolicy::kReplace : request.outputs.reserve_file(path);
    request.write_extra_outputs = [=, this] {
      write_file(path, format_settings_json("measure", settings, output), overwrite);
    };
  }

  MeasureOptions options_;
  CorpusArguments corpus_;
};

}  // namespace

std::unique_ptr<Command> make_measure_command() { return std::make_unique<MeasureCommand>(); }

}  // namespace glottis::cli
