#include "commands.hpp"
#include "glottis/batch/source_tables.hpp"
#include "glottis/corpus/interval_jobs.hpp"
#include "table_command.hpp"

namespace glottis::cli {
namespace {

class SourceCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {.name = "source",
            .summary = "Find each cycle's glottal flow, LF model and antiformants",
            .example = "glottis source recordings/ -o cycles.csv --flow flows/"};
  }

  void declare_task_options(OptionList& options) override {
    options.add("flow", flow_directory_,
                "Also write each recording's glottal flow to this directory, as NAME.wav");
    options_.declare(options);
    closures_.declare(options);
    declare_encoding(options, encoding_);
  }

  Job make_job(Request& request) override {
    return source_job(options_, closures_.make_source(request.inputs, encoding_, batch),
                      flow_directory_.empty() ? OutputFiles{}
                                              : request.name_output_files(flow_directory_, ".wav"));
  }

  SourceOptions options_;
  ClosureArguments closures_;
  std::string encoding_;
  std::string flow_directory_;
};

class VoiceCommand : public TableCommand {
  [[nodiscard]] Help get_help() const override {
    return {
        .name = "voice",
        .summary =
            "Report pitch, jitter, shimmer, noise and the glottal source for each file or interval",
        .example = "glottis voice vowel.wav --start 0.5 --end 2.5"};
  }

  void declare_task_options(OptionList& options) override {
    intervals_.declare(options);
    options_.declare(options);
    closures_.declare(options);
  }

  std::vector<Input> find_inputs(const std::vector<std::string>& paths) override {
    return intervals_.find_sounds_or_corpus(paths);
  }

  Job make_job(Request& request) override {
    const ClosureSource closures =
        closures_.make_source(request.inputs, intervals_.options.encoding, batch);
    return intervals_.corpus ? voice_interval_job(intervals_.corpus, options_, closures)
                             : voice_job(options_, closures);
  }

  SourceOptions options_;
  ClosureArguments closures_;
  CorpusArguments intervals_;
};

}  // namespace

std::unique_ptr<Command> make_source_command() { return std::make_unique<SourceCommand>(); }
std::unique_ptr<Command> make_voice_command() { return std::make_unique<VoiceCommand>(); }

}  // namespace glottis::cli
