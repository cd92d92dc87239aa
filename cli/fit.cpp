#include <cmath>

#include "commands.hpp"
#include "glottis/batch/fit_table.hpp"
#include "glottis/bayes/plot.hpp"
#include "glottis/corpus/interval_jobs.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class FitCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {.name = "fit",
            .summary = "Fit a few periods of steady vowel, for precise formants with error bars",
            .example =
                "glottis fit vowel.wav                           # its steadiest segment\n  "
                "glottis fit talk.wav --start 2.85 --end 2.9 --plot fit.svg"};
  }

  void declare_task_options(OptionList& options) override {
    options_.declare(options);
    options.add("plot", plot_, "Also plot the fit of one input, as SVG");
    intervals_.declare(options);
    closures_.declare(options);
  }

  std::vector<Input> find_inputs(const std::vector<std::string>& paths) override {
    return intervals_.find_sounds_or_corpus(paths);
  }

  Job make_job(Request& request) override {
    const ClosureSource closures =
        closures_.make_source(request.inputs, intervals_.options.encoding, batch);
    if (intervals_.corpus) {
      require(plot_.empty(), "--plot shows one fit; choose its segment with --start and --end");
      return fit_interval_job(intervals_.corpus, options_, closures);
    }
    if (std::isfinite(batch.range.end)) options_.stretch = batch.range;
    if (plot_.empty()) return fit_job(options_, closures);
    const std::string title = std::filesystem::path(request.get_only_input("--plot")).filename();
    const OverwritePolicy overwrite = request.outputs.reserve_with_extension(plot_, ".svg");
    return fit_job(options_, closures, [=, this](std::span<const FormantFit> fits) {
      for (const FormantFit& fit : fits) write_file(plot_, plot_fit(fit, title), overwrite);
    });
  }

  CorpusArguments intervals_;
  FitOptions options_;
  ClosureArguments closures_;
  std::string plot_;
};

}  // namespace

std::unique_ptr<Command> make_fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace glottis::cli
