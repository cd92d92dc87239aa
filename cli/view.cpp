#include "commands.hpp"
#include "common_options.hpp"
#include "console.hpp"
#include "glottis/view/corpus_page.hpp"
#include "glottis/view/excerpt.hpp"
#include "outputs.hpp"

namespace glottis::cli {
namespace {

class ViewCommand : public Command {
  [[nodiscard]] Help get_help() const override {
    return {
        .name = "view",
        .summary = "Make a page to look at a recording, or at a table of vowels",
        .example = "glottis view talk.wav -o talk.html\n  glottis view vowels.csv -o vowels.html",
        .inputs = "One sound, - for standard input, or a table from 'glottis measure'"};
  }

  void declare(OptionList& options) override {
    options.add("output", output_, "The page to write (default: NAME.html, here)");
    options.add("textgrid", grid_, "A sound's labels (default: the TextGrid beside it)");
    options.add("audio", audio_, "Put each token's sound into a table's page");
    declare_encoding(options, encoding_);
    batch_.declare(options);
    declare_force(options, force_);
    options.add("quiet", quiet_, "Show no progress bar");
  }

  int run(const Invocation& invocation) override {
    const std::filesystem::path input = invocation.inputs[0];
    std::error_code missing;
    if (invocation.inputs.size() != 1 || is_directory(input, missing))
      throw UsageError(
          "view takes one sound, or the table that 'glottis measure' makes of a directory");
    check_time_range(batch_.range);
    const std::string extension = get_lower_extension(input);
    const bool is_table = extension == ".csv" || extension == ".tsv" || extension == ".txt";
    for (const std::string flag : {"textgrid", "channel", "start", "end"}) {
      if (is_table && invocation.settings.contains(flag))
        throw UsageError("--{} is for a sound, not a table", flag);
    }
    if (!is_table && audio_)
      throw UsageError("--audio is for a table; a sound's page always holds it");
    if (!is_table && grid_.empty()) grid_ = find_adjacent_grid(input);
    const std::string stem =
        input == kStandardInputPath ? std::string(kStandardInputName) : input.stem().string();
    const std::string path = output_.empty() ? stem + ".html" : output_;
    OutputFile page = Outputs(force_, {input, grid_}).open_text(path);
    page.write(is_table
                   ? make_corpus_page(input, audio_ ? TokenAudio::kIncluded : TokenAudio::kOmitted,
                                      encoding_)
                   : make_sound_page(input));
    page.commit();
    if (output_.empty()) print_message("wrote " + path);
    return kExitSuccess;
  }

  [[nodiscard]] std::string make_sound_page(const std::string& path) const {
    TextGrid labels = grid_.empty() ? TextGrid{} : read_textgrid(grid_, encoding_);
    ProgressBar bar(!quiet_);
    Excerpt excerpt = read_excerpt(path, batch_, true,
                                   {.notice = std::bind_front(&ProgressBar::print, &bar),
                                    .progress = std::bind_front(&ProgressBar::show, &bar)});
    excerpt.labels = std::move(labels);
    return make_recording_page(excerpt);
  }

  std::string output_;
  std::filesystem::path grid_;
  std::string encoding_;
  BatchOptions batch_;
  bool audio_ = false;
  bool force_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace glottis::cli
