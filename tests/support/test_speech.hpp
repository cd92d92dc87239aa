#pragma once

#include <cstdint>

#include "glottis/core/signal.hpp"
#include "glottis/synth/voice.hpp"

/// The tests' frozen speech. It shares no speaker, vowel table or channel with the training
/// generators, so a change to the training mix moves no test. A change here moves many.
namespace glottis::test {

inline constexpr int kTestSampleRate = 16000;

struct TestSpeech {
  Signal sound;        ///< At `kTestSampleRate`, with a peak near 0.5 and an SNR of 60 dB.
  VoiceScript script;  ///< The ground truth: `script.interpolate_state(time)`.
};

/// Random syllables that start with a vowel. `seed` modulo 8 selects the speaker: 0 to 2 are men,
/// 3 to 5 women, and 6 and 7 children.
TestSpeech make_labelled_test_speech(std::uint64_t seed, double seconds);

/// The `sound` of `make_labelled_test_speech`.
Signal make_test_speech(std::uint64_t seed, double seconds);

/// Whether `state` is fully voiced and not nasal, so that its formants are well defined.
bool is_oral_and_voiced(const VoiceState& state);

enum class TestChannel : std::uint8_t {
  kClean,
  kWhiteNoise,  ///< An SNR of 20 dB.
  kRoom,        ///< RT60 of 0.4 s, with a direct-to-reverberant ratio of 10 dB.
  kTelephone,   ///< 300 to 3400 Hz, sampled at 8 kHz.
};

Signal apply_test_channel(Signal sound, TestChannel channel, std::uint64_t seed);

/// Adds white noise whose RMS is `snr_db` below the RMS of `sound`.
void add_white_noise(Signal& sound, double snr_db, std::uint64_t seed);

}  // namespace glottis::test
