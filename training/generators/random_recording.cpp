#include "generators/random_recording.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "glottis/core/biquad.hpp"
#include "glottis/core/fft.hpp"
#include "glottis/core/resample.hpp"

namespace glottis {

Eigen::ArrayXf sample_white_noise(Index size, Random& random) {
  Eigen::ArrayXf noise(size);
  for (float& sample : noise) sample = static_cast<float>(random.normal());
  return noise;
}

double rms(const Eigen::ArrayXf& samples) {
  return samples.size() == 0 ? 0 : std::sqrt(samples.cast<double>().square().mean());
}

double compute_speech_level(const Signal& sound) {
  const Index frame_length = sound.rate / 100;
  if (sound.size() < 2 * frame_length) return rms(sound.samples);
  Eigen::ArrayXf powers =
      Eigen::ArrayXXf::Map(sound.samples.data(), frame_length, sound.size() / frame_length)
          .square()
          .colwise()
          .mean();
  std::ranges::sort(powers);
  return std::sqrt(powers.tail(powers.size() / 2).mean());
}

void add_noise(Signal& sound, const Eigen::ArrayXf& noise, double level) {
  sound.samples += noise * static_cast<float>(level / (rms(noise) + 1e-30));
}

Eigen::ArrayXf sample_babble_noise(std::span<const Signal> babble_sources, Index count, Index size,
                                   Random& random) {
  Eigen::ArrayXf mixture = Eigen::ArrayXf::Zero(size);
  for (Index talker = 0; talker < count; ++talker) {
    const Signal& voice = random.pick(babble_sources);
    for (Index offset = 0, source_offset = random.below(voice.size()); offset < size;
         source_offset = 0) {
      const Index length = std::min(size - offset, voice.size() - source_offset);
      mixture.segment(offset, length) += voice.samples.segment(source_offset, length);
      offset += length;
    }
  }
  return mixture;
}

void apply_channel_response(Signal& sound, double treble_db, Random& random) {
  const auto apply = [&](double frequency, double q, double band_gain, double high_gain) {
    filter_in_place(Biquad::equaliser(frequency, q, 1, band_gain, high_gain, sound.rate),
                    as_span(sound.samples));
  };
  const double treble = from_db(treble_db);
  apply(random.log_uniform(1500, 5500), 0.5, std::sqrt(treble), treble);
  for (Index peak_count = random.below(5); peak_count > 0; --peak_count) {
    const double gain = from_db(3.5 * random.normal());
    apply(random.log_uniform(100, 7000), random.log_uniform(0.5, 2.2) * std::sqrt(gain), gain, 1);
  }
}

Eigen::ArrayXf sample_coloured_noise(Index size, int sample_rate, Random& random) {
  Signal noise{.samples = sample_white_noise(size, random), .rate = sample_rate};
  const auto apply = [&](const Biquad& filter) { filter_in_place(filter, as_span(noise.samples)); };
  for (Index shelf_count = 1 + random.below(2); shelf_count > 0; --shelf_count) {
    const double high = from_db(random.uniform(-28, 4));
    apply(Biquad::equaliser(random.log_uniform(30, 2000), 0.4, 1, std::sqrt(high), high,
                            sample_rate));
  }
  for (Index peak_count = random.below(4); peak_count > 0; --peak_count) {
    apply(Biquad::equaliser(random.log_uniform(60, 6000), random.log_uniform(1, 12), 1,
                            from_db(random.uniform(0, 14)), 1, sample_rate));
  }
  return std::move(noise.samples);
}

Eigen::ArrayXf sample_harmonic_tone(Index size, int sample_rate, double f0, double max_frequency,
                                    double slope, double amplitude_sd_db, Random& random) {
  Eigen::ArrayXf tone = Eigen::ArrayXf::Zero(size);
  const int stride = random.chance(0.25) ? 2 : 1;
  for (int k = 1; k == 1 || (k * f0 < max_frequency && k <= 60); k += stride) {
    const double amplitude = std::pow(k, -slope) * from_db(amplitude_sd_db * random.normal());
    const double step = 2 * kPi * k * f0 / sample_rate;
    const double phase = amplitude_sd_db > 0 ? random.uniform(0, 2 * kPi) : 0;
    const double twice_cosine = 2 * std::cos(step);
    double current = amplitude * std::sin(phase);
    double previous = amplitude * std::sin(phase - step);
    for (float& sample : tone) {
      sample += static_cast<float>(current);
      previous = std::exchange(current, twice_cosine * current - previous);
    }
  }
  return tone;
}

void convolve(Signal& sound, const Eigen::ArrayXf& response) {
  Fft fft(
      static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(sound.size() + response.size()))));
  auto samples = Eigen::ArrayXf::Map(fft.samples().data(), std::ssize(fft.samples()));
  auto spectrum = Eigen::ArrayXcf::Map(fft.spectrum().data(), std::ssize(fft.spectrum()));
  samples.head(response.size()) = response;
  fft.forward();
  const Eigen::ArrayXcf gains = spectrum / static_cast<float>(samples.size());
  samples.setZero().head(sound.size()) = sound.samples;
  fft.forward();
  spectrum *= gains;
  fft.inverse();
  sound.samples = samples.head(sound.size());
}

