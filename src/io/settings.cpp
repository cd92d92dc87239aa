#include "io/settings.hpp"

#include <nlohmann/json.hpp>

#include "glottis/core/error.hpp"
#include "glottis/core/version.hpp"
#include "glottis/io/paths.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

nlohmann::json convert_settings(const Settings& settings) {
  nlohmann::json json = nlohmann::json::object();
  for (const auto& [name, values] : settings) {
    for (const std::string& value : values) json[name].push_back(escape_invalid_utf8(value));
  }
  return json;
}

// Whether the file `path` holds the settings of `table`. `other_table` could have the same path.
bool describes_table(const std::string& path, const std::filesystem::path& table,
                     const std::filesystem::path& other_table) try {
  const auto json = nlohmann::json::parse(read_text(path));
  if (json.at("program") != "glottis") return false;
  if (json.contains("table"))
    return json["table"] == escape_invalid_utf8(table.filename().string());
  return !is_regular_file(other_table) && (get_lower_extension(table) == ".csv" || exists(table));
} catch (const std::exception&) {
  return false;
}

}  // namespace

std::string describe_settings(const std::string& task, const Settings& settings,
                              const std::vector<std::string>& option_files) {
  std::string text = task + ' ' + convert_settings(settings).dump() + '\n';
  for (const std::string& path : option_files) text += compute_file_fingerprint(path);
  return text;
}

std::string migrate_journal_settings(std::string_view text) {
  constexpr std::string_view kJsonEnd = "\n}\n";
  constexpr std::string_view kUnsetFileFingerprint = "-;";
  const std::size_t end = text.find(kJsonEnd);
  if (end == text.npos) return std::string(text);
  const auto json = nlohmann::json::parse(text.substr(0, end + kJsonEnd.size()), nullptr, false);
  if (!json.contains("task") || !json["task"].is_string()) return std::string(text);
  std::string files(text.substr(end + kJsonEnd.size()));
  for (std::size_t index = 0; (index = files.find(kUnsetFileFingerprint, index)) != files.npos;)
    files.erase(index, kUnsetFileFingerprint.size());
  const auto settings = json.value("settings", nlohmann::json());
  return json["task"].get<std::string>() + ' ' + (settings.is_null() ? "{}" : settings.dump()) +
         '\n' + files;
}

std::string format_settings_json(const std::string& task, const Settings& settings,
                                 const std::filesystem::path& table) {
  const nlohmann::json json{
      {"program", "glottis"},
      {"version", version()},
      {"shipped_weights_sha256", get_weights_checksum()},
      {"model", settings.contains("model") ? "the user's, as in the settings" : "shipped"},
      {"task", task},
      {"table", escape_invalid_utf8(table.filename().string())},
      {"settings", convert_settings(settings)}};
  return json.dump(2) + '\n';
}

std::string choose_settings_path(const std::string& table) {
  const bool is_csv = get_lower_extension(table) == ".csv";
  const std::string stem = is_csv ? table.substr(0, table.size() - 4) : table;
  for (int number = 1;; ++number) {
    const std::string path =
        stem + (number == 1 ? "" : '.' + std::to_string(number)) + ".settings.json";
    std::error_code missing;
    if (!std::filesystem::exists(path, missing) ||
        describes_table(path, table, is_csv ? stem : stem + ".csv"))
      return path;
  }
}

}  // namespace glottis
