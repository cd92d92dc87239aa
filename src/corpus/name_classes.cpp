#include "corpus/name_classes.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "io/text.hpp"

namespace glottis {
namespace {

// Lists of folded words for `contains_word`. Plurals in -s match too, except in
// `kFileTypeNames` and `kSpeakerCodePrefixes`.

constexpr std::string_view kFileTypeNames =
    "audio sound sounds wav wavs flac recordings textgrid textgrids grids aligned alignment"
    " alignments annotations labels";

// Followed by a number, these identify a person.
constexpr std::string_view kSpeakerCodePrefixes =
    "f m p s sp pp vp spk spkr speaker talker sub subj subject participant informant consultant"
    " patient child female male";

// These may be numbered within one person's recordings.
constexpr std::string_view kItemWords =
    "heed hid hayed head had hod hawed hoed hood whod hud heard hide howed hoyd hard hoard "
    "one two three four five six seven eight nine ten first second third take part item trial"
    " token rep repetition block list wordlist word sentence sent phrase utterance utt passage"
    " paragraph text prompt stimulus stim vowel syllable digit";

// When numbered, as in "interview1" and "interview2", these often count people.
constexpr std::string_view kTaskWords =
    "reading read interview story narrative narration retelling monologue spontaneous free casual"
    " formal careful clear sustained speech picture description naming minimal pair map maptask"
    " task elicitation production singing counting rainbow pre post pretest posttest baseline";

constexpr std::string_view kGroupWords =
    "session sess ses day week visit wave round phase condition cond group site experiment exp"
    " study pilot test train training dev eval corpus data dataset set batch raw clean cleaned"
    " processed final old new all misc other recording rec file clip sample conversation dialogue"
    " dialog meeting call men women children adult male female control patient native learner"
    " speaker talker subject participant";

// Different people fill these in different recordings.
constexpr std::string_view kRoleWords =
    "speaker spk spkr sp talker subject subj participant par informant consultant person voice"
    " interviewer interviewee int iv ie experimenter exp researcher investigator inv fieldworker"
    " respondent interlocutor partner confederate host guest caller callee agent customer giver"
    " follower director matcher narrator reader child chi adult mother mot father fat parent"
    " caregiver teacher student doctor therapist clinician patient client male female man woman"
    " boy girl left right channel chan ch track mic main other unknown sprecher sprecherin locuteur"
    " locutrice loc hablante falante parlante spreker talare puhuja mluvčí mówca говорящий диктор"
    " 话者 说话人 話者 화자";

bool contains_word_or_singular(std::string_view list, std::string_view word) {
  return contains_word(list, word) || (word.size() > 3 && word.ends_with('s') &&
                                       contains_word(list, word.substr(0, word.size() - 1)));
}

// Letters and the digits that follow them. Either may be empty.
struct NamePart {
  std::string letters;
  std::string digits;

