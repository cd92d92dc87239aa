#include "generators/training_cycles.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "armax/joint_fit.hpp"
#include "armax/source_network.hpp"
#include "generators/armax_lf_syllables.hpp"
#include "generators/tube_voice.hpp"
#include "glottis/armax/armax_lf_estimators.hpp"
#include "glottis/pitch/sedreams.hpp"
#include "pitch/gci_network.hpp"

namespace glottis {
namespace {

// The zeros under 4 kHz that attenuate the spectrum to about a third of their pole's level, or
// less.
std::vector<double> find_deep_branch_zeros(const VoiceState& state) {
  std::vector<double> zeros;
  for (const auto& [pole, zero] : state.branches) {
    const double depth =
        std::hypot(2 * (pole.frequency - zero.frequency), pole.bandwidth) / zero.bandwidth;
    if (zero.frequency < 4000 && depth > 3) zeros.push_back(zero.frequency);
  }
  return zeros;
}

RandomUtterance sample_source_utterance(double duration, Random& random) {
  const RandomSpeaker speaker = sample_speaker(random);
  const bool textbook = random.chance(0.3);
  RandomUtterance utterance = textbook ? sample_textbook_vowel(speaker, duration, random)
                                       : sample_utterance(speaker, duration, random);
  std::vector<VoiceState>& states = utterance.script.states;
  if (textbook || random.chance(0.1)) {  // A pulse shape outside the Rd family.
    const double te = random.uniform(0.22, 0.93);
    const LfShape shape{.tp = te * random.uniform(0.56, 0.88),
                        .te = te,
                        .ta = std::min(random.log_uniform(random.chance(0.5) ? 0.006 : 0.025, 0.12),
                                       0.85 * (1 - te))};
    for (VoiceState& state : states) state.shape = shape;
  }
  const bool nasal = textbook && random.chance(0.4);
  if (nasal && random.chance(0.6)) {  // A murmur's first resonance is among the lowest harmonics.
    const Resonance murmur{
        .frequency = std::min(random.uniform(180, 340), states[0].formants[0].frequency),
        .bandwidth = random.log_uniform(40, 150)};
    for (VoiceState& state : states) state.formants[0] = murmur;
  }
  for (std::size_t k = 0, count = nasal ? 1 + random.below(2) : 0; k < count; ++k) {
    const PoleZero branch{
        .pole = {.frequency = random.uniform(900, 4200), .bandwidth = random.log_uniform(80, 250)},
        .zero = {.frequency = random.uniform(700, 3800), .bandwidth = random.log_uniform(50, 300)}};
    for (VoiceState& state : states) state.branches[k] = branch;
  }
  return utterance;
}

struct CycleTruth {
  Cycle cycle;
  std::optional<LfParameters> lf;  // Set if the source is an LF pulse.
  bool nasal;
  std::vector<double> zeros;
};

// Converts a sound and its ground truth to rows, with inverted polarity a third of the time.
TrainingCycles label_cycles(const MultirateBuffer& speech, const Signal& flow_derivative,
                            const std::vector<CycleTruth>& truths, Random& random) {
  constexpr Index kHarmonics = SourcePrediction::kHarmonics;
  const bool has_positive_polarity = random.chance(0.67);
  PaddedSignal source(flow_derivative.size() + kRate16k / 100);
  std::ranges::copy(flow_derivative.samples, source.data());
  TrainingCycles rows{.features = RowMatrix(truths.size(), CycleFeatures::kFeatureCount),
                      .targets = RowMatrix(truths.size(), 6 + ZeroBands::kCount + 2 * kHarmonics)};
  CycleFeatures features;
  for (Index k = 0; k < std::ssize(truths); ++k) {
    const auto& [cycle, known_lf, nasal, zeros] = truths[k];
    Harmonics speech_harmonics =
        measure_harmonics(speech.get_samples_16k(0), cycle, speech.get_sample_rate());
    if (!has_positive_polarity) speech_harmonics.values *= -1;
    features(speech_harmonics, rows.features.row(k).data());

    const Harmonics flow = measure_harmonics(source.data(), cycle, kRate16k);
    LfParameters lf =
        known_lf.value_or(LfParameters::from_shape(LfShape::from_rd(1.3), 0)).bounded();
    for (int pass = 0; pass < 3 && !known_lf; ++pass)
      lf = fit_pulse(flow, {.mean = lf, .sd = {1, 1, 3, 3}}).lf;
    Eigen::ArrayXcd series = Eigen::ArrayXcd::Zero(kHarmonics);
    const Index count = std::min(kHarmonics, flow.count());
    series.head(count) = flow.values.head(count).matrix().normalized();
    Eigen::ArrayXd bands = Eigen::ArrayXd::Zero(ZeroBands::kCount);
    for (const double zero : zeros) {
      const Eigen::ArrayXd distance =
          Eigen::ArrayXd::LinSpaced(bands.size(), 0, ZeroBands::kCount - 1) -
          (zero - ZeroBands::kFirstCentreHz) / ZeroBands::kSpacingHz;
      bands = bands.max((-0.5 * distance.square()).exp());
    }
    Eigen::VectorXd target(rows.targets.cols());
    target << lf.values, has_positive_polarity ? 1 : 0, nasal ? 1 : 0, bands, series.real(),
        series.imag();
    rows.targets.row(k) = target.cast<float>();
  }
  return rows;
}

TrainingCycles sample_lf_voice_cycles(const SpeechSampler& sampler, Index max_cycle_count,
                                      Random& random) {
  const RandomUtterance utterance = sample_source_utterance(0.3, random);
  LabelledSpeech speech =
      synthesise_labelled_speech(utterance, {.rate = SpeechSampler::kRate, .seed = random.bits()});
  if (utterance.gestures.size() > 1 && random.chance(0.8))
    apply_channel_response(speech.sound, random.uniform(-3, 20), random);
  if (random.chance(utterance.gestures.size() > 1 ? 0.6 : 0.15))
    sampler.simulate_recording(speech.sound, random);
  MultirateBuffer buffer(speech.sound.rate);
  buffer.push(as_span(speech.sound.samples), true);

  // GCI detection errors have a bias that is constant for one voice.
  const double bias = 1.2e-4 * random.normal() * random.uniform(0.2, 2);
  std::vector<double> gci_times;
  gci_times.reserve(speech.cycles.size());
  for (const GlottalCycle& cycle : speech.cycles)
    gci_times.push_back(cycle.closure() + bias + 2e-5 * random.normal());
  std::vector<CycleTruth> truths;
  for (const Cycle& cycle : find_cycles(gci_times, buffer)) {
    const GlottalCycle& synthesised =
        speech.cycles[std::ranges::find(gci_times, cycle.closure) - gci_times.begin()];
    const double te_offset =
        synthesised.start + synthesised.shape.te * synthesised.period - cycle.closure;
    // Phoneticians do not count the spectral dips of oral vowels as antiformants.
    const auto frame =
        std::min<std::size_t>(std::lround(cycle.closure * kFrameRate), speech.frames.size() - 1);
    const bool nasal = speech.frames[frame].phone == PhoneClass::kNasal;
    std::vector<double> zeros;
    if (nasal || utterance.gestures.size() == 1)
      zeros = find_deep_branch_zeros(utterance.script.interpolate_state(synthesised.start));
    truths.push_back({.cycle = cycle,
                      .lf = LfParameters::from_shape(synthesised.shape, 1000 * te_offset),
                      .nasal = nasal || !zeros.empty(),
                      .zeros = zeros});
  }
  truths.resize(std::min<std::size_t>(truths.size(), max_cycle_count));
  return label_cycles(buffer, speech.flow_derivative, truths, random);
}

TrainingCycles sample_tube_voice_cycles(const SpeechSampler& sampler, Index max_cycle_count,
                                        Random& random) {
  const RandomSpeaker speaker = sample_speaker(random);
  TubeVoice synthesised = sample_tube_voice(
      speaker, std::min(0.02 + static_cast<double>(max_cycle_count) / speaker.f0, 0.3), 0.33,
      random);
  if (random.chance(0.5)) apply_channel_response(synthesised.sound, random.uniform(-4, 8), random);
  if (random.chance(0.5)) sampler.simulate_recording(synthesised.sound, random);
  const PitchedSpeech voice(synthesised.sound);
  std::vector<CycleTruth> truths;
  for (const Cycle& cycle : find_cycles(GciNetwork()(voice), voice.speech))
    truths.push_back({.cycle = cycle,
                      .lf = std::nullopt,
                      .nasal = synthesised.nasal,
                      .zeros = synthesised.antiformants});
  truths.resize(std::min<std::size_t>(truths.size(), max_cycle_count));
  return label_cycles(voice.speech, synthesised.flow_derivative, truths, random);
}

}  // namespace

TrainingCycles sample_source_cycles(const SpeechSampler& sampler, std::uint64_t index,
                                    Index max_cycle_count) {
  Random random = sampler.make_random(index);
  return (random.chance(0.45) ? sample_tube_voice_cycles : sample_lf_voice_cycles)(
      sampler, max_cycle_count, random);
}

TrainingCycles generate_armax_lf_training_set(bool uses_source, std::uint64_t seed, Index count) {
  TrainingCycles rows{.features = RowMatrix(count, ArmaxLfNetwork::kFeatureCount),
                      .targets = RowMatrix(count, 4)};
  Index row_count = 0;
  for (Index index = 0; index < count; ++index) {
    Random random(seed, index);
    const LfShape shape = sample_armax_lf_shape(random);
    const double f0 = get_armax_lf_pitch(index / 7);
    const PitchedSpeech voice(
        synthesise_syllable(get_armax_lf_syllables()[index % 7], shape, f0, 0.06 + 6 / f0).sound);
    std::vector<Cycle> cycles = find_cycles(detect_sedreams_gci_times(voice, 1), voice.speech);
    if (cycles.size() < 6) continue;
    cycles = {cycles.begin() + std::ssize(cycles) / 2 - 2,
              cycles.begin() + std::ssize(cycles) / 2 + 3};
    const PaddedSignal source =
        uses_source ? inverse_filter_cycles(voice.speech.get_samples_16k(), cycles, 1,
                                            [&, iaif = Iaif(voice.speech)](std::size_t k) mutable {
                                              return iaif(cycles[k]);
                                            })
                    : PaddedSignal(0);
    rows.features.row(row_count) = ArmaxLfNetwork::features(
        uses_source ? source.data() : voice.speech.get_samples_16k(0), cycles[1], 1);
    rows.targets.row(row_count++) = Eigen::Vector4d(shape.tp, shape.te, shape.ta, 1).cast<float>();
  }
  return {.features = rows.features.topRows(row_count), .targets = rows.targets.topRows(row_count)};
}

}  // namespace glottis
