#include <cmath>

#include "io/sound_decoder.hpp"
#include "io/time_base.hpp"

namespace glottis {

// Measured with Praat 6.3 at 8 to 48 kHz, with constant and variable bit rates. Praat ignores the
// delay and padding in a length tag, decodes the tag's frame as silence, and discards a fixed
// number of samples at the start. It also drops the last frame, unless other bytes such as a tag
// follow it.
double find_time_offset(const SoundReader& reader, double grid_duration) {
  constexpr Index kPraatSkippedSamples = 625;
  constexpr double kToleranceSeconds = 0.0006;  // A grid's times may be rounded to milliseconds.
  const SoundSource* source = reader.get_source();
  if (source == nullptr || !source->mpeg) return 0;
  const MpegFrames& mpeg = *source->mpeg;
  const double sample_rate = reader.rate();
  const auto get_error = [&](Index size) {
    return std::abs(static_cast<double>(size) / sample_rate - grid_duration);
  };
  const Index praat_size = mpeg.frame_count * mpeg.samples_per_frame - kPraatSkippedSamples;
  const double error =
      std::min(get_error(praat_size), get_error(praat_size - mpeg.samples_per_frame));
  if (!(error <= kToleranceSeconds && error < get_error(reader.size()))) return 0;
  return static_cast<double>(kPraatSkippedSamples - mpeg.skipped_sample_count) / sample_rate;
}

}  // namespace glottis
