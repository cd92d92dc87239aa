#include "glottis/pitch/polarity.hpp"

namespace glottis {

Excitation::Excitation(const MultirateBuffer& speech)
    : residual(compute_lp_residual(speech)), derivative(compute_lp_residual(speech, 0.97F)) {}

double compute_polarity_evidence(const PitchedSpeech& voice, const Excitation& excitation) {
  const auto& [residual, derivative] = excitation;
  const auto compute_skewness = [](const auto& x) {
    const Eigen::ArrayXd centred = (x - x.mean()).template cast<double>();
    return centred.cube().mean() / std::pow(centred.square().mean() + 1e-40, 1.5);
  };
  constexpr Index kHop = kRate16k / kFrameRate;
  double evidence = 0;
  for (Index n = 1; n + 1 < std::ssize(voice.pitch); ++n) {
    if (!voice.pitch[n].voiced()) continue;
    evidence += std::tanh(compute_skewness(residual.segment((n - 1) * kHop, 2 * kHop)) -
                          compute_skewness(derivative.segment((n - 1) * kHop, 2 * kHop)));
  }
  return evidence;
}

}  // namespace glottis
