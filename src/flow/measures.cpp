#include "glottis/flow/measures.hpp"

namespace glottis {

Eigen::Map<Eigen::ArrayXf> PeriodicWave::operator()(const Eigen::ArrayXcd& series) {
  Eigen::ArrayXcf::Map(fft_.spectrum().data(), kPointCount / 2 + 1)
      .setZero()
      .segment(1, series.size()) = series.cast<std::complex<float>>();
  fft_.inverse();
  return {fft_.samples().data(), kPointCount};
}

FlowMeasures FlowAnalyser::operator()(const Eigen::ArrayXcd& derivative) {
  const Index count = std::min(derivative.size(), kPointCount / 2 - 1);
  if (count < 2 || derivative[0] == 0.0) return {};
  const Eigen::ArrayXcd flow =
      derivative.head(count) / (Eigen::ArrayXd::LinSpaced(count, 1, static_cast<double>(count)) *
                                std::complex(0.0, 2 * kPi));
  const double max_closing_rate = -wave_(derivative.head(count)).minCoeff();
  const auto cycle = wave_(flow);
  const double half_level = (cycle.maxCoeff() + cycle.minCoeff()) / 2;
  const Eigen::ArrayXd amplitudes = flow.head(std::min<Index>(count, 10)).abs();
  return {
      .naq = (cycle.maxCoeff() - cycle.minCoeff()) / max_closing_rate,
      .qoq = static_cast<double>((cycle > static_cast<float>(half_level)).count()) / kPointCount,
      .h1h2 = 20 * std::log10(amplitudes[0] / amplitudes[1]),
      .hrf = 20 * std::log10(amplitudes.sum() / amplitudes[0] - 1)};
}

}  // namespace glottis
