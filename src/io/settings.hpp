#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace glottis {

/// Each option's name and values.
using Settings = std::map<std::string, std::vector<std::string>>;

/// For `CheckpointOptions::settings`: text that changes with the options, or the files that they
/// name.
std::string describe_settings(const std::string& task, const Settings& settings,
                              const std::vector<std::string>& option_files);

/// Converts the settings in a journal of format 1, which start with indented JSON, to the result of
/// `describe_settings`. Other text is returned unchanged.
std::string migrate_journal_settings(std::string_view text);

/// JSON that says which glottis, which weights and which settings made `table`.
std::string format_settings_json(const std::string& task, const Settings& settings,
                                 const std::filesystem::path& table);

/// Where that JSON goes: NAME.settings.json for NAME.csv, unless that file exists and is not this
/// table's. The result either does not exist or is this table's.
std::string choose_settings_path(const std::string& table);

}  // namespace glottis
