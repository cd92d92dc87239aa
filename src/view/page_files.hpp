#pragma once

/// The files of page/, as null-terminated strings.
namespace glottis::page_files {

inline constexpr char8_t kCommonJs[] = {
#embed "page/common.js" suffix(, 0)
};
inline constexpr char8_t kCorpusHtml[] = {
#embed "page/corpus.html" suffix(, 0)
};
inline constexpr char8_t kCorpusJs[] = {
#embed "page/corpus.js" suffix(, 0)
};
inline constexpr char8_t kRecordingHtml[] = {
#embed "page/recording.html" suffix(, 0)
};
inline constexpr char8_t kRecordingJs[] = {
#embed "page/recording.js" suffix(, 0)
};
inline constexpr char8_t kStyleCss[] = {
#embed "page/style.css" suffix(, 0)
};

inline const char* get_text(const char8_t* file) { return reinterpret_cast<const char*>(file); }

}  // namespace glottis::page_files
