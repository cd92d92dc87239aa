#include "glottis/core/resample.hpp"
#include "glottis/lp/estimators.hpp"
#include "glottis/synth/vowel_script.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

TEST(LfPulse, MatchesReferenceValues) {
  const LfPulse pulse({.tp = 0.45, .te = 0.6, .ta = 0.05});
  EXPECT_NEAR(pulse.return_rate(), 19.99327, 1e-5);
  EXPECT_NEAR(pulse.growth(), 2.75927, 1e-5);
  EXPECT_NEAR(pulse.derivative(0.25), 0.432915, 1e-6);
  EXPECT_NEAR(pulse.derivative(0.7), -0.135135, 1e-6);
  EXPECT_NEAR(pulse.flow(0.45), 0.1219, 1e-4);  // NAQ, since Ee is 1.
  const LfShape modal = LfShape::from_rd(1);
  EXPECT_NEAR(modal.tp, 0.484363, 1e-6);
  EXPECT_NEAR(modal.te, 0.650015, 1e-6);
  EXPECT_NEAR(modal.ta, 0.038, 1e-9);
  EXPECT_THAT([] { LfPulse({.tp = 0.3, .te = 0.7, .ta = 0.05}); }, fails_with("Tp < Te"));
}

TEST(LfPulse, EveryShapeReturnsToZeroFlow) {
  Random random(1);
  Eigen::ArrayXf samples(20000);
  for (int trial = 0; trial < 100; ++trial) {
    const double te = random.uniform(0.2, 0.9);
    const LfPulse pulse({.tp = te * random.uniform(0.55, 0.9),
                         .te = te,
                         .ta = (1 - te) * random.log_uniform(0.01, 0.9)});
    pulse.sample(0.5 / 20000, 1.0 / 20000, as_span(samples));
    EXPECT_NEAR(samples.cast<double>().mean(), 0, 1e-5);
    EXPECT_NEAR(pulse.flow(te - 1e-9), pulse.flow(te), 1e-7);
    const double rd = random.uniform(0.3, 2.7);
    EXPECT_NEAR(LfShape::from_rd(rd).rd(), rd, 1e-9);
  }
}

// Noise through the tract is exactly autoregressive, so unweighted LP recovers its poles.
std::vector<Resonance> estimate_whisper_poles(VoiceScript script) {
  script.duration = 4;
  script.states[0].voicing = 0;
  script.states[0].aspiration = 1;
  script.build.formant_spacing = 0;
  script.build.aspiration_corner = 5;
  const Signal sound = synthesise(script, {.rate = 8000}).sound;
  // The glottis adds a real pole and zero, which need two more orders.
  std::vector<Resonance> poles =
      LpEstimator(LpMethod::kLpCov, 10, 30000).resonances(&sound.samples[100], nullptr, 8000);
  std::erase_if(poles, [](Resonance pole) { return pole.bandwidth > 500; });
  return poles;
}

TEST(Synthesiser, HasTheRequestedResonances) {
  const VoiceScript script;
  const std::vector<Resonance> poles = estimate_whisper_poles(script);
  ASSERT_EQ(poles.size(), 4);
  for (std::size_t k = 0; k < 4; ++k) {
    EXPECT_NEAR(poles[k].frequency, script.states[0].formants[k].frequency, 5);
    EXPECT_NEAR(poles[k].bandwidth, script.states[0].formants[k].bandwidth, 10);
  }
}

TEST(Synthesiser, OpenGlottisShiftsF1AndB1AsPredicted) {
  VoiceScript script;
  const Resonance closed = estimate_whisper_poles(script)[0];
  script.states[0].leak = 0.03;
  script.build.trachea_volume = 1e9;
  // The pole solves s² + (2πB + (2c²/V)·A/(v + s·d))·s + |s0|² = 0.
  const std::complex<double> s0(-kPi * 60, 2 * kPi * 500);
  std::complex<double> s = s0;
  for (int iteration = 0; iteration < 10; ++iteration) {
    const std::complex<double> damping =
        kPi * 60 + square(35000.0) / 50 * 0.03 / (3700.0 + s * 0.4);
    s = -damping + std::complex(0.0, 1.0) * std::sqrt(std::norm(s0) - square(damping));
  }
  const Resonance open = estimate_whisper_poles(script)[0];
  EXPECT_NEAR(open.frequency - closed.frequency, (s - s0).imag() / (2 * kPi), 3);
  EXPECT_NEAR(open.bandwidth - closed.bandwidth, -(s - s0).real() / kPi, 8);
}

