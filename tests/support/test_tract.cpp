#include "test_tract.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>

#include "glottis/core/biquad.hpp"
#include "glottis/core/resample.hpp"
#include "glottis/tract/area_model.hpp"
#include "support.hpp"
#include "test_speech.hpp"

namespace glottis::test {
namespace {

// The flow is simulated at twice the output rate, because closure is abrupt.
constexpr int kFlowSampleRate = 2 * kTestSampleRate;
constexpr Index kBinCount = 511;
constexpr double kBinSpacingHz = kTestSampleRate / 2.0 / (kBinCount + 1);
constexpr TubeOptions kWalls{.lossy = true, .wall_frequency = 170, .crowding = 0.5};

std::vector<double> make_frequency_grid(Index count, double spacing) {
  std::vector<double> frequencies(count);
  for (Index k = 0; k < count; ++k) frequencies[k] = spacing * static_cast<double>(k + 1);
  return frequencies;
}

// The inverse Fourier transform of `spectrum`, whose bin k is at (k + 1) · kBinSpacingHz.
Eigen::ArrayXf compute_impulse_response(const std::vector<std::complex<double>>& spectrum,
                                        int sample_rate, Index tap_count) {
  Eigen::ArrayXf taps = Eigen::ArrayXf::Zero(tap_count);
  for (Index k = 0; k < std::ssize(spectrum); ++k) {
    const auto rotation =
        std::polar(1.0, 2 * kPi * kBinSpacingHz * static_cast<double>(k + 1) / sample_rate);
    std::complex<double> phasor = spectrum[k] * (2 * kBinSpacingHz / sample_rate);
    for (float& tap : taps) {
      tap += static_cast<float>(phasor.real());
      phasor *= rotation;
    }
  }
  return taps;
}

// The input impedance as a filter. Deriving it from the resistance alone makes it causal.
Eigen::ArrayXf design_load_filter(const std::vector<TubeResponse>& responses) {
  constexpr Index kTapCount = 1024;
  std::vector<std::complex<double>> resistances;
  resistances.reserve(responses.size());
  for (const TubeResponse& response : responses)
    resistances.emplace_back(2 * response.impedance().real());
  Eigen::ArrayXf taps = compute_impulse_response(resistances, kFlowSampleRate, kTapCount);
  taps *= Eigen::ArrayXf::LinSpaced(kTapCount, 0, static_cast<float>(kPi / 2)).cos();
  taps[0] /= 2;
  return taps;
}

// Solves lung pressure = kinetic + viscous + inertial + load pressure for each sample of the flow.
// The units are CGS.
Signal simulate_glottal_flow(const Eigen::ArrayXf& load, double f0, Index sample_count,
                             Random& random) {
  constexpr double kLungPressure = 8000;
  constexpr double kGlottisDepth = 0.25;
  constexpr double kViscosity = 1.86e-4;
  const double open_quotient = random.uniform(0.5, 0.85);
  const double peak_area = random.log_uniform(0.08, 0.3);
  const double leak_area = random.chance(0.5) ? 1e-4 : random.uniform(0.005, 0.03);
  const Index history_size = load.size() - 1;
  const Eigen::ArrayXf reversed_load = load.tail(history_size).reverse();
  Eigen::ArrayXf flow = Eigen::ArrayXf::Zero(history_size + sample_count);
  double phase = 0;
  double cycle_f0 = f0;
  for (Index n = 0; n < sample_count; ++n) {
    phase += cycle_f0 / kFlowSampleRate;
    if (phase >= 1) {
      phase -= 1;
      cycle_f0 = f0 * random.factor(0.004);
    }
    const double opening = std::sin(kPi * std::pow(std::min(phase / open_quotient, 1.0), 1.3));
    const double area = leak_area + peak_area * std::pow(std::abs(opening), 1.3);
    const double inertance = kAirDensity * kGlottisDepth / area * kFlowSampleRate;
    const double pressure = kLungPressure + inertance * flow[n + history_size - 1] -
                            (reversed_load * flow.segment(n, history_size)).sum();
    const double linear = load[0] + inertance + 12 * kViscosity * kGlottisDepth / std::pow(area, 3);
    const double quadratic = kAirDensity / (2 * square(area));
    flow[n + history_size] = static_cast<float>(
        2 * pressure / (linear + std::sqrt(square(linear) + 4 * quadratic * std::abs(pressure))));
  }
  return {.samples = flow.tail(sample_count), .rate = kFlowSampleRate};
}

double get_path_length(const Tube& tract) {
  if (!tract.closed) return tract.length();
  const Tube& nose = tract.branches.back();
  return static_cast<double>(nose.junction) * tract.sections.front().length + nose.length();
}

}  // namespace

TestAnatomy sample_test_anatomy(double length_scale, Random& random) {
  return {.length_scale = length_scale,
          .area_scale = length_scale * random.factor(0.2),
          .larynx = {.length = random.uniform(1.7, 2.6), .area = random.log_uniform(0.4, 2)},
          .piriform_fossae = {.length = 1.6 * std::sqrt(length_scale) * random.factor(0.1),
                              .area = 0.65 * length_scale * random.factor(0.3)}};
}

Tube sample_test_tract(const TestAnatomy& anatomy, Random& random) {
  const TractShape first = random.pick(kVowelShapes).shape();
  const TractShape second = random.pick(kVowelShapes).shape();
  TractShape shape = first * (second / first).pow(random.uniform(0, 0.4));
  for (double& area : shape.segment<5>(kAreas)) area *= random.factor(0.3);
  shape[kPositions] = std::max(shape[kPositions], anatomy.larynx.length + 0.5);
  Tube tract = tube_of(constrain_shape(shape), anatomy.larynx);
  const Index junction = std::lround(anatomy.larynx.length / tract.sections.front().length) + 1;
  for (TubeSection& section : tract.sections) {
    section.length *= anatomy.length_scale;
    section.area *= anatomy.area_scale * random.factor(0.1);
  }
  tract.damping = 0.6;
  tract.branches.push_back(
      {.sections = {anatomy.piriform_fossae}, .junction = junction, .closed = true, .damping = 2});
  return tract;
}

Tube sample_nasal_tract(Tube tract, const TestAnatomy& anatomy, Random& random) {
  constexpr Index kVelumSection = 20;
  Tube nose{.sections = {}, .junction = kVelumSection, .damping = 2};
  for (const double area : {0.9, 1.6, 2.6, 3.4, 3.0, 2.2, 1.4, 0.9}) {
    nose.sections.push_back({.length = 1.4 * anatomy.length_scale,
                             .area = area * anatomy.area_scale * random.factor(0.2)});
  }
  tract.branches.push_back(std::move(nose));
  if (random.chance(0.5)) tract.sections.resize(tract.sections.size() - 5);
  tract.closed = true;
  return tract;
}

std::vector<double> find_tube_antiformants(const Tube& tract) {
  const std::vector<double> frequencies = make_frequency_grid(800, 5);
  const std::vector<TubeResponse> responses = tube_response(tract, frequencies, kWalls);
  const auto get_power = [&](std::size_t k) { return std::norm(responses[k].radiated); };
  std::vector<double> antiformants;
  // Under 400 Hz the minima are those of the yielding walls.
  for (std::size_t k = 80; k + 1 < frequencies.size(); ++k) {
    if (get_power(k) < get_power(k - 1) && get_power(k) <= get_power(k + 1))
      antiformants.push_back(frequencies[k]);
  }
  return antiformants;
}

TubeSpeech simulate_tube_speech(const Tube& tract, double f0, double seconds, Random& random) {
  constexpr Index kTapCount = 768;
  constexpr Index kDelaySamples = 48;  // Of the transfer filter, so that it is causal.
  const std::vector<double> frequencies = make_frequency_grid(kBinCount, kBinSpacingHz);
  const std::vector<TubeResponse> responses = tube_response(tract, frequencies, kWalls);
  const Index sample_count = std::lround(seconds * kTestSampleRate);

  // The first `kTapCount` samples hold the onset, and are discarded.
  Signal source = resample(simulate_glottal_flow(design_load_filter(responses), f0,
                                                 2 * (sample_count + 2 * kTapCount), random),
                           kTestSampleRate);
  filter_in_place({.b0 = 1, .b1 = -1}, as_span(source.samples));

  // The propagation delay is removed, which aligns the sound with the flow.
  const double delay_seconds =
      static_cast<double>(kDelaySamples) / kTestSampleRate - get_path_length(tract) / kSoundSpeed;
  std::vector<std::complex<double>> transfer(kBinCount);
  for (Index k = 0; k < kBinCount; ++k) {
    const double taper = std::min((kTestSampleRate / 2.0 - frequencies[k]) / 500, 1.0);
    transfer[k] =
        responses[k].transfer() * std::polar(taper, -2 * kPi * frequencies[k] * delay_seconds);
  }
  const Eigen::ArrayXf taps = compute_impulse_response(transfer, kTestSampleRate, kTapCount);
  Signal sound{.samples = Eigen::ArrayXf::Zero(sample_count), .rate = kTestSampleRate};
  for (Index k = 0; k < kTapCount; ++k)
    sound.samples += taps[k] * source.samples.segment(kTapCount + kDelaySamples - k, sample_count);
  sound.samples *= static_cast<float>(0.1 / compute_rms(sound.samples));
  add_white_noise(sound, 70, random.bits());
  return {.sound = std::move(sound),
          .flow_derivative = {.samples = source.samples.segment(kTapCount, sample_count),
                              .rate = kTestSampleRate}};
}

}  // namespace glottis::test
