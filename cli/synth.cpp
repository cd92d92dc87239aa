#include "commands.hpp"
#include "common_options.hpp"
#include "glottis/io/sound_file.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "outputs.hpp"

namespace glottis::cli {
namespace {

class SynthCommand : public Command {
  [[nodiscard]] Help get_help() const override {
    return {.name = "synth",
            .summary = "Make vowels whose formants and pitch are known exactly",
            .example = "glottis synth --vowels a,i,u --f0 130,100 --duration 1 -o vowels.wav",
            .inputs = nullptr};
  }

  void declare(OptionList& options) override {
    options.add("output", output_, "The sound to write: .wav, .flac or .aiff");
    voice_.declare(options);
    synthesis_.declare(options);
    declare_force(options, force_);
  }

  int run(const Invocation& invocation) override {
    const OverwritePolicy overwrite = Outputs(force_).reserve_sound(output_);
    if (invocation.settings.contains("vowels") && invocation.settings.contains("formants"))
      throw UsageError("give --vowels or --formants, not both");
    write_sound(output_, check_usage([&] { return synthesise_vowels(voice_, synthesis_); }),
                overwrite);
    return kExitSuccess;
  }

  VowelOptions voice_;
  SynthesisOptions synthesis_;
  std::string output_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_synth_command() { return std::make_unique<SynthCommand>(); }

}  // namespace glottis::cli
