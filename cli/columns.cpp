#include "commands.hpp"
#include "common_options.hpp"
#include "corpus/column_reference.hpp"
#include "outputs.hpp"

namespace glottis::cli {
namespace {

class ColumnsCommand : public Command {
  [[nodiscard]] Help get_help() const override {
    return {.name = "columns",
            .summary = "Describe the columns of every task's table",
            .example = "glottis columns -o columns.md",
            .inputs = nullptr};
  }

  void declare(OptionList& options) override {
    options.add("output", output_, "The Markdown file to write (default: standard output)");
    declare_force(options, force_);
  }

  int run(const Invocation& /*invocation*/) override {
    OutputFile file = Outputs(force_).open_text(output_);
    file.write(format_column_reference());
    file.commit();
    return kExitSuccess;
  }

  std::string output_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_columns_command() { return std::make_unique<ColumnsCommand>(); }

}  // namespace glottis::cli
