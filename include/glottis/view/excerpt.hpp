#pragma once

#include <string>
#include <vector>

#include "glottis/batch/batch.hpp"
#include "glottis/formants/frame.hpp"
#include "glottis/io/textgrid.hpp"

/// Plots and pages of one recording.
namespace glottis {

/// Seconds of sound that one plot or page may hold. A browser cannot open much more.
inline constexpr double kMaxViewSeconds = 90 * 60;

inline void check_view_duration(double seconds) {
  require(seconds <= kMaxViewSeconds,
          "a plot or page holds at most {} minutes; choose a part with `start` and `end`",
          kMaxViewSeconds / 60);
}

/// A segment of a recording, held whole.
struct Excerpt {
  std::string title;
  double start = 0;
  Signal sound;  ///< At 16 kHz.
  Signal flow;   ///< At 8 kHz; may be empty.
  std::vector<FormantFrame> frames;
  TextGrid labels;
};

/// The sound in the range of `options`; if `analysed`, its formants and flow too.
GLOTTIS_API Excerpt read_excerpt(const std::string& path, const BatchOptions& options,
                                 bool analysed, const BatchListener& listener = {});

/// SVG: the spectrogram, and the tracks with their 95% intervals.
GLOTTIS_API std::string plot_tracks(const Excerpt& excerpt);

/// HTML that needs nothing else: a spectrogram to zoom, with tracks, pitch, flow, labels and
/// playback.
GLOTTIS_API std::string make_recording_page(const Excerpt& excerpt);

}  // namespace glottis
