#include "corpus/speaker_names.hpp"

#include <algorithm>
#include <optional>

#include "corpus/name_classes.hpp"
#include "corpus/speaker_pattern.hpp"
#include "io/file_matcher.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

// The parts of a sound's path below the corpus root that can name its speaker.
struct SoundLocation {
  SoundLocation(const std::string& path, const std::filesystem::path& root_directory)
      : relative_path(make_absolute_path(path).lexically_relative(root_directory)),
        directory(remove_file_type_names(relative_path.parent_path())),
        stem(relative_path.stem().string()) {}

  std::filesystem::path relative_path;
  std::filesystem::path directory;
  std::string stem;
};

using LocatedSounds = std::vector<std::pair<std::string, SoundLocation>>;

// The folded components of `directory` that are not named for a task or group.
std::string make_person_key(const std::filesystem::path& directory) {
  std::filesystem::path key;
  for (const std::filesystem::path& component : directory) {
    if (!is_task_or_group_name(component.string())) key /= component;
  }
  return fold_text(key.string());
}

// What the names in one directory say about whether it holds one person's recordings.
struct DirectoryEvidence {
  void add_sound(const SoundLocation& sound, bool is_recurring) {
    const std::string directory = sound.directory.generic_string();
    ++sound_count;
    if (mentions_other_speaker(sound.stem, directory)) return;
    bool has_prefix = false;
    for (const std::filesystem::path& component : sound.directory) {
      const std::string name = component.string();
      has_speaker_code |= is_speaker_code(name);
      has_session_code |= is_session_code(name);
      has_prefix |= !is_task_or_group_name(name) && starts_with_name(sound.stem, name);
    }
    if (has_prefix || is_item_name(sound.stem, directory)) {
      ++item_count;
    } else if (is_single_word(sound.stem)) {
      ++word_count;
    }
    if (is_recurring && !has_numbered_task(sound.stem)) ++recurring_count;
    if (is_numbered_name(sound.stem)) ++numbered_count;
  }

  [[nodiscard]] bool indicates_one_speaker(bool has_siblings) const {
    if (sound_count == 1 || 2 * item_count >= sound_count) return true;
    // Single words may be people's names: S1/{ann,bob} and f20/{anna,berta}.
    const bool has_only_words = word_count == sound_count;
    if (has_only_words && has_session_code) return false;
    if (has_speaker_code) return !has_only_words || !has_siblings || recurring_count > 0;
    if (has_only_words) return false;  // The same people recur in Lesetext/ and Wortliste/.
    return 2 * recurring_count > sound_count ||
           (recurring_count > 1 && numbered_count == sound_count);
  }

  int sound_count = 0;
  int item_count = 0;       // Stems that name an item or start with the directory's name.
  int word_count = 0;       // Other stems that are a single word.
  int recurring_count = 0;  // Stems that also occur under another person key.
  int numbered_count = 0;
  bool has_speaker_code = false;
  bool has_session_code = false;
};

// The folded directories that hold one person's recordings. ann/{one,two}.wav and
// reading/{ann,bob}.wav have the same structure, so the names must decide.
std::unordered_set<std::string> find_speaker_directories(const LocatedSounds& sounds) {
  std::unordered_set<std::string> person_keys;
  std::unordered_map<std::string, std::unordered_set<std::string>> person_keys_by_stem;
  for (const auto& [path, location] : sounds) {
    const std::string key = make_person_key(location.directory);
    if (key.empty()) continue;
    person_keys.insert(key);
    person_keys_by_stem[fold_text(location.stem)].insert(key);
  }
  std::unordered_map<std::string, DirectoryEvidence> evidence_by_directory;
  for (const auto& [path, location] : sounds) {
    if (make_person_key(location.directory).empty()) continue;
    evidence_by_directory[fold_text(location.directory.string())].add_sound(
        location, person_keys_by_stem.at(fold_text(location.stem)).size() > 1);
  }
  std::unordered_set<std::string> directories;
  for (const auto& [directory, evidence] : evidence_by_directory) {
    if (evidence.indicates_one_speaker(person_keys.size() > 1)) directories.insert(directory);
  }
  return directories;
}

