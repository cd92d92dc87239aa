#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "glottis/core/signal.hpp"
#include "page_files.hpp"
#include "plot/base64.hpp"

namespace glottis {

/// Rounds `values` to 16-bit little-endian integers. A value that is not finite becomes 0.
inline std::string encode_int16_base64(const Eigen::ArrayXf& values) {
  std::string bytes(2 * values.size(), '\0');
  for (Index n = 0; n < values.size(); ++n) {
    const auto value =
        static_cast<std::uint16_t>(std::lround(std::isfinite(values[n]) ? values[n] : 0));
    bytes[2 * n] = static_cast<char>(value & 0xFFU);
    bytes[2 * n + 1] = static_cast<char>(value >> 8U);
  }
  return encode_base64(bytes);
}

/// Scales the peak of `samples` to nearly full scale before encoding them.
inline std::string encode_sound_base64(const Eigen::ArrayXf& samples) {
  return samples.size() == 0
             ? ""
             : encode_int16_base64(samples / (samples.abs().maxCoeff() + 1e-30F) * 32000);
}

/// Returns a self-contained HTML page. Users' text must be passed only in `data`, which is escaped,
/// and which the scripts display only as text.
inline std::string assemble_page(std::string_view body, std::string_view script,
                                 const nlohmann::json& data) {
  std::string page =
      "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width'>\n"
      "<meta http-equiv=Content-Security-Policy "
      "content=\"default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
      "<title>glottis</title>\n<style>\n";
  page.append(page_files::get_text(page_files::kStyleCss)).append("</style>\n").append(body);
  page += "<script id=data type=application/json>";
  for (const char c : data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    c == '<' ? page += "\\u003c" : page += c;
  }
  return page.append("</script>\n<script>\n")
      .append(page_files::get_text(page_files::kCommonJs))
      .append(script)
      .append("</script>\n");
}

}  // namespace glottis
