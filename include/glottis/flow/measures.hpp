#pragma once

#include <algorithm>

#include "glottis/core/eigen.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/fft.hpp"

namespace glottis {

/// Measures of one cycle of flow; docs/voice.md defines them.
struct FlowMeasures {
  double naq = kAbsent;
  double qoq = kAbsent;
  double h1h2 = kAbsent;  ///< dB
  double hrf = kAbsent;   ///< dB
};

/// One period of the wave with a given Fourier series, from harmonic 1.
class GLOTTIS_API PeriodicWave {
 public:
  static constexpr Index kPointCount = 1024;

  /// Valid until the next call.
  Eigen::Map<Eigen::ArrayXf> operator()(const Eigen::ArrayXcd& series);

 private:
  Fft fft_{kPointCount};
};

class GLOTTIS_API FlowAnalyser {
 public:
  /// From the Fourier series of the flow's derivative. A series has no drift to remove.
  FlowMeasures operator()(const Eigen::ArrayXcd& derivative);

 private:
  static constexpr Index kPointCount = PeriodicWave::kPointCount;

  PeriodicWave wave_;
};

}  // namespace glottis
