#include "io/text.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "io/read_file.hpp"

namespace glottis {
namespace {

using TextDecoder = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

TextDecoder open_text_decoder(const std::string& encoding) {
  // A slash starts an iconv flag such as //IGNORE, which would drop characters.
  iconv_t decoder = encoding.contains('/') ? nullptr : iconv_open("UTF-8", encoding.c_str());
  require(decoder != nullptr && reinterpret_cast<std::intptr_t>(decoder) != -1,
          "`encoding` must be a name that iconv knows, such as latin1, cp1252, macintosh or "
          "shift_jis, got '{}'",
          encoding);
  return {decoder, &iconv_close};
}

// Converts the valid prefix of `bytes` to UTF-8, and removes it from them.
std::string decode_text(const TextDecoder& decoder, std::string_view& bytes) {
  std::string text;
  const auto convert = [&](char** input, std::size_t* input_size) {
    for (bool is_output_full = true; is_output_full;) {
      std::array<char, 4096> block{};
      char* output = block.data();
      std::size_t output_size = block.size();
      is_output_full = iconv(decoder.get(), input, input_size, &output, &output_size) == SIZE_MAX &&
                       errno == E2BIG;
      text.append(block.data(), output);
    }
  };
  char* input = const_cast<char*>(bytes.data());  // iconv only reads it.
  std::size_t input_size = bytes.size();
  convert(&input, &input_size);
  convert(nullptr, nullptr);  // Some decoders buffer the last character.
  bytes = {input, input_size};
  return text;
}

// The encoding that a byte order mark declares, or an empty string.
std::string get_declared_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xEF\xBB\xBF")) return "UTF-8";
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  return {};
}

// Returns the size of the first character of `text`, or a negative number if it is not UTF-8.
utf8proc_ssize_t read_code_point(std::string_view text, utf8proc_int32_t& code_point) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                          &code_point);
}

std::string map_unicode(std::string_view text, int options) {
  const std::string valid = escape_invalid_utf8(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(valid.data()), std::ssize(valid),
                   &mapped, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  require(size >= 0, "cannot normalise '{}': {}", valid, utf8proc_errmsg(size));
  return {mapped, mapped + size};
}

}  // namespace

std::string normalise_text(std::string_view text) {
  return is_ascii(text) ? std::string(text) : map_unicode(text, UTF8PROC_COMPOSE);
}

std::string fold_text(std::string_view text) {
  if (is_ascii(text)) return to_ascii_lower(std::string(text));
  // Unicode's canonical caseless match decomposes before it folds.
  return map_unicode(map_unicode(text, UTF8PROC_DECOMPOSE), UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
}

std::u32string decompose_text(std::string_view text) {
  if (is_ascii(text)) return {text.begin(), text.end()};
  const std::string decomposed = map_unicode(text, UTF8PROC_DECOMPOSE);
  std::u32string result;
  for (std::string_view rest = decomposed; !rest.empty();) {
    utf8proc_int32_t code_point = 0;
    rest.remove_prefix(read_code_point(rest, code_point));
    result += static_cast<char32_t>(code_point);
  }
  return result;
}

std::string read_text(const std::filesystem::path& path, const std::string& encoding) {
  const std::string requested = encoding.empty() ? "UTF-8" : encoding;
  TextDecoder decoder = open_text_decoder(requested);
  const std::string bytes = read_file(path, 1024);
  const std::string declared = get_declared_encoding(bytes);
  if (!declared.empty()) decoder = open_text_decoder(declared);
  std::string_view rest = bytes;
  std::string text = decode_text(decoder, rest);
  if (const std::size_t null_offset = text.find('\0'); !rest.empty() || null_offset != text.npos) {
    const auto line = count_lines(std::string_view(text).substr(0, null_offset));
    require(declared.empty(),
            "line {} is not {} text, which its byte order mark declares whatever `encoding` is",
            line, declared);
    throw Error(
        "line {} is not {} text; set `encoding` to the file's encoding, such as latin1, cp1252 or "
        "utf-16le, or save it as UTF-8",
        line, requested);
  }
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  return text;
}

std::string_view trim_whitespace(std::string_view text) {
  static constexpr auto kSpaces = std::to_array<std::string_view>(
      {" ", "\t", "\n", "\r", "\u00A0", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"});
  const auto is_printable_ascii = [](char c) { return c > ' ' && c <= '~'; };
  for (std::size_t previous_size = 0; !text.empty() && previous_size != text.size();) {
    if (is_printable_ascii(text.front()) && is_printable_ascii(text.back())) break;
    previous_size = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::ptrdiff_t count_lines(std::string_view text) {
  return 1 + std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
}

std::string_view take_word(std::string_view& list) {
  const std::string_view word = list.substr(0, list.find(' '));
  list.remove_prefix(std::min(word.size() + 1, list.size()));
  return word;
}

bool contains_word(std::string_view list, std::string_view word) {
  if (word.empty() || word.contains(' ')) return false;
  for (std::size_t start = list.find(word); start != list.npos;
       start = list.find(word, start + 1)) {
    const std::size_t end = start + word.size();
    if ((start == 0 || list[start - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return true;
  }
  return false;
}

std::string escape_invalid_utf8(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string result;
  while (!text.empty()) {
    utf8proc_int32_t code_point = 0;
    if (const utf8proc_ssize_t size = read_code_point(text, code_point); size > 0) {
      result += text.substr(0, size);
      text.remove_prefix(size);
    } else {
      constexpr std::string_view kDigits = "0123456789abcdef";
      const auto byte = static_cast<unsigned char>(text.front());
      result += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
      text.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace glottis
