#include "analysis/length_analysis.hpp"

#include <ranges>

#include "length/network.hpp"

namespace glottis {
namespace {

LengthFrame apply_linear_estimator(const LinearLength& estimator, const FormantFrame& frame) {
  if (!frame.voiced || !is_present(frame.formants[1].frequency)) return {.time = frame.time};
  FourFormants formants{};
  std::ranges::transform(frame.formants, formants.begin(), &Formant::frequency);
  const double length = estimator(formants);
  double relative_variance = square(estimator.rmse / length) + 1e-6;
  for (std::size_t n = 0; n < formants.size(); ++n) {
    const double sensitivity =
        estimator.coefficients[n] / static_cast<double>(2 * n + 1) * 4 * length / kSoundSpeed;
    if (sensitivity != 0) relative_variance += square(sensitivity * frame.formants[n].sd);
  }
  return {.time = frame.time, .length_cm = length, .sd = length * std::sqrt(relative_variance)};
}

}  // namespace

void LengthOptions::declare(OptionList& options) {
  std::vector<std::string_view> methods{"default"};
  for (const auto& [name, estimator] : kPublishedEstimators) methods.push_back(name);
  const auto set_linear = [this](const LinearLength& estimator) {
    require(!linear, "give `method` or `estimator`, not both");
    linear = estimator;
  };
  options.add_choice("method", methods, "default", "The estimator", [=](Index index) {
    if (index > 0) set_linear(kPublishedEstimators[index - 1].second);
  });
  options.add_file("estimator", "Your own, from 'glottis fit-length'",
                   [=](const std::string& path) { set_linear(LinearLength::load(path)); });
  declare_model(options, model);
}

void LengthAccumulator::add(const LengthFrame& length, const FormantFrame& frame) {
  if (!is_present(length.length_cm)) return;
  const double weight = square(length.length_cm / length.sd);
  const double log_f1 = std::log(frame.formants[0].frequency * length.length_cm);
  const double log_f2 = std::log(frame.formants[1].frequency * length.length_cm);
  Sums::Map(sums_.data()) +=
      weight * Sums{1 / weight,    1, std::log(length.length_cm), log_f1, square(log_f1), log_f2,
                    square(log_f2)};
}

void LengthAccumulator::add(const LengthAccumulator& other) {
  Sums::Map(sums_.data()) += Sums::Map(other.sums_.data());
}

TractLength LengthAccumulator::summarise() const {
  constexpr double kMinSeconds = 0.1;
  // The fraction of a frame's error variance that comes from the speaker's anatomy, and the
  // distance in log formants beyond which the rest is independent between two vowels.
  constexpr double kAnatomyFraction = 0.4;
  constexpr double kVowelWidth = 0.18;
  const double seconds = std::round(sums_[kFrames]) / kFrameRate;
  if (seconds < kMinSeconds)
    return {.seconds = seconds, .reason = "under 0.1 s of voiced speech with the formants needed"};
  const Sums means = Sums::Map(sums_.data()) / sums_[kWeight];
  const auto count_vowels = [&](Sum mean, Sum squares) {
    return std::sqrt(1 + 2 * (means[squares] - square(means[mean])) / square(kVowelWidth));
  };
  const double vowel_count =
      count_vowels(kLogF1, kLogF1Squared) * count_vowels(kLogF2, kLogF2Squared);
  const double length = std::exp(means[kLogLength]);
  return {.length_cm = length,
          .sd = length * std::sqrt(means[kFrames] *
                                   (kAnatomyFraction + (1 - kAnatomyFraction) / vowel_count)),
          .seconds = seconds};
}

LengthFrameAnalysis::LengthFrameAnalysis(LengthOptions options) : options_(std::move(options)) {
  require(!options_.linear || !options_.model, "`model` is not supported with a linear estimator");
  const LengthNetwork checked(options_.model);
}

std::vector<LengthFrame> LengthFrameAnalysis::estimate_lengths(
    std::span<const FormantFrame> frames) const {
  if (!options_.linear) return LengthNetwork(options_.model)(frames);
  return frames | std::views::transform(std::bind_front(apply_linear_estimator, *options_.linear)) |
         std::ranges::to<std::vector>();
}

LengthAccumulator LengthAnalysis::accumulate_frames(std::span<const FormantFrame> frames) const {
  const std::vector<LengthFrame> lengths = frames_.estimate_lengths(frames);
  LengthAccumulator accumulator;
  for (const auto& [length, frame] : std::views::zip(lengths, frames))
    accumulator.add(length, frame);
  return accumulator;
}

std::vector<LengthFrame> track_length(SignalView sound, const LengthOptions& options) {
  return run_analysis(sound, LengthFrameAnalysis(options));
}

TractLength estimate_length(SignalView sound, const LengthOptions& options) {
  return run_analysis(sound, LengthAnalysis(options)).front();
}

}  // namespace glottis
