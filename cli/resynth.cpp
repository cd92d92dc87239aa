#include "commands.hpp"
#include "common_options.hpp"
#include "console.hpp"
#include "glottis/armax/resynthesis.hpp"
#include "glottis/io/read_sound.hpp"
#include "outputs.hpp"

namespace glottis::cli {
namespace {

class ResynthCommand : public Command {
  [[nodiscard]] Help get_help() const override {
    return {.name = "resynth",
            .summary = "Rebuild a recording from its model, optionally with another voice",
            .example = "glottis resynth a.wav --pitch-scale 1.7 --length-scale 0.85 -o higher.wav",
            .inputs = "One sound file, or - for standard input"};
  }

  void declare(OptionList& options) override {
    options.add("output", output_, "The sound to write: .wav, .flac or .aiff");
    options_.declare(options);
    BatchOptions::declare_channel(options, channel_);
    declare_force(options, force_);
  }

  int run(const Invocation& invocation) override {
    if (invocation.inputs.size() != 1)
      throw UsageError("resynth takes one sound, got {}", invocation.inputs.size());
    const std::string& path = invocation.inputs[0];
    const OverwritePolicy overwrite = Outputs(force_, {path}).reserve_sound(output_);
    const Signal sound = read_sound(
        path, {.channel = channel_,
               .notice = [&](const std::string& text) { print_message(path + ": " + text); },
               .max_seconds = kMaxResynthesisSeconds});
    write_sound(output_, resynthesise(sound, options_), overwrite);
    return kExitSuccess;
  }

  std::string output_;
  ResynthesisOptions options_;
  int channel_ = 0;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_resynth_command() { return std::make_unique<ResynthCommand>(); }

}  // namespace glottis::cli