TEST(Synthesiser, ClosureTimesMatchTheFlowAtAnySampleRate) {
  for (const int sample_rate : {16000, 44100, 192000}) {
    VoiceScript script;
    script.states[0].jitter = 0.03;
    script.states[0].shape = {.tp = 0.45, .te = 0.6, .ta = 0.005};
    const Synthesis synthesis = synthesise(script, {.rate = sample_rate});
    ASSERT_NEAR(double(synthesis.cycles.size()), 60, 2);
    EXPECT_LT(compute_max_magnitude(synthesis.sound.samples), 10);
    for (const GlottalCycle& cycle : std::span(synthesis.cycles).first(55)) {
      const Index first = std::lround(cycle.start * sample_rate);
      Index min_index = 0;
      synthesis.flow_derivative.samples.segment(first, std::lround(cycle.period * sample_rate))
          .minCoeff(&min_index);
      EXPECT_NEAR(double(first + min_index) / sample_rate, cycle.closure(), 1.5e-4);
    }
  }
}

TEST(Synthesiser, LevelAndBandwidthAreStableAtHighSampleRates) {
  for (const double spacing : {400.0, 1000.0}) {
    VoiceScript script;
    script.build.formant_spacing = spacing;
    script.states.push_back(script.states[0]);
    script.states[1].time = script.duration;
    for (Resonance& formant : script.states[1].formants) formant.frequency *= 0.8;
    for (VoiceState& state : script.states) {
      for (Resonance& formant : state.formants) formant.frequency *= spacing / 1000;
    }
    std::vector<double> levels;
    for (const int sample_rate : {48000, 96000, 192000, 768000}) {
      const Signal sound = synthesise(script, {.rate = sample_rate}).sound;
      EXPECT_EQ(sound.size(), std::llround(script.duration * sample_rate));
      levels.push_back(compute_rms(sound.samples));
      EXPECT_NEAR(levels.back() / levels.front(), 1, 0.1) << sample_rate;
      EXPECT_NEAR(compute_rms(resample(sound, 16000).samples) / levels.back(), 1, 0.01)
          << sample_rate;
    }
  }
}

TEST(Synthesiser, NasalZeroAttenuatesAndNasalPoleAmplifies) {
  const VowelOptions oral{.f0 = {100}, .aspiration = 0};
  VowelOptions nasal = oral;
  nasal.nasal = {1500, 1900};
  const auto measure_harmonic = [](const VowelOptions& options, double frequency) {
    const Eigen::ArrayXf x =
        synthesise(make_vowel_script(options)).sound.samples.segment(1600, 1600);
    const Eigen::ArrayXf wave = sine(frequency, 0.1, 16000).samples;
    const Eigen::ArrayXf phases =
        Eigen::ArrayXf::LinSpaced(1600, 0, 1599) * static_cast<float>(2 * kPi * frequency / 16000);
    return std::hypot((x * wave).sum(), (x * phases.cos()).sum());
  };
  EXPECT_LT(measure_harmonic(nasal, 1900), 0.12 * measure_harmonic(oral, 1900));
  EXPECT_GT(measure_harmonic(nasal, 1500), 4 * measure_harmonic(oral, 1500));
}

TEST(Synthesiser, RejectsInvalidScripts) {
  VoiceScript script;
  script.states[0].f0 = kAbsent;
  EXPECT_THAT([&] { synthesise(script); }, fails_with("f0"));
  script.states.clear();
  EXPECT_THAT([&] { synthesise(script); }, fails_with("at least one state"));
  EXPECT_THAT([] { make_vowel_script({.vowels = {"q"}}); }, fails_with("no vowel 'q'"));
}

}  // namespace
}  // namespace glottis::test
