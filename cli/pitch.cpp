#include "commands.hpp"
#include "glottis/batch/tables.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class PitchCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {.name = "pitch",
            .summary = "Track pitch from 50 to 1000 Hz, with no range to set",
            .example = "glottis pitch recordings/ -o pitch.csv"};
  }

  void declare_task_options(OptionList& options) override {
    options_.declare(options);
    declare_format(options);
  }

  Job make_job(Request& request) override {
    return pitch_job(options_, name_praat_files(request, ".PitchTier"));
  }

  PitchOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_pitch_command() { return std::make_unique<PitchCommand>(); }

}  // namespace glottis::cli
