#include "plot/spectrogram.hpp"

#include <algorithm>

#include "glottis/core/spectrum.hpp"
#include "glottis/core/windows.hpp"

namespace glottis {

Backdrop plot_spectrogram(SignalView sound, double start, double max_frequency) {
  constexpr Index kWindowLength = 112;
  constexpr Index kFftSize = 512;
  constexpr float kRangeDb = 55;
  const Index width = std::clamp<Index>(sound.size() / 16, 1, 1260);
  const auto height = static_cast<Index>(max_frequency * kFftSize / sound.rate);
  Eigen::ArrayXf padded = Eigen::ArrayXf::Zero(kWindowLength + 1);
  Eigen::ArrayXf frame(kWindowLength);
  PowerSpectrum spectrum(hann(kWindowLength), kFftSize);
  Eigen::ArrayXXd power = Eigen::ArrayXXd::Zero(width, height);
  // A column that spans more than one window averages several frames.
  const Index frames_per_column =
      std::clamp<Index>(2 * sound.size() / (width * kWindowLength), 1, 16);
  for (Index frame_index = 0; frame_index < width * frames_per_column; ++frame_index) {
    const Index first = (2 * frame_index + 1) * sound.size() / (2 * width * frames_per_column) -
                        kWindowLength / 2 - 1;
    for (Index n = 0; n <= kWindowLength; ++n)
      padded[n] = first + n >= 0 && first + n < sound.size() ? sound.samples[first + n] : 0;
    const double gain = std::exp(2.0 * extract_frame(padded.data() + 1, 0.95F, frame));
    power.row(frame_index / frames_per_column) +=
        gain * spectrum(frame.data()).head(height).reverse().cast<double>();
  }
  const Eigen::ArrayXXd attenuation_db =
      -10 * (power / (power.maxCoeff() + 1e-300) + 1e-30).log10();
  return {.x_range = {start, start + std::max(sound.duration(), 1e-3)},
          .y_range = {0, static_cast<double>(height * sound.rate) / kFftSize},
          .pixels = (40 + 215 * (attenuation_db / kRangeDb).min(1)).cast<std::uint8_t>()};
}

}  // namespace glottis
