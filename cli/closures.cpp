#include "commands.hpp"
#include "glottis/batch/tables.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class ClosuresCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {.name = "closures",
            .summary = "Find the instants at which the glottis closes",
            .example = "glottis closures recordings/ -o closures.csv"};
  }

  void declare_task_options(OptionList& options) override {
    options_.declare(options);
    declare_egg_channel(options, egg_channel_);
    declare_format(options);
  }

  Job make_job(Request& request) override {
    if (egg_channel_ != 0) {
      require(options_.method != ClosureMethod::kSedreams && batch.channel == 0,
              "--egg-channel takes no --method or --channel");
      options_.method = ClosureMethod::kEgg;
      batch.channel = egg_channel_;
    }
    require(options_.method != ClosureMethod::kEgg || batch.channel != 0,
            "--method egg needs --egg-channel");
    return closure_job(options_, name_praat_files(request, ".PointProcess"));
  }

  ClosureOptions options_;
  int egg_channel_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_closures_command() { return std::make_unique<ClosuresCommand>(); }

}  // namespace glottis::cli
