#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "glottis/core/export.hpp"

namespace glottis {

enum class TokenAudio : std::uint8_t { kOmitted, kIncluded };

/// Returns a self-contained HTML page with each speaker's vowel chart, from the vowel table at
/// `path`. With `TokenAudio::kIncluded` it holds each token's sound, which anyone with the page can
/// play. `encoding` names the table's text encoding, if that is not Unicode.
GLOTTIS_API std::string make_corpus_page(const std::filesystem::path& path,
                                         TokenAudio audio = TokenAudio::kOmitted,
                                         const std::string& encoding = {});

}  // namespace glottis
