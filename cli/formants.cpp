#include "commands.hpp"
#include "glottis/batch/tables.hpp"
#include "glottis/view/excerpt.hpp"
#include "live.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class FormantsCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {.name = "formants",
            .summary = "Track voicing, pitch, F1 to F4, bandwidths and error bars",
            .example = "glottis formants recordings/ -o tracks.csv"};
  }

  void declare_task_options(OptionList& options) override {
    options_.declare(options);
    closures_.declare(options);
    declare_encoding(options, encoding_);
    declare_format(options);
    options.add("plot", plot_, "Also plot one input's tracks on its spectrogram, as SVG");
    options.add("live", live_, "Print each frame at once, from files or from - for a pipe");
    options.add_nonzero("rate", raw_rate_, {.min = kMinSampleRate, .max = kMaxSampleRate},
                        "With --live -: the pipe is raw 16-bit mono at this rate");
  }

  int run(const Invocation& invocation) override {
    const bool is_piped = std::ranges::contains(invocation.inputs, kStandardInputPath);
    if (raw_rate_ != 0 && !(live_ && is_piped))
      throw UsageError("--rate is for sound piped to --live -");
    if (!live_) return TableCommand::run(invocation);
    constexpr std::array kLiveFlags{"live", "rate", "channel", "start", "end", "spreadsheet"};
    for (const auto& [flag, values] : invocation.settings) {
      if (!std::ranges::contains(kLiveFlags, flag)) throw UsageError("--live takes no --{}", flag);
    }
    if (is_piped && invocation.inputs.size() > 1)
      throw UsageError("with --live, piped sound must be the only input");
    check_time_range(batch.range);
    const std::vector<Input> inputs = find_sounds(invocation.inputs);
    std::vector<std::string> paths(inputs.size());
    std::ranges::transform(inputs, paths.begin(), &Input::path);
    OutputFile table = Outputs(force, paths).open_text(output);
    track_live(inputs, raw_rate_, batch, table);
    return kExitSuccess;
  }

  Job make_job(Request& request) override {
    require(closures_.marks.empty() || options_.uses_closures(),
            "--marks is for the qcp fits of --method dp and plp-dnn");
    return formant_job(options_, closures_.make_source(request.inputs, encoding_, batch),
                       name_praat_files(request, ".Formant"), prepare_plot(request));
  }

  RowObserver<FormantFrame> prepare_plot(Request& request) {
    if (plot_.empty()) return {};
    request.write_extra_outputs = [this, path = request.get_only_input("--plot"),
                                   overwrite =
                                       request.outputs.reserve_with_extension(plot_, ".svg")] {
      Excerpt excerpt = read_excerpt(path, batch, false);
      excerpt.frames = std::move(frames_);
      write_file(plot_, plot_tracks(excerpt), overwrite);
    };
    return [this](std::span<const FormantFrame> frames) {
      frames_.insert(frames_.end(), frames.begin(), frames.end());
      if (!frames_.empty()) check_view_duration(frames_.back().time - frames_.front().time);
    };
  }

  FormantOptions options_;
  ClosureArguments closures_;
  std::string encoding_;
  std::string plot_;
  std::vector<FormantFrame> frames_;
  bool live_ = false;
  int raw_rate_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_formants_command() { return std::make_unique<FormantsCommand>(); }

}  // namespace glottis::cli