void add_room(Signal& sound, Random& random) {
  const bool reverberant = random.chance(0.6);
  const double decay_time = reverberant ? random.uniform(0.12, 0.8) : 0.03;
  Signal response{
      .samples = Eigen::ArrayXf::Zero(static_cast<Index>(0.8 * decay_time * sound.rate)),
      .rate = sound.rate};
  if (reverberant) {
    const double decay_factor = from_db(-60 / (decay_time * sound.rate));
    double level = 1;
    for (auto n = static_cast<Index>(random.uniform(0.002, 0.015) * sound.rate);
         n < response.size(); ++n, level *= decay_factor) {
      response.samples[n] = static_cast<float>(level * random.normal());
    }
    if (random.chance(0.6)) {
      filter_in_place(Biquad::low_pass(random.uniform(1500, 7000), 0.5, sound.rate),
                      as_span(response.samples));
    }
    response.samples *=
        static_cast<float>(from_db(-random.uniform(0, 26))) / response.samples.matrix().norm();
  }
  for (Index echo_count = random.below(6); echo_count > 0; --echo_count) {
    const auto delay = static_cast<Index>(random.log_uniform(0.0005, 0.02) * sound.rate);
    response.samples[delay] += static_cast<float>(from_db(-random.uniform(11, 30)));
  }
  response.samples[0] = 1;
  convolve(sound, response.samples);
}

