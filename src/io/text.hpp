#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace glottis {

/// Reads a text file of at most 1 GiB as UTF-8. A byte order mark gives its encoding; without one
/// it is in `encoding`, an iconv name that defaults to UTF-8. Errors omit the path.
std::string read_text(const std::filesystem::path& path, const std::string& encoding = {});

/// `text` in Unicode normal form C. Bytes that are not UTF-8 become \xNN.
std::string normalise_text(std::string_view text);

/// The same, case-folded. Two names are the same name if their folded forms are equal.
std::string fold_text(std::string_view text);

/// The code points of `text` in Unicode normal form D.
std::u32string decompose_text(std::string_view text);

/// `text` with each byte that is not part of a UTF-8 character written as \xNN.
std::string escape_invalid_utf8(std::string_view text);

/// Removes whitespace from both ends, including no-break, ideographic and zero-width spaces.
std::string_view trim_whitespace(std::string_view text);

/// The number, from 1, of the line on which `text` ends. Lines end in LF, CRLF or CR.
std::ptrdiff_t count_lines(std::string_view text);

/// Removes the first word from a space-separated `list`, and returns it.
std::string_view take_word(std::string_view& list);

/// Whether the space-separated `list` has `word`.
bool contains_word(std::string_view list, std::string_view word);

/// Formats `items` for a message, as 'a', 'b', 'c'. A long list is truncated.
std::string format_quoted_list(auto&& items, auto get_name) {
  constexpr std::size_t kMaxLength = 400;
  std::string result;
  for (const auto& item : items) {
    if (result.size() > kMaxLength) return result + ", …";
    result += (result.empty() ? "'" : ", '") + std::invoke(get_name, item) + "'";
  }
  return result;
}

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

inline std::string to_ascii_lower(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// Such as "1 file" or "2 files".
inline std::string format_count(std::ptrdiff_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace glottis
