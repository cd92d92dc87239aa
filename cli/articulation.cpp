#include "commands.hpp"
#include "console.hpp"
#include "glottis/batch/articulation_tables.hpp"
#include "glottis/control/plots.hpp"
#include "glottis/synth/synthesise.hpp"
#include "table/task_columns.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class InvertCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {
        .name = "invert",
        .summary = "Find a path of vocal tract shapes that would make the sound",
        .example = "glottis invert vowel.wav -o shapes.csv --resynth again.wav --plot shapes.svg"};
  }

  void declare_task_options(OptionList& options) override {
    options.add("resynth", resynth_, "Also synthesise the shapes of one input to this sound file");
    options.add("plot", plot_, "Also plot the shapes of one input, as SVG");
    options_.declare(options);
  }

  Job make_job(Request& request) override {
    if (resynth_.empty() && plot_.empty()) return invert_job(options_);
    const std::string title =
        std::filesystem::path(request.get_only_input(plot_.empty() ? "--resynth" : "--plot"))
            .filename();
    if (!resynth_.empty()) request.outputs.reserve_sound(resynth_);
    if (!plot_.empty()) request.outputs.reserve_with_extension(plot_, ".svg");
    request.write_extra_outputs = [this, title,
                                   overwrite = request.outputs.get_overwrite_policy()] {
      if (!resynth_.empty()) write_sound(resynth_, speak_shapes(frames_), overwrite);
      if (!plot_.empty()) write_file(plot_, plot_shapes(frames_, title), overwrite);
    };
    return invert_job(options_, [this](std::span<const ShapeFrame> frames) {
      frames_.insert(frames_.end(), frames.begin(), frames.end());
      require(static_cast<double>(frames_.size()) * kMotorStep <= kMaxSynthesisSeconds,
              "--resynth and --plot take up to {} minutes; choose a part with --start and --end",
              kMaxSynthesisSeconds / 60);
    });
  }

  InverseOptions options_;
  std::string resynth_;
  std::string plot_;
  std::vector<ShapeFrame> frames_;
};

class ControlCommand : public Command {
  [[nodiscard]] Help get_help() const override {
    return {
        .name = "control",
        .summary = "Simulate a speaker who corrects for a disturbance",
        .example = "glottis control --vowels a,i,u --disturb push -o trace.csv --plot trace.svg",
        .inputs = nullptr};
  }

  void declare(OptionList& options) override {
    options.add("output", output_, "The trace to write (default: standard output)");
    experiment_.declare(options);
    options.add("sound", sound_, "Also write the synthesised speech to this file");
    options.add("plot", plot_, "Also plot the trace, as SVG");
    declare_force(options, force_);
    declare_spreadsheet(options, style_);
    options.add("quiet", quiet_, "Print no summary");
  }

  int run(const Invocation& invocation) override {
    const std::string_view disturbance = kDisturbanceNames[std::to_underlying(experiment_.disturb)];
    if (invocation.settings.contains("articulator") && disturbance != "block")
      throw UsageError("--articulator is for --disturb block, got {}", disturbance);
    if (invocation.settings.contains("strength") && disturbance != "push" && disturbance != "shift")
      throw UsageError("--strength is for --disturb push and shift, got {}", disturbance);
    Outputs outputs(force_);
    OutputFile table = outputs.open_text(output_);
    if (!sound_.empty()) outputs.reserve_sound(sound_);
    if (!plot_.empty()) outputs.reserve_with_extension(plot_, ".svg");

    const ControlTrace trace = check_usage([&] { return run_experiment(experiment_); });
    const std::string summary = std::format(
        "{}, gain {:.3g} (stable under {:.3g}): F1 and F2 settle {:.1f}% from their targets",
        disturbance, experiment_.gain.value_or(experiment_.feedback.compute_default_gain()),
        experiment_.feedback.compute_gain_limit(), 100 * compute_steady_state_error(trace));
    if (!sound_.empty()) write_sound(sound_, trace.sound, outputs.get_overwrite_policy());
    if (!plot_.empty())
      write_file(plot_, plot_experiment(trace, summary), outputs.get_overwrite_policy());
    const ColumnList<ControlFrame> columns = make_control_columns();
    table.write(
        format_table_header(join_column_names(columns.get_schema(FileColumn::kOmitted)), style_));
    table.write(format_csv_rows(columns.tabulate(trace.frames)));
    table.commit();
    if (!quiet_) print_message(summary);
    return kExitSuccess;
  }

  Experiment experiment_;
  std::string output_;
  std::string sound_;
  std::string plot_;
  TableStyle style_ = TableStyle::kPlain;
  bool force_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_invert_command() { return std::make_unique<InvertCommand>(); }
std::unique_ptr<Command> make_control_command() { return std::make_unique<ControlCommand>(); }

}  // namespace glottis::cli
