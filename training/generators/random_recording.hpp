#pragma once

#include <span>

#include "glottis/core/random.hpp"
#include "glottis/core/signal.hpp"

/// Random room, noise, microphone and telephone degradations. None delays the direct sound by more
/// than a real filter would, so the labels stay valid.
namespace glottis {

Eigen::ArrayXf sample_white_noise(Index size, Random& random);

double rms(const Eigen::ArrayXf& samples);

/// The RMS of the louder half of a recording's 10 ms frames.
double compute_speech_level(const Signal& sound);

void add_noise(Signal& sound, const Eigen::ArrayXf& noise, double level);

/// The sum of `count` of the `babble_sources`, each looped from a random offset.
Eigen::ArrayXf sample_babble_noise(std::span<const Signal> babble_sources, Index count, Index size,
                                   Random& random);

/// Applies a high shelf of `treble_db`, and random peaks and dips like those of any voice and
/// microphone.
void apply_channel_response(Signal& sound, double treble_db, Random& random);

Eigen::ArrayXf sample_coloured_noise(Index size, int sample_rate, Random& random);

/// Harmonics of `f0` up to `max_frequency` Hz, with amplitudes 1/k^`slope` that vary randomly by
/// `amplitude_sd_db`.
Eigen::ArrayXf sample_harmonic_tone(Index size, int sample_rate, double f0, double max_frequency,
                                    double slope, double amplitude_sd_db, Random& random);

void convolve(Signal& sound, const Eigen::ArrayXf& response);

void add_room(Signal& sound, Random& random);

void add_background(Signal& sound, double level, std::span<const Signal> babble_sources,
                    Random& random);

/// Quantises to `level_count` levels on each side of zero with μ-law companding: nearly uniform for
/// a small `mu`, and as a telephone does for 255.
void quantise_amplitude(Signal& sound, float level_count, float mu);

/// Simulates the microphone, the transmission channel and the file's quantisation. It may lower the
/// sample rate.
void apply_transmission(Signal& sound, Random& random);

}  // namespace glottis
