#include "generators/tube_voice.hpp"

#include <algorithm>
#include <array>

#include "generators/random_recording.hpp"
#include "generators/random_tract.hpp"
#include "generators/random_utterance.hpp"
#include "glottis/core/biquad.hpp"
#include "glottis/core/fft.hpp"
#include "glottis/core/resample.hpp"
#include "glottis/core/windows.hpp"

namespace glottis {
namespace {

// The glottal area over one cycle. The folds' lower edges lead their upper ones in phase, and they
// close progressively from anterior to posterior (Titze 1984).
Eigen::ArrayXd sample_glottal_area(double size, Random& random) {
  constexpr Index kPhaseCount = 256;
  const Eigen::ArrayXd fold_position = Eigen::ArrayXd::LinSpaced(24, 0.02, 0.98);
  const double bowing = random.chance(0.5) ? 0 : random.uniform();
  const Eigen::ArrayXd amplitude = 1 - bowing + bowing * 1.3 * (kPi * fold_position).sin();
  const bool breathy = random.chance(0.4);  // Incomplete closure, which raises the formants.
  const double abduction = breathy ? random.uniform(0.4, 1.4) : random.uniform(-0.45, 0.6);
  const Eigen::ArrayXd rest_width =
      abduction * amplitude + random.log_uniform(0.03, 1.3) * (0.5 - fold_position);
  const double phase_lag = random.uniform(0, 1.2);
  const double convergence = 0.15 * random.normal();
  const double skew = random.uniform(-0.15, 0.4);
  Eigen::ArrayXd area(kPhaseCount + 1);
  for (Index n = 0; n <= kPhaseCount; ++n) {
    const auto compute_edge_area = [&](double delay, double offset) {
      const double phase = 2 * kPi * static_cast<double>(n) / kPhaseCount - delay;
      return (rest_width + (offset - std::cos(phase - skew * (1 - std::cos(phase)))) * amplitude)
          .max(0)
          .mean();
    };
    area[n] =
        std::min(compute_edge_area(0, convergence), compute_edge_area(phase_lag, -convergence));
  }
  const double peak =
      (breathy ? random.log_uniform(0.15, 1.0) : random.log_uniform(0.05, 0.4)) * size;
  const double leak_area = random.chance(breathy ? 0.15 : 0.6)
                               ? 1e-5
                               : random.log_uniform(0.003, 0.06) * (breathy ? 4 : 1) * size;
  return leak_area + area * (peak / (area.maxCoeff() + 1e-9));
}

// The impulse response at `sample_rate` of the glottal load: the tract's and the trachea's
// impedance. Deriving it from the resistance alone keeps it causal and passive.
Eigen::ArrayXf compute_load_response(std::span<const TubeResponse> tract, double bin_width,
                                     const VoiceBuild& build, int sample_rate) {
  Fft fft(std::lround(sample_rate / bin_width));
  std::ranges::fill(fft.spectrum(), 0);
  for (std::size_t k = 0; k < tract.size(); ++k) {
    const double frequency = bin_width * static_cast<double>(k + 1);
    double resistance = tract[k].impedance().real();
    for (const Resonance mode : build.trachea) {
      resistance += kAirDensity * square(kSoundSpeed) /
                    (build.trachea_volume * kPi * mode.bandwidth) /
                    (1 + square((frequency - square(mode.frequency) / frequency) / mode.bandwidth));
    }
    fft.spectrum()[k + 1] = static_cast<float>(resistance * 2 * bin_width / sample_rate);
  }
  fft.inverse();
  const Index length = std::ssize(fft.samples()) / 2;
  Eigen::ArrayXf response = Eigen::ArrayXf::Map(fft.samples().data(), length) *
                            (1 - (1 - hann(2 * length).tail(length)).square());
  response[0] /= 2;
  return response;
}

struct Airflow {
  Signal flow;
  std::vector<double> cycle_starts;
};

// Integrates Bernoulli's law with the inertance and viscous loss of the glottis, sample by sample.
Airflow simulate_airflow(const Eigen::ArrayXd& areas, const Eigen::ArrayXf& load,
                         const Eigen::ArrayXf& f0, const RandomSpeaker& speaker, Index size,
                         int sample_rate, Random& random) {
  constexpr double kViscosity = 1.86e-4;
  const double lung_pressure = random.log_uniform(4000, 14000);
  const double depth = random.log_uniform(0.25, 0.55) * speaker.build.glottis_depth / speaker.scale;
  const double onset_samples =
      sample_rate * (random.chance(0.5) ? 0.002 : random.uniform(0.01, 0.06));
  const Eigen::ArrayXf reversed_load = load.tail(load.size() - 1).reverse();
  Eigen::ArrayXf flow = Eigen::ArrayXf::Zero(reversed_load.size() + size);
  double phase = 0;
  double f0_factor = 1;
  double area_factor = 1;
  double alternation = random.chance(0.25) ? random.log_uniform(0.003, 0.06) : 0;
  std::vector<double> starts{0};
  for (Index n = 0; n < size; ++n) {
    const auto position = static_cast<double>(n);
    phase +=
        f0_factor * interpolate_at(f0, position / (sample_rate * SmoothNoise::kStep)) / sample_rate;
    if (phase >= 1) {
      phase -= 1;
      starts.push_back(position / sample_rate);
      f0_factor = random.factor(speaker.jitter);
      alternation = -alternation;
      area_factor = random.factor(speaker.shimmer) * (1 + alternation);
    }
    const double area =
        area_factor * interpolate_at(areas, phase * static_cast<double>(areas.size() - 1));
    const double inertia = kAirDensity * depth / area * sample_rate;
    const double driving_pressure = lung_pressure * std::min(position / onset_samples, 1.0) +
                                    inertia * flow[n + reversed_load.size() - 1] -
                                    simd::dot(reversed_load.data(), &flow[n], reversed_load.size());
    const double linear =
        load[0] + inertia + 12 * kViscosity * depth / (square(speaker.scale * area) * area);
    const double quadratic = 1.1 * kAirDensity / (2 * square(area));
    flow[n + reversed_load.size()] = static_cast<float>(
        2 * driving_pressure /
        (linear + std::sqrt(square(linear) + 4 * quadratic * std::abs(driving_pressure))));
  }
  return {.flow = {.samples = flow.tail(size), .rate = sample_rate},
          .cycle_starts = std::move(starts)};
}

// Each cycle's closure is the minimum of the flow derivative.
std::vector<GlottalCycle> locate_tube_cycles(const Signal& derivative,
                                             const std::vector<double>& starts) {
  std::vector<GlottalCycle> cycles;
  for (std::size_t k = 1; k < starts.size() && starts[k] < derivative.duration(); ++k) {
    GlottalCycle cycle{.start = 0, .period = starts[k] - starts[k - 1], .strength = 1, .shape = {}};
    const Index first = std::lround(starts[k - 1] * derivative.rate);
    Index minimum_index = 0;
    derivative.samples.segment(first, static_cast<Index>(cycle.period * derivative.rate))
        .minCoeff(&minimum_index);
    cycle.start = static_cast<double>(first + minimum_index) / derivative.rate - cycle.closure();
    cycles.push_back(cycle);
  }
  return cycles;
}

// Zeros that are more than 6 dB below the mean level 200 Hz to either side.
std::vector<double> find_deep_tube_zeros(std::span<const TubeResponse> tract, double bin_width) {
  const auto compute_level_db = [&](Index k) {
    return 10 * std::log10(std::norm(tract[k].transfer()));
  };
  const Index offset_bins = std::lround(200 / bin_width);
  std::vector<double> zeros;
  for (Index k = 2 * offset_bins; static_cast<double>(k) * bin_width < 4000; ++k) {
    const double power = std::norm(tract[k].radiated);
    if (power < std::norm(tract[k - 1].radiated) && power <= std::norm(tract[k + 1].radiated) &&
        (compute_level_db(k - offset_bins) + compute_level_db(k + offset_bins)) / 2 -
                compute_level_db(k) >
            6) {
      zeros.push_back(bin_width * static_cast<double>(k + 1));
    }
  }
  return zeros;
}

}  // namespace

TubeVoice sample_tube_voice(const RandomSpeaker& speaker, double duration, double nasal_probability,
                            Random& random) {
  constexpr int kSampleRate = 16000;
  constexpr Index kFftSize = 2048;
  constexpr Index kLeadSamples = 64;
  constexpr double kBinWidth = static_cast<double>(kSampleRate) / kFftSize;
  Anatomy anatomy = sample_anatomy(1 / std::pow(speaker.scale, 1.15), random);
  // Physical models and casts of the tract have harder walls than speakers, and so a lower F1.
  if (random.chance(0.2)) anatomy.walls.wall_frequency *= random.uniform(0.2, 1);
  Tube tube = sample_vowel_tract(anatomy, random);
  TubeVoice voice;
  voice.nasal = random.chance(nasal_probability);
  if (voice.nasal) {
    tube = (random.chance(0.7) ? make_nasal_murmur : add_nasal_tract)(tube, anatomy, random);
  } else {
    voice.formants = tube_resonances(tube, 4, anatomy.walls);
  }
  std::vector<double> frequencies(kFftSize / 2 - 1);
  for (std::size_t k = 0; k < frequencies.size(); ++k)
    frequencies[k] = kBinWidth * static_cast<double>(k + 1);
  const std::vector<TubeResponse> tract = tube_response(tube, frequencies, anatomy.walls);
  if (voice.nasal) voice.antiformants = find_deep_tube_zeros(tract, kBinWidth);

  SmoothNoise intonation(random, 0.4 * speaker.intonation * random.uniform(), 0.3, 3);
  SmoothNoise flutter(random, random.log_uniform(0.001, 0.01), 4, 20);
  Eigen::ArrayXf f0_contour(std::lround(duration / SmoothNoise::kStep) + 2);
  for (float& f0 : f0_contour)
    f0 = static_cast<float>(speaker.f0 *
                            std::exp(intonation.generate_next() + flutter.generate_next()));

  // Closure is abrupt, so the flow is simulated at twice the sample rate.
  const Index size = std::lround(duration * kSampleRate);
  const Eigen::ArrayXd areas = sample_glottal_area(anatomy.size, random);
  const Airflow airflow = simulate_airflow(
      areas, compute_load_response(tract, kBinWidth, speaker.build, 2 * kSampleRate), f0_contour,
      speaker, 2 * (size + kLeadSamples), 2 * kSampleRate, random);
  const Signal flow = resample(airflow.flow, kSampleRate);
  Signal source = flow;
  filter_in_place({.b0 = 1, .b1 = -1}, as_span(source.samples));
  voice.flow_derivative = {.samples = source.samples.head(size), .rate = kSampleRate};
  voice.cycles = locate_tube_cycles(voice.flow_derivative, airflow.cycle_starts);
  const Eigen::ArrayXf turbulence = sample_white_noise(flow.size(), random) * flow.samples.square();
  add_noise(source, turbulence, 3 * speaker.aspiration * rms(source.samples));

  // The propagation delay through the tract is removed.
  const double propagation_delay =
      (tube.closed ? 0.5 * 17 * anatomy.size + 11 : tube.length()) / kSoundSpeed;
  // The pharynx walls also radiate. That makes spectral dips in oral vowels, where the radiation
  // from the lips is weak.
  constexpr double kWallMass = 0.015;  // g/cm⁴
  const double wall_gain = random.chance(0.7) ? random.log_uniform(0.02, 0.5) / kWallMass : 0;
  const double wall_delay = random.chance(0.5) ? 0 : random.uniform(0, 3e-4);
  Fft fft(kFftSize);
  std::ranges::fill(fft.spectrum(), 0);
  for (std::size_t k = 0; k < tract.size(); ++k) {
    const double taper = std::min((kSampleRate / 2.0 - frequencies[k]) / 500, 1.0);
    const std::complex<double> s(0, 2 * kPi * frequencies[k]);
    const std::complex<double> wall_radiation =
        wall_gain * tract[k].impedance() * std::exp(-s * wall_delay) / (s + 130 * kPi);
    fft.spectrum()[k + 1] =
        (tract[k].transfer() + wall_radiation) * (taper / kFftSize) *
        std::exp(s * (propagation_delay - static_cast<double>(kLeadSamples) / kSampleRate));
  }
  fft.inverse();
  convolve(source, Eigen::ArrayXf::Map(fft.samples().data(), 3 * kFftSize / 4));
  voice.sound = {.samples = source.samples.tail(size), .rate = kSampleRate};
  voice.sound.samples /= static_cast<float>(rms(voice.sound.samples) + 1e-20);
  return voice;
}

}  // namespace glottis
