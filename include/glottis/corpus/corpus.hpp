#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "glottis/batch/batch.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/options.hpp"
#include "glottis/corpus/tokens.hpp"

namespace glottis {

struct CorpusOptions {
  TokenSelection selection;
  /// A table with the columns `file`, `speaker` and optionally `channel`; or empty.
  std::filesystem::path speakers;
  std::string encoding;  ///< Of the TextGrids and tables. Empty for UTF-8 or UTF-16.
  /// An ECMAScript regular expression, or empty. It is searched for in each sound's file name, and
  /// then in its path. Its first group, or else the whole match, is the speaker's name.
  std::string speaker_pattern;

  /// Omits `encoding`, which the caller declares once for all the text that it reads.
  void declare(OptionList& options) {
    options.add("tier", selection.tier, "Measure the intervals of this TextGrid tier");
    options.add("labels", selection.labels, "Measure the intervals with these labels; '*' is all");
    options.add("vowels", selection.vowels, "Classify these labels as vowels, and normalise them");
    options.add("speakers", speakers, "A table of file, speaker and optionally channel");
    options.add("speaker_pattern", speaker_pattern,
                "A regular expression whose first group extracts the speaker from a sound's file "
                "name, or else from its path");
  }
};

/// Sounds, their TextGrids and their speakers. It is immutable, so threads may share one.
class GLOTTIS_API Corpus {
 public:
  /// `paths` are directories, sounds or TextGrids. A sound's TextGrid has the same stem, and is in
  /// the same directory or at the same relative path under another of the `paths`.
  explicit Corpus(std::span<const std::string> paths, const CorpusOptions& options = {});

  [[nodiscard]] const CorpusOptions& get_options() const;

  /// The sounds, and then the unpaired TextGrids. An unpaired file has an `error_message`.
  [[nodiscard]] const std::vector<Input>& inputs() const;
  [[nodiscard]] std::span<const Input> sounds() const;
  /// Empty if the sound has no TextGrid.
  [[nodiscard]] const std::string& get_grid_path(const std::string& sound) const;

  /// Every labelled interval within `sound.options.range`, selected or not, in order of time. The
  /// range is in the sound's times, which are `times` plus `time_offset`.
  [[nodiscard]] std::vector<Token> tokens(const FileContext& sound) const;
  /// One name for each selected tier, or none if the TextGrid cannot be read. Names that differ
  /// only in letter case or Unicode normal form denote one person.
  [[nodiscard]] std::vector<std::string> speakers(const std::string& sound) const;

 private:
  struct Implementation;
  std::shared_ptr<const Implementation> implementation_;
};

/// The TextGrid with a sound's stem in the same directory, or empty.
GLOTTIS_API std::string find_adjacent_grid(const std::filesystem::path& sound);

}  // namespace glottis
