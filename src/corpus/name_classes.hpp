#pragma once

#include <filesystem>
#include <string_view>

/// What the name of a directory, file or tier says about whose speech it holds. All comparisons
/// are under `fold_text`. docs/speakers.md states the rules for users.
namespace glottis {

/// Whether a directory's name gives only the type of its files, as `audio` and `textgrids` do.
bool is_file_type_name(std::string_view name);

/// `directory` without "." and the components that satisfy `is_file_type_name`.
std::filesystem::path remove_file_type_names(const std::filesystem::path& directory);

/// Whether the whole name is a speaker code, such as `f01`, `p225` or `speaker_3`.
bool is_speaker_code(std::string_view name);

/// Whether the name is `s` and one digit, which may number a session or a subject.
bool is_session_code(std::string_view name);

/// Whether the name is one word of three or more letters, as `anna` and `heed` are.
bool is_single_word(std::string_view name);

/// Whether the name ends in a number.
bool is_numbered_name(std::string_view name);

/// Whether the name has a numbered task, as `interview1` does.
bool has_numbered_task(std::string_view name);

/// Whether `stem` is `name` followed by further words or numbers, as `ann_001` is for `ann`.
bool starts_with_name(std::string_view stem, std::string_view name);

/// Whether every word and number of `name` occurs in `path`.
bool is_name_in_path(std::string_view name, std::string_view path);

/// Whether the name contains a word for a task, session or group, as `reading` and `day1` do.
bool is_task_or_group_name(std::string_view name);

/// Whether a file's stem says only what was recorded, as `wordlist`, `take2` and `one` do. Words
/// that also occur in `directory` are ignored.
bool is_item_name(std::string_view stem, std::string_view directory);

/// Whether a file's stem contains a speaker code, role or channel that `directory` does not.
bool mentions_other_speaker(std::string_view stem, std::string_view directory);

/// Whether a tier's speaker is a placeholder or role, such as `Speaker 1`, `A` or `Interviewer`.
bool is_generic_speaker_name(std::string_view name);

}  // namespace glottis
