#include "corpus/speaker_pattern.hpp"

#include <regex>
#include <vector>

#include "glottis/core/error.hpp"
#include "io/file_matcher.hpp"
#include "io/text.hpp"

namespace glottis {

// Classifies non-ASCII characters as letters in every locale, so that \w+ matches all of "Müller".
struct UnicodeRegexTraits : std::regex_traits<wchar_t> {
  [[nodiscard]] bool isctype(wchar_t c, char_class_type type) const {
    return std::regex_traits<wchar_t>::isctype(c < 0x80 ? c : L'a', type);
  }
};

namespace {

std::wstring convert_to_wide(const std::string& text) {
  const std::string utf8 = normalise_text(text);
  const std::u32string code_points =
      std::filesystem::path(std::u8string(utf8.begin(), utf8.end())).u32string();
  return {code_points.begin(), code_points.end()};
}

std::string convert_to_utf8(const std::wstring& text) {
  const std::u8string utf8 =
      std::filesystem::path(std::u32string(text.begin(), text.end())).u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace

struct SpeakerPattern::Expression : std::basic_regex<wchar_t, UnicodeRegexTraits> {
  using basic_regex::basic_regex;
};

SpeakerPattern::SpeakerPattern(const std::string& pattern) : has_slash_(pattern.contains('/')) {
  try {
    expression_ = std::make_unique<const Expression>(convert_to_wide(pattern));
  } catch (const std::regex_error& error) {
    throw Error(std::format("`speaker_pattern` '{}' is not a valid regular expression: {}", pattern,
                            error.what()));
  }
}

SpeakerPattern::~SpeakerPattern() = default;

std::string SpeakerPattern::extract_speaker(const std::filesystem::path& path,
                                            const std::filesystem::path& root_directory) const {
  const std::filesystem::path absolute_path = make_absolute_path(path);
  std::vector subjects{path.stem(), path.filename(),
                       absolute_path.lexically_relative(root_directory)};
  if (has_slash_) subjects.insert(subjects.end(), {path, absolute_path});
  for (const std::filesystem::path& subject : subjects) {
    const std::wstring text = convert_to_wide(subject.generic_string());
    std::wsmatch match;
    if (!std::regex_search(text, match, *expression_)) continue;
    const std::wstring name = match.str(match.size() > 1 ? 1 : 0);
    if (!name.empty()) return convert_to_utf8(name);
  }
  return {};
}

}  // namespace glottis