  // Ignores leading zeros, so that "f1" equals "f01".
  bool operator==(const NamePart& other) const {
    const auto strip_zeros = [](std::string_view number) {
      while (number.size() > 1 && number.starts_with('0')) number.remove_prefix(1);
      return number;
    };
    return letters == other.letters && strip_zeros(digits) == strip_zeros(other.digits);
  }
};

// "Take_02-left" gives {"take", "02"} and {"left", ""}. Non-ASCII characters count as letters.
std::vector<NamePart> split_name(std::string_view name) {
  std::vector<NamePart> parts;
  bool follows_letter = false;
  bool follows_digit = false;
  for (const char c : fold_text(name)) {
    const bool is_digit = c >= '0' && c <= '9';
    const bool is_letter = (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
    if (is_letter && !follows_letter) parts.emplace_back();
    if (is_digit && !follows_digit && (parts.empty() || !parts.back().digits.empty()))
      parts.emplace_back();
    if (is_letter) parts.back().letters += c;
    if (is_digit) parts.back().digits += c;
    follows_letter = is_letter;
    follows_digit = is_digit;
  }
  return parts;
}

bool is_code_part(const NamePart& part) {
  return !part.digits.empty() && contains_word(kSpeakerCodePrefixes, part.letters);
}

// The parts of `stem` that do not repeat `directory`.
std::vector<NamePart> list_own_parts(std::string_view stem, std::string_view directory) {
  const std::vector<NamePart> directory_parts = split_name(directory);
  std::vector<NamePart> parts = split_name(stem);
  std::erase_if(parts,
                [&](const NamePart& part) { return std::ranges::contains(directory_parts, part); });
  return parts;
}

}  // namespace

bool is_file_type_name(std::string_view name) {
  return contains_word(kFileTypeNames, fold_text(name));
}

std::filesystem::path remove_file_type_names(const std::filesystem::path& directory) {
  std::filesystem::path result;
  for (const std::filesystem::path& component : directory) {
    if (component != "." && !is_file_type_name(component.string())) result /= component;
  }
  return result;
}

bool is_speaker_code(std::string_view name) {
  const std::vector<NamePart> parts = split_name(name);
  return parts.size() == 1 && is_code_part(parts[0]);
}

bool is_session_code(std::string_view name) {
  const std::vector<NamePart> parts = split_name(name);
  return parts.size() == 1 && parts[0].letters == "s" && parts[0].digits.size() == 1;
}

bool is_single_word(std::string_view name) {
  const std::vector<NamePart> parts = split_name(name);
  return parts.size() == 1 && parts[0].letters.size() > 2 && parts[0].digits.empty();
}

bool is_numbered_name(std::string_view name) {
  const std::vector<NamePart> parts = split_name(name);
  return !parts.empty() && !parts.back().digits.empty();
}

bool has_numbered_task(std::string_view name) {
  return std::ranges::any_of(split_name(name), [](const NamePart& part) {
    return !part.digits.empty() && contains_word_or_singular(kTaskWords, part.letters);
  });
}

bool starts_with_name(std::string_view stem, std::string_view name) {
  const std::vector<NamePart> stem_parts = split_name(stem);
  const std::vector<NamePart> name_parts = split_name(name);
  if (name_parts.empty() || stem_parts.size() < name_parts.size()) return false;
  const auto is_prefix = [](const NamePart& prefix, const NamePart& part) {
    return prefix == part || (prefix.digits.empty() && prefix.letters == part.letters);
  };
  return stem_parts != name_parts &&
         std::equal(name_parts.begin(), name_parts.end(), stem_parts.begin(), is_prefix);
}

bool is_name_in_path(std::string_view name, std::string_view path) {
  return list_own_parts(name, path).empty();
}

bool is_task_or_group_name(std::string_view name) {
  return std::ranges::any_of(split_name(name), [](const NamePart& part) {
    return !is_code_part(part) && (contains_word_or_singular(kItemWords, part.letters) ||
                                   contains_word_or_singular(kTaskWords, part.letters) ||
                                   contains_word_or_singular(kGroupWords, part.letters));
  });
}

bool is_item_name(std::string_view stem, std::string_view directory) {
  const std::vector<NamePart> parts = list_own_parts(stem, directory);
  return !parts.empty() && std::ranges::all_of(parts, [](const NamePart& part) {
    return contains_word_or_singular(kItemWords, part.letters) ||
           (part.digits.empty() && contains_word_or_singular(kTaskWords, part.letters));
  });
}

bool mentions_other_speaker(std::string_view stem, std::string_view directory) {
  return std::ranges::any_of(list_own_parts(stem, directory), [](const NamePart& part) {
    // Within a speaker's directory, "s1" is a sentence or a session. Abbreviated roles are too
    // often words of a word list, and an unnumbered "speaker" is the directory's own.
    return (is_code_part(part) && part.letters != "s") ||
           (contains_word(kRoleWords, part.letters) &&
            ((part.letters.size() > 6 && part.letters != "speaker") || !part.digits.empty()));
  });
}

bool is_generic_speaker_name(std::string_view name) {
  return std::ranges::all_of(split_name(name), [](const NamePart& part) {
    if (part.letters.size() > 1) return contains_word_or_singular(kRoleWords, part.letters);
    // "A", "2" and "P1" enumerate a recording's speakers, and diarisation tools write "S01".
    // "F01", "P225" and "1042" identify a person in a corpus.
    return part.digits.size() <= (part.letters.empty() || part.letters == "s" ? 2U : 1U);
  });
}

}  // namespace glottis