void add_background(Signal& sound, double level, std::span<const Signal> babble_sources,
                    Random& random) {
  const Index size = sound.size();
  const double selector = random.uniform();
  const bool is_babble = selector < 0.42;  // The hardest noise, so the most frequent and loudest.
  const double snr_db = random.chance(is_babble ? 0.15 : 0.7)
                            ? random.uniform(28, 70)
                            : random.uniform(3, is_babble ? 21 : 28);
  if (is_babble && !babble_sources.empty()) {
    add_noise(sound, sample_babble_noise(babble_sources, 3 + random.below(8), size, random),
              level * from_db(-snr_db));
  } else if (selector < 0.61) {
    add_noise(sound, sample_white_noise(size, random), level * from_db(-snr_db));
  } else if (selector < 0.96) {
    add_noise(sound, sample_coloured_noise(size, sound.rate, random), level * from_db(-snr_db));
  }
  if (random.chance(0.12)) {  // Mains hum.
    const double mains = (random.chance(0.5) ? 50 : 60) * (random.chance(0.3) ? 2 : 1);
    const double hum = level * from_db(-random.uniform(10, 50));
    add_noise(
        sound,
        sample_harmonic_tone(size, sound.rate, mains, random.log_uniform(100, 1500), 1, 7, random),
        hum);
    add_noise(sound, sample_coloured_noise(size, sound.rate, random),
              hum * from_db(-random.uniform(0, 30)));
  }
  if (random.chance(0.08)) {  // Wind, traffic or handling.
    Signal rumble{.samples = sample_white_noise(size, random), .rate = sound.rate};
    const Biquad low_pass =
        Biquad::low_pass(random.log_uniform(6, 45), random.log_uniform(0.7, 10), sound.rate);
    for (int pass = 0; pass < 2; ++pass) filter_in_place(low_pass, as_span(rumble.samples));
    add_noise(sound, rumble.samples, level * from_db(random.uniform(-20, 12)));
  }
  if (random.chance(0.15)) {  // A click, a knock or a breath.
    const Index length =
        std::min(size, static_cast<Index>(random.log_uniform(0.002, 0.3) * sound.rate));
    const Eigen::ArrayXf burst = sample_coloured_noise(length, sound.rate, random) *
                                 Eigen::ArrayXf::LinSpaced(length, 1, 0).square();
    sound.samples.segment(random.below(size - length + 1), length) +=
        burst * static_cast<float>(level * from_db(-random.uniform(8, 40)) / (rms(burst) + 1e-30));
  }
}

void quantise_amplitude(Signal& sound, float level_count, float mu) {
  const float peak = sound.samples.abs().maxCoeff() + 1e-30F;
  const float range = std::log1p(mu);
  const Eigen::ArrayXf steps =
      ((sound.samples.abs() * (mu / peak) + 1).log() * (level_count / range)).round();
  sound.samples = sound.samples.sign() * ((steps * (range / level_count)).exp() - 1) * (peak / mu);
}

void apply_transmission(Signal& sound, Random& random) {
  const auto apply = [&](const Biquad& filter) { filter_in_place(filter, as_span(sound.samples)); };
  const auto apply_butterworth = [&](auto design, double frequency, int section_count) {
    for (int k = 0; k < section_count; ++k) {
      apply(design(frequency, 0.5 / std::cos(kPi * (2 * k + 1) / (4 * section_count)), sound.rate));
    }
  };
  if (random.chance(0.65)) {
    apply_butterworth(Biquad::high_pass, random.log_uniform(15, random.chance(0.85) ? 130 : 400),
                      1);
  }
  if (random.chance(0.1))
    apply(Biquad::equaliser(random.log_uniform(40, 500), 0.6, 1, -1, 1, sound.rate));
  if (random.chance(0.04)) {
    const float limit =
        sound.samples.abs().maxCoeff() * static_cast<float>(random.uniform(0.15, 0.8));
    sound.samples = sound.samples.min(limit).max(-limit);
  }
  const double selector = random.uniform();
  if (selector < 0.19) {
    sound = resample(sound, 8000);
    if (random.chance(0.8)) {
      apply_butterworth(Biquad::high_pass, random.uniform(150, 380),
                        1 + static_cast<int>(random.below(3)));
      apply_butterworth(Biquad::low_pass, random.uniform(3200, 3700),
                        1 + static_cast<int>(random.below(3)));
    }
    if (random.chance(0.6)) quantise_amplitude(sound, 127, 255);
  } else if (selector < 0.25) {
    sound = resample(
        sound, random.pick(std::array{4000, 5000, 6000, 7000, 10000, 10000, 11000, 11000, 12000}));
  } else if (selector < 0.35) {
    apply_butterworth(Biquad::low_pass, random.uniform(random.chance(0.2) ? 1200 : 3500, 7500),
                      1 + static_cast<int>(random.below(5)));
  }
  if (random.chance(0.5))
    quantise_amplitude(sound, static_cast<float>(random.log_uniform(100, 30000)), 0.1F);
}

}  // namespace glottis