std::string append_number(const std::string& name, int number) {
  return std::format("{} ({})", name, number);
}

// The table row of each tier, or null. Rows either name tiers' speakers, with any remaining rows
// naming the unnamed tiers in order, or else rename all tiers in order.
std::vector<const NamedSpeaker*> match_table_rows(std::span<const SpeakerTokens> tiers,
                                                  std::span<const SpeakerTokens> other_tiers,
                                                  std::span<const NamedSpeaker> rows) {
  std::vector<const NamedSpeaker*> result(tiers.size() + other_tiers.size());
  if (rows.empty()) return result;
  std::vector<const SpeakerTokens*> all_tiers;
  for (const auto group : {tiers, other_tiers}) {
    for (const SpeakerTokens& tier : group) all_tiers.push_back(&tier);
  }
  std::unordered_map<std::string, std::size_t> tier_indices;
  for (std::size_t k = 0; k < all_tiers.size(); ++k) {
    if (all_tiers[k]->occurrence == 1) tier_indices.emplace(fold_text(all_tiers[k]->speaker), k);
  }
  std::vector<const NamedSpeaker*> remaining_rows;
  for (const NamedSpeaker& row : rows) {
    const auto index = tier_indices.find(fold_text(row.name));
    if (index == tier_indices.end()) {
      remaining_rows.push_back(&row);
    } else {
      result[index->second] = &row;
    }
  }
  if (remaining_rows.empty()) return result;

  const auto assign_in_order = [&](auto is_candidate) {
    std::vector<std::pair<int, std::size_t>> candidates;
    for (std::size_t k = 0; k < all_tiers.size(); ++k) {
      if (is_candidate(k)) candidates.emplace_back(all_tiers[k]->tier_number, k);
    }
    if (candidates.size() != remaining_rows.size()) return false;
    std::ranges::sort(candidates);
    for (std::size_t k = 0; k < candidates.size(); ++k)
      result[candidates[k].second] = remaining_rows[k];
    return true;
  };
  const bool renames_all = remaining_rows.size() == rows.size();
  const bool is_assigned =
      (renames_all && (assign_in_order([&](std::size_t k) { return k < tiers.size(); }) ||
                       assign_in_order([](std::size_t) { return true; }))) ||
      assign_in_order([&](std::size_t k) { return all_tiers[k]->speaker.empty(); });
  if (!is_assigned) {
    throw Error(std::format("the `speakers` table gives it the speakers {}, but its tiers are {}",
                            format_quoted_list(rows, &NamedSpeaker::name),
                            format_quoted_list(tiers, &SpeakerTokens::tier_name)));
  }
  return result;
}

}  // namespace

SpeakerNamer::SpeakerNamer(const Pairing& pairing, const std::string& pattern_text) {
  std::optional<SpeakerPattern> pattern;
  if (!pattern_text.empty()) pattern.emplace(pattern_text);

  LocatedSounds sounds;
  for (const PairedSound& sound : pairing.sounds) {
    if (!sound.input.error_message.empty()) continue;
    sounds.emplace_back(sound.input.path, SoundLocation(sound.input.path, pairing.root_directory));
  }
  const std::unordered_set<std::string> speaker_directories = find_speaker_directories(sounds);
  has_several_speaker_directories_ = speaker_directories.size() > 1;

  bool has_pattern_match = false;
  for (const auto& [path, location] : sounds) {
    SpeakerName& speaker = names_by_sound_[path].default_speaker;
    if (pattern) speaker.name = pattern->extract_speaker(path, pairing.root_directory);
    if (!speaker.name.empty()) {
      speaker.source = SpeakerSource::kPattern;
      has_pattern_match = true;
    } else if (speaker_directories.contains(fold_text(location.directory.string())) &&
               !mentions_other_speaker(location.stem, location.directory.generic_string())) {
      speaker = {.name = normalise_text(location.directory.generic_string()),
                 .source = SpeakerSource::kDirectory};
    }
    used_names_.insert(fold_text(speaker.name));
  }
  if (pattern && !has_pattern_match && !sounds.empty()) {
    throw Error(std::format("`speaker_pattern` '{}' matches none of the sounds, such as {}",
                            pattern_text, sounds[0].first));
  }

  // Each file takes the shortest of these forms that nothing else has.
  const auto list_forms = [](const SoundLocation& location) {
    return std::array{location.stem, (location.directory / location.stem).generic_string(),
                      location.relative_path.generic_string()};
  };
  std::array<std::unordered_map<std::string, int>, 3> form_counts;
  for (const auto& [path, location] : sounds) {
    const auto forms = list_forms(location);
    for (std::size_t k = 0; k < forms.size(); ++k) ++form_counts[k][fold_text(forms[k])];
  }
  for (const auto& [path, location] : sounds) {
    const auto forms = list_forms(location);
    std::size_t k = 0;
    while (k + 1 < forms.size() && (form_counts[k].at(fold_text(forms[k])) > 1 ||
                                    used_names_.contains(fold_text(forms[k]))))
      ++k;
    SoundNames& names = names_by_sound_.at(path);
    names.path = forms[1];
    names.unique_name = normalise_text(forms[k]);
    for (int number = 2; !used_names_.insert(fold_text(names.unique_name)).second; ++number)
      names.unique_name = append_number(normalise_text(forms[k]), number);
    if (names.default_speaker.name.empty()) names.default_speaker.name = names.unique_name;
  }
}

