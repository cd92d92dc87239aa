#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "corpus/pairing.hpp"
#include "glottis/corpus/tokens.hpp"
#include "io/speaker_table.hpp"

namespace glottis {

struct SpeakerName {
  std::string name;
  SpeakerSource source = SpeakerSource::kFile;
};

/// Names the speakers of a corpus. Two tiers get names that are equal under `fold_text` only if
/// there is evidence that they are one person's; docs/speakers.md lists that evidence.
class SpeakerNamer {
 public:
  /// `pattern` may be empty. Throws if it is invalid or matches no sound.
  SpeakerNamer(const Pairing& pairing, const std::string& pattern);

  /// One name for each of `tiers`. `other_tiers` are those of the sound's speakers that are not
  /// selected, and `table_rows` are its rows in the speakers table. Throws if those rows do not
  /// correspond to `tiers`.
  [[nodiscard]] std::vector<SpeakerName> name_speakers(
      const std::string& sound, std::span<const SpeakerTokens> tiers,
      std::span<const SpeakerTokens> other_tiers, std::span<const NamedSpeaker> table_rows) const;

 private:
  struct SoundNames {
    SpeakerName default_speaker;  ///< From the pattern, the directory or the file.
    std::string unique_name;      ///< Of the file. No other file or directory has it.
    std::string path;             ///< Below the corpus root.
  };

  [[nodiscard]] SpeakerName name_tier(const SoundNames& names, const SpeakerTokens& tier,
                                      std::size_t tier_count, std::size_t unnamed_count) const;

  std::unordered_map<std::string, SoundNames> names_by_sound_;
  bool has_several_speaker_directories_ = false;
  std::unordered_set<std::string> used_names_;  ///< Folded.
};

}  // namespace glottis
