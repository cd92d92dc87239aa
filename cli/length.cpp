#include <print>

#include "commands.hpp"
#include "glottis/batch/length_tables.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class LengthCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {.name = "length",
            .summary = "Estimate the length of the vocal tract",
            .example = "glottis length recordings/ --speakers speakers.csv -o lengths.csv"};
  }

  void declare_task_options(OptionList& options) override {
    options.add("frames", frames_, "One row for each 10 ms, not for each file");
    options.add("speakers", speakers_,
                "One row for each speaker in this table of file and speaker");
    declare_encoding(options, encoding_);
    options_.declare(options);
  }

  Job make_job(Request& request) override {
    require(!frames_ || speakers_.empty(), "give --frames or --speakers, not both");
    if (!speakers_.empty())
      return speaker_length_job(options_, speakers_, request.inputs, encoding_);
    return frames_ ? length_frames_job(options_) : length_job(options_);
  }

  LengthOptions options_;
  std::filesystem::path speakers_;
  std::string encoding_;
  bool frames_ = false;
};

class FitLengthCommand : public Command {
  [[nodiscard]] Help get_help() const override {
    return {.name = "fit-length",
            .summary = "Fit an estimator of tract length to your own measurements",
            .example =
                "glottis fit-length measured.csv -o mine.json\n  glottis length talk.wav "
                "--estimator mine.json",
            .inputs = "A table with the columns f1, f2, f3, length_cm and optionally f4"};
  }

  void declare(OptionList& options) override {
    options.add("output", output_, "The estimator to write, as JSON");
    declare_encoding(options, encoding_);
    declare_force(options, force_);
  }

  int run(const Invocation& invocation) override {
    if (invocation.inputs.size() != 1 || output_.empty())
      throw UsageError("fit-length takes one table, and -o");
    const OverwritePolicy overwrite =
        Outputs(force_, invocation.inputs).reserve_with_extension(output_, ".json");
    const TractTable table = read_tracts(invocation.inputs[0], encoding_);
    const LinearLength fitted = fit_linear_length(table.tracts, table.formants);
    fitted.save(output_, overwrite);
    const auto& [b1, b2, b3, b4] = fitted.coefficients;
    std::println("fitted F1 to F{} on {} of {} rows", table.formants, table.tracts.size(),
                 table.rows);
    std::println("coefficients {:.3f} {:.3f} {:.3f} {:.3f}\nrmse_cm {:.3f}", b1, b2, b3, b4,
                 fitted.rmse);
    return kExitSuccess;
  }

  std::string output_;
  std::string encoding_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_length_command() { return std::make_unique<LengthCommand>(); }
std::unique_ptr<Command> make_fit_length_command() { return std::make_unique<FitLengthCommand>(); }

}  // namespace glottis::cli