SpeakerName SpeakerNamer::name_tier(const SoundNames& names, const SpeakerTokens& tier,
                                    std::size_t tier_count, std::size_t unnamed_count) const {
  if (tier_count == 1 && names.default_speaker.source == SpeakerSource::kPattern)
    return names.default_speaker;
  if (tier.speaker.empty()) {
    // Nothing says which of several unnamed tiers is the directory's speaker.
    if (unnamed_count == 1) return names.default_speaker;
    std::string name = names.unique_name;
    if (tier.occurrence > 1) {
      do {
        name = append_number(name, tier.occurrence);
      } while (used_names_.contains(fold_text(name)));
    }
    return {.name = name, .source = SpeakerSource::kFile};
  }
  std::string name =
      tier.occurrence > 1 ? append_number(tier.speaker, tier.occurrence) : tier.speaker;
  // The only tier's name may be any remark, such as "en" in `phones_en`.
  const bool conflicts_with_directory = tier_count == 1 && has_several_speaker_directories_ &&
                                        names.default_speaker.source == SpeakerSource::kDirectory &&
                                        !is_name_in_path(name, names.path);
  if (names_by_sound_.size() > 1 &&
      (tier.occurrence > 1 || conflicts_with_directory || is_generic_speaker_name(name)))
    name = (tier_count == 1 ? names.default_speaker.name : names.unique_name) + '/' + name;
  return {.name = name, .source = SpeakerSource::kTier};
}

std::vector<SpeakerName> SpeakerNamer::name_speakers(
    const std::string& sound, std::span<const SpeakerTokens> tiers,
    std::span<const SpeakerTokens> other_tiers, std::span<const NamedSpeaker> table_rows) const {
  const SoundNames& names = names_by_sound_.at(sound);
  const std::vector<const NamedSpeaker*> rows = match_table_rows(tiers, other_tiers, table_rows);
  std::size_t unnamed_count = 0;
  for (const auto group : {tiers, other_tiers}) {
    for (const SpeakerTokens& tier : group) {
      // A tier that is named for the default speaker shows that an unnamed one is someone else's.
      if (tier.speaker.empty() || fold_text(tier.speaker) == fold_text(names.default_speaker.name))
        ++unnamed_count;
    }
  }
  std::vector<SpeakerName> speakers;
  std::unordered_set<std::string> names_in_file;
  for (std::size_t k = 0; k < tiers.size(); ++k) {
    SpeakerName speaker =
        rows[k] != nullptr
            ? SpeakerName{.name = rows[k]->name, .source = SpeakerSource::kTable}
            : name_tier(names, tiers[k], tiers.size() + other_tiers.size(), unnamed_count);
    const std::string base_name = speaker.name;
    for (int number = 2; !names_in_file.insert(fold_text(speaker.name)).second; ++number)
      speaker.name = append_number(base_name, number);
    speakers.push_back(std::move(speaker));
  }
  return speakers;
}

}  // namespace glottis
