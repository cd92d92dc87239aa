#include "glottis/synth/vowel_script.hpp"

#include <algorithm>

#include "glottis/core/simd.hpp"

namespace glottis {
namespace {

const VowelQuality& find_vowel(const std::string& name) {
  std::string valid_names;
  for (const VowelQuality& vowel : kVowels) {
    if (vowel.name == name) return vowel;
    valid_names.append(1, ' ').append(vowel.name);
  }
  throw Error("`vowels`: there is no vowel '{}'; the vowels are{}", name, valid_names);
}

// Interpolates `values` linearly at `fraction`, from 0 (the first) to 1 (the last).
double interpolate_contour(const std::vector<double>& values, double fraction) {
  return interpolate_at(values, fraction * static_cast<double>(values.size() - 1));
}

// For each formant, its frequencies over time. Each vowel is held twice as long as a glide.
std::vector<std::vector<double>> make_formant_contours(const VowelOptions& options) {
  std::vector<std::vector<double>> contours;
  contours.reserve(options.formants.size());
  for (const double frequency : options.formants) contours.push_back({frequency});
  if (!contours.empty()) return contours;
  contours.resize(4);
  for (const std::string& name : options.vowels) {
    for (std::size_t k = 0; k < contours.size(); ++k) {
      contours[k].insert(contours[k].end(), 3,
                         find_vowel(name).formants[k] * 17.5 / options.length_cm);
    }
  }
  return contours;
}

}  // namespace

void VowelOptions::declare(OptionList& options) {
  constexpr NumberRange kFrequencyRange{.min = 1, .max = 1e6};
  options.add("vowels", vowels, "IPA vowels to glide through");
  options.add("formants", formants, kFrequencyRange,
              "One vowel's formants in Hz, instead of `vowels`");
  options.add("bandwidths", bandwidths, kFrequencyRange, "The first bandwidths in Hz");
  options.add("f0", f0, {.min = 10, .max = 2000}, "F0 values in Hz to glide through");
  options.add("duration", duration, {.min = 0, .max = kMaxSynthesisSeconds}, "In seconds");
  options.add("length_cm", length_cm, {.min = 5, .max = 30}, "Vocal tract length in cm");
  options.add("rd", rd, {.min = 0.3, .max = 2.7},
              "LF pulse shape, from 0.3 (pressed) to 2.7 (breathy)");
  options.add("jitter", jitter, {.min = 0, .max = 0.5}, "Relative standard deviation of periods");
  options.add("shimmer", shimmer, {.min = 0, .max = 1},
              "Relative standard deviation of amplitudes");
  options.add("aspiration", aspiration, {.min = 0, .max = 1e6},
              "RMS of aspiration noise; 0.02 is very breathy");
  options.add("opening", opening, {.min = 0, .max = 1e6},
              "Peak glottal area in cm², for source-filter interaction");
  options.add("nasal", nasal, kFrequencyRange, "An added pole and zero, in Hz");
  options.add("whisper", whisper, "Excite with noise instead of pulses");
}

VoiceScript make_vowel_script(const VowelOptions& options) {
  require(!options.f0.empty(), "`f0` must not be empty");
  require(!options.vowels.empty() || !options.formants.empty(),
          "`vowels` and `formants` must not both be empty");
  validate_options(options);
  require(options.duration > 0, "`duration` must be positive, got {}", options.duration);
  if (const auto lower = std::ranges::is_sorted_until(options.formants);
      lower != options.formants.end())
    throw Error("`formants` must ascend, got {} after {}", *lower, *(lower - 1));
  require(options.nasal.empty() || options.nasal.size() == 2,
          "`nasal` must have 2 frequencies, a pole and a zero, got {}", options.nasal.size());
  const auto contours = make_formant_contours(options);
  require(options.bandwidths.size() <= contours.size(),
          "`bandwidths` has {} values, but there are only {} formants", options.bandwidths.size(),
          contours.size());

  VoiceState state;
  state.shape = LfShape::from_rd(options.rd);
  state.jitter = options.jitter;
  state.shimmer = options.shimmer;
  state.opening = options.opening;
  state.formants.resize(contours.size());
  if (!options.nasal.empty())
    state.branches[0] = {.pole = {.frequency = options.nasal[0], .bandwidth = 100},
                         .zero = {.frequency = options.nasal[1], .bandwidth = 100}};

  VoiceScript script{.duration = options.duration, .states = {}};
  script.build.formant_spacing = 1000 * 17.5 / options.length_cm;
  const double fade_seconds = std::min(0.02, options.duration / 8);  // Prevents clicks.
  const double step_count = std::ceil(options.duration / std::min(0.005, fade_seconds));
  for (int n = 0; n <= step_count; ++n) {
    const double fraction = n / step_count;
    state.time = fraction * options.duration;
    state.f0 = interpolate_contour(options.f0, fraction);
    const double envelope =
        std::min(std::min(state.time, options.duration - state.time) / fade_seconds, 1.0);
    state.voicing = options.whisper ? 0 : envelope;
    state.aspiration = envelope * (options.whisper ? 0.03 : options.aspiration);
    for (std::size_t k = 0; k < contours.size(); ++k) {
      const double frequency = interpolate_contour(contours[k], fraction);
      const double typical_bandwidth = 50 + 0.025 * frequency + (options.whisper ? 80 : 0);
      state.formants[k] = {
          .frequency = frequency,
          .bandwidth = k < options.bandwidths.size() ? options.bandwidths[k] : typical_bandwidth};
    }
    script.states.push_back(state);
  }
  return script;
}

Signal synthesise_vowels(const VowelOptions& options, const SynthesisOptions& synthesis) {
  if (!options.formants.empty()) {
    require(options.formants.back() < synthesis.rate / 2.0,
            "`formants` must be under half the sample rate ({} Hz), got {}", synthesis.rate / 2.0,
            options.formants.back());
  }
  Signal sound = synthesise(make_vowel_script(options), synthesis).sound;
  sound.samples *= 0.5F / std::max(simd::peak(sound.samples.data(), sound.size()), 1e-20F);
  return sound;
}

}  // namespace glottis
