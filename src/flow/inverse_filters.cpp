#include "glottis/flow/inverse_filters.hpp"

namespace glottis {

Eigen::ArrayXf make_unit_gain_taps(const Predictor& a) {
  const double gain = a.sum();
  return (a / std::max(std::abs(gain), 1e-4) * (gain < 0 ? -1 : 1)).cast<float>();
}

Predictor make_predictor(std::span<const Resonance> poles, double sample_rate) {
  Predictor a = Predictor::Zero(2 * std::ssize(poles) + 1);
  a[0] = 1;
  for (const Resonance& pole : poles) {
    const Biquad section = Biquad::resonator(pole, sample_rate);
    for (Index n = a.size() - 1; n > 0; --n)
      a[n] += section.a1 * a[n - 1] + (n > 1 ? section.a2 * a[n - 2] : 0);
  }
  return a;
}

Iaif::Iaif(const MultirateBuffer& speech) : speech_(2 * speech.size()) {
  const std::span<float> samples = speech_.samples();
  std::copy_n(speech.get_samples_16k(0), samples.size(), samples.begin());
  filter_zero_phase(Biquad::high_pass(40, std::sqrt(0.5), kRate16k), samples);
}

InverseFilter Iaif::operator()(const Cycle& cycle) {
  extract_frame(speech_.data() + std::lround(cycle.closure * kRate16k) - kTractFrameSize / 2 -
                    kHistorySamples,
                0, samples_);
  const Predictor tilt = filter_and_fit(make_flat_predictor(1), false, 1);
  const Predictor initial_tract = filter_and_fit(tilt, false, kTractOrder);
  const Predictor source = filter_and_fit(initial_tract, true, 4);
  return {.taps = make_unit_gain_taps(filter_and_fit(source, true, kTractOrder))};
}

Predictor Iaif::filter_and_fit(const Predictor& a, bool integrate, Index order) {
  inverse_filter(a, &samples_[kTractOrder], as_span(filtered_));
  if (integrate) filter_in_place({.b0 = 1, .b1 = 0, .b2 = 0, .a1 = -0.99}, as_span(filtered_));
  const Eigen::ArrayXf frame = filtered_.tail(kTractFrameSize) * window_;
  return autocorrelation_lp(as_span(frame), order, 1e-6);
}

QcpInverseFilter::QcpInverseFilter(const MultirateBuffer& speech, std::span<const Cycle> cycles)
    : speech_(speech) {
  // The weights start half a frame early, so that a frame's start at the index of its centre.
  std::vector<double> gci_times;
  for (const Cycle& cycle : cycles)
    gci_times.push_back(cycle.closure + kTractFrameSize / 2.0 / kRate16k);
  weights_ =
      qcp_weights(gci_times, 2 * speech.size() + kTractFrameSize + kTractOrder + 1, kRate16k);
}

InverseFilter QcpInverseFilter::operator()(const Cycle& cycle) {
  const Index centre = std::lround(cycle.closure * kRate16k);
  extract_frame(speech_.get_samples_16k(0) + centre - kTractFrameSize / 2 - kTractOrder, 0.99F,
                samples_);
  Predictor a = estimator_(&samples_[kTractOrder], &weights_[centre]);
  // A tract has no pole at 0 Hz. Such a pole is the source's return phase, so it is divided out.
  for (const std::complex<double> root : find_polynomial_roots(std::span(a.data(), a.size()))) {
    if (root.real() < 0.3 || std::abs(std::arg(root)) > 2 * kPi * 100 / kRate16k) continue;
    const Index degree = root.imag() == 0 ? 1 : 2;
    for (Index k = 1; k < a.size(); ++k) {
      a[k] += static_cast<double>(degree) * root.real() * a[k - 1] -
              (degree == 2 && k > 1 ? std::norm(root) * a[k - 2] : 0);
    }
    a.conservativeResize(a.size() - degree);
  }
  return {.taps = make_unit_gain_taps(a)};
}

}  // namespace glottis
