#pragma once

#include <memory>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "glottis/batch/closure_source.hpp"
#include "glottis/corpus/corpus.hpp"

/// Options that several tasks share.
namespace glottis::cli {

inline void declare_force(OptionList& options, bool& force) {
  options.add("force", force, "Replace an existing output");
}

inline void declare_encoding(OptionList& options, std::string& encoding) {
  options.add(
      "encoding", encoding,
      "Of the tables and TextGrids that are read, such as latin1 (default: UTF-8, or UTF-16)");
}

inline void declare_egg_channel(OptionList& options, int& channel) {
  options.add_nonzero("egg_channel", channel, {.min = 1, .max = 1024},
                      "Take closures from this electroglottograph channel");
}

inline void declare_spreadsheet(OptionList& options, TableStyle& style) {
  options.add_flag("spreadsheet", "Write the table for Excel", [&style](bool is_set) {
    style = is_set ? TableStyle::kSpreadsheet : TableStyle::kPlain;
  });
}

inline void check_time_range(TimeRange range) {
  if (range.end <= range.start)
    throw UsageError("--end must be after --start, got {} and {}", range.end, range.start);
}

/// For a task that can take its closures from elsewhere.
struct ClosureArguments {
  std::filesystem::path marks;
  int egg_channel = 0;

  void declare(OptionList& options) {
    declare_egg_channel(options, egg_channel);
    options.add("marks", marks, "Take closures from this table of file and time");
  }

  ClosureSource make_source(const std::vector<Input>& inputs, const std::string& encoding,
                            BatchOptions& batch) const {
    if (egg_channel == 0)
      return marks.empty() ? ClosureSource() : ClosureSource::from_table(marks, inputs, encoding);
    require(marks.empty(), "give --marks or --egg-channel, not both");
    require(batch.channel != egg_channel,
            "--channel and --egg-channel must differ, got {} for both", egg_channel);
    batch.reserved_channel = egg_channel;
    return ClosureSource::from_egg(egg_channel);
  }
};

/// For a task that reads TextGrids.
struct CorpusArguments {
  CorpusOptions options;
  std::shared_ptr<const Corpus> corpus;  ///< Null until the inputs have been found.

  void declare(OptionList& list) {
    options.declare(list);
    declare_encoding(list, options.encoding);
  }

  std::vector<Input> find_corpus(const std::vector<std::string>& paths) {
    require(!std::ranges::contains(paths, kStandardInputPath),
            "standard input has no TextGrid; name the sound's file");
    corpus = std::make_shared<const Corpus>(paths, options);
    return corpus->inputs();
  }

  /// For a task that takes whole files unless a tier or labels are given.
  std::vector<Input> find_sounds_or_corpus(const std::vector<std::string>& paths) {
    options.selection.vowels_only = false;
    if (!options.selection.tier.empty() || !options.selection.labels.empty())
      return find_corpus(paths);
    require(options.speakers.empty() && options.speaker_pattern.empty(),
            "--speakers and --speaker-pattern need --tier or --labels");
    return find_sounds(paths);
  }
};

}  // namespace glottis::cli
