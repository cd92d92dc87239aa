#include "glottis/io/textgrid.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>

#include "glottis/core/error.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

// Reads the values that the long and short formats share, and skips the long format's field names.
class TextGridScanner {
 public:
  explicit TextGridScanner(std::string_view text) : text_(text) {}

  std::string read_string() {
    if (seek_value() != '"') fail("a quoted string");
    std::string value;
    for (++offset_; offset_ < text_.size(); ++offset_) {
      char c = text_[offset_];
      if (c == '"') {  // A doubled quote is a literal one.
        ++offset_;
        if (!text_.substr(offset_).starts_with('"')) return value;
      }
      if (c == '\r' && text_.substr(offset_).starts_with("\r\n")) continue;
      value += c == '\r' ? '\n' : c;
    }
    fail("a closing quote");
  }

  double read_number() {
    seek_value();
    std::string_view digits = read_word();
    if (digits.starts_with('+')) digits.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !(std::abs(value) < 1e12))
      fail("a number with a decimal point");
    return value + 0.0;  // Not −0.
  }

  std::size_t read_count() {
    const double value = read_number();
    if (value < 0 || value != std::floor(value)) fail("a count");
    return static_cast<std::size_t>(value);
  }

  bool read_exists_flag() {
    seek_value();
    const std::string_view flag = read_word();
    if (flag != "<exists>" && flag != "<absent>") fail("<exists>");
    return flag == "<exists>";
  }

  // Trailing values mean that a count is too small, which would lose intervals.
  void expect_end() {
    if (seek_value() != '\0') fail("the end of the file");
  }

  [[noreturn]] void fail(std::string_view expected) const {
    require(offset_ < text_.size(), "the file is truncated: expected {}", expected);
    throw Error("line {}: expected {}", count_lines(text_.substr(0, offset_)), expected);
  }

 private:
  static bool is_delimiter(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '='; }

  std::string_view read_word() {
    const std::size_t first = offset_;
    while (offset_ < text_.size() && !is_delimiter(text_[offset_])) ++offset_;
    return text_.substr(first, offset_ - first);
  }

  // Moves to the next value, and returns its first character.
  char seek_value() {
    while (offset_ < text_.size()) {
      const char c = text_[offset_];
      if (is_delimiter(c)) {
        ++offset_;
      } else if (c == '!' || c == '[') {
        offset_ = std::min(text_.find_first_of(c == '!' ? "\r\n" : "]\r\n", offset_), text_.size());
      } else if ((c >= '0' && c <= '9') || c == '"' || c == '<' || c == '-' || c == '+' ||
                 c == '.') {
        return c;
      } else {
        read_word();
      }
    }
    return '\0';
  }

  std::string_view text_;
  std::size_t offset_ = 0;
};

Tier read_tier(TextGridScanner& scanner) {
  const std::string kind = scanner.read_string();
  if (kind != "IntervalTier" && kind != "TextTier") scanner.fail(R"("IntervalTier" or "TextTier")");
  Tier tier{.name = scanner.read_string(), .points = kind == "TextTier", .annotations = {}};
  scanner.read_number();
  scanner.read_number();
  for (std::size_t remaining = scanner.read_count(); remaining > 0; --remaining) {
    const double start = scanner.read_number();
    const double end = tier.points ? start : scanner.read_number();
    if (end < start) scanner.fail("an end time that is not before the start time");
    tier.annotations.push_back({.start = start, .end = end, .text = scanner.read_string()});
  }
  std::ranges::stable_sort(tier.annotations, {}, &Annotation::start);
  return tier;
}

bool is_binary_textgrid(const std::filesystem::path& path) {
  std::array<char, 12> header{};
  std::ifstream(path, std::ios::binary).read(header.data(), header.size());
  return std::string_view(header.data(), header.size()) == "ooBinaryFile";
}

}  // namespace

TextGrid parse_textgrid(std::string_view text) {
  const std::string_view header = text.substr(0, 200);
  require(!header.contains("chronological TextGrid"),
          "chronological TextGrids are not supported; save it from Praat as a text file");
  require(header.contains("\"ooTextFile") && header.contains("\"TextGrid\""),
          R"(not a TextGrid: the header lacks "ooTextFile" or "TextGrid")");
  TextGridScanner scanner(text);
  scanner.read_string();
  scanner.read_string();
  TextGrid grid{.start = scanner.read_number(), .end = scanner.read_number(), .tiers = {}};
  for (std::size_t remaining = scanner.read_exists_flag() ? scanner.read_count() : 0; remaining > 0;
       --remaining)
    grid.tiers.push_back(read_tier(scanner));
  scanner.expect_end();
  return grid;
}

TextGrid read_textgrid(const std::filesystem::path& path, const std::string& encoding) try {
  std::error_code ignored_error;
  require(!is_regular_file(path, ignored_error) || !is_binary_textgrid(path),
          "binary TextGrids are not supported; save it from Praat as a text file");
  return parse_textgrid(read_text(path, encoding));
} catch (const Error& error) {
  throw Error("{}: {}", path.string(), error.what());
}

}  // namespace glottis
