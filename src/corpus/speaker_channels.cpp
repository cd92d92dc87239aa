#include "corpus/speaker_channels.hpp"

#include <Eigen/Core>
#include <algorithm>

#include "io/channel_statistics.hpp"

namespace glottis {
namespace {

// About the length of a window of `profile_channels`.
constexpr double kProfileWindowSeconds = 0.03;

// Power ratios. A channel replaces the default if its contrast is higher by the margin: 2 dB among
// annotated speakers, whose microphones may be close together, and 6 dB for a single speaker.
constexpr double kSpeakerMargin = 1.6;
constexpr double kSingleSpeakerMargin = 4;
// A channel of stationary noise has a contrast of 1, so a candidate needs 3 dB more, or else a
// spectrum whose cosine similarity to the default channel's shows that both carry the speaker.
constexpr double kMinContrast = 2;
constexpr double kMinSpectralSimilarity = 0.7;
// Beyond 10 dB, a single speaker's contrast measures the noise floor and not another talker.
constexpr double kMaxSingleSpeakerContrast = 10;

// Each channel during some windows of a sound.
struct ChannelProfile {
  Eigen::ArrayXd power;       // The mean in the speech band.
  Eigen::ArrayXd similarity;  // Of its magnitude spectra to the default channel's.
};

ChannelProfile measure_channels(SoundReader& reader, std::span<const double> times,
                                int default_channel) {
  const Eigen::ArrayXd zeros = Eigen::ArrayXd::Zero(reader.channels());
  ChannelProfile profile{.power = zeros, .similarity = zeros};
  if (times.empty()) return profile;
  const Eigen::MatrixXf magnitudes = profile_channels(reader, times);
  const Eigen::VectorXd reference = magnitudes.col(default_channel - 1).cast<double>();
  for (Index channel = 0; channel < magnitudes.cols(); ++channel) {
    const Eigen::VectorXd column = magnitudes.col(channel).cast<double>();
    if (column.norm() == 0) continue;
    profile.power[channel] = column.squaredNorm() / static_cast<double>(column.size());
    profile.similarity[channel] =
        reference.norm() == 0 ? 1 : column.dot(reference) / (column.norm() * reference.norm());
  }
  return profile;
}

// The start of a window at the middle of each token that the speaker has alone, or of every token
// if all are overlapped.
std::vector<double> list_speech_times(const SpeakerTokens& tier, double duration) {
  std::vector<double> times;
  for (const bool includes_overlap : {false, true}) {
    for (const Token& token : tier.tokens) {
      const double middle = (token.times.start + token.times.end) / 2 + token.time_offset;
      if (token.label_class != LabelClass::kPause && token.overlap == includes_overlap &&
          middle >= 0 && middle < duration)
        times.push_back(middle - kProfileWindowSeconds / 2);
    }
    if (!times.empty()) break;
  }
  std::ranges::sort(times);
  return times;
}

// The starts of evenly spaced windows in which the speaker is silent.
std::vector<double> list_silence_times(const SpeakerTokens& tier, double duration) {
  const double step = std::max(kProfileWindowSeconds, duration / 4000);
  std::vector<double> times;
  double time = 0;
  const auto add_until = [&](double end) {
    while (time + kProfileWindowSeconds <= std::min(end, duration)) {
      times.push_back(time);
      time += step;
    }
  };
  for (const Token& token : tier.tokens) {
    if (token.label_class == LabelClass::kPause) continue;
    add_until(token.times.start + token.time_offset);
    time = std::max(time, token.times.end + token.time_offset);
  }
  add_until(duration);
  return times;
}

}  // namespace

std::vector<int> choose_speaker_channels(SoundReader& reader, std::span<const SpeakerTokens> tiers,
                                         int default_channel, int reserved_channel) {
  std::vector<int> channels(tiers.size(), default_channel);
  if (reader.channels() == 1) return channels;
  std::vector<ChannelProfile> profiles;
  Eigen::ArrayXd total_power = Eigen::ArrayXd::Zero(reader.channels());
  int active_count = 0;
  for (const SpeakerTokens& tier : tiers) {
    profiles.push_back(
        measure_channels(reader, list_speech_times(tier, reader.duration()), default_channel));
    total_power += profiles.back().power;
    active_count += profiles.back().power.maxCoeff() > 0 ? 1 : 0;
  }
  const bool is_single = active_count == 1;
  for (std::size_t k = 0; k < tiers.size(); ++k) {
    const ChannelProfile& own = profiles[k];
    if (own.power.maxCoeff() == 0) continue;
    // What the channel carries otherwise: the other speakers, or what is not annotated.
    const Eigen::ArrayXd background =
        is_single ? measure_channels(reader, list_silence_times(tiers[k], reader.duration()),
                                     default_channel)
                        .power
                  : Eigen::ArrayXd((total_power - own.power) / (active_count - 1));
    const double min_background_ratio = is_single ? 1 / kMaxSingleSpeakerContrast : 1e-9;
    const Eigen::ArrayXd contrast =
        (own.power > 0).select(own.power / background.max(min_background_ratio * own.power), 0);
    double best_contrast =
        contrast[default_channel - 1] * (is_single ? kSingleSpeakerMargin : kSpeakerMargin);
    for (int index = 0; index < reader.channels(); ++index) {
      const bool carries_speaker =
          contrast[index] >= kMinContrast || own.similarity[index] >= kMinSpectralSimilarity;
      if (index + 1 == reserved_channel || !carries_speaker || contrast[index] <= best_contrast)
        continue;
      best_contrast = contrast[index];
      channels[k] = index + 1;
    }
    if (channels[k] != default_channel)
      channels[k] = find_intact_channel(reader, channels[k], reserved_channel);
  }
  return channels;
}

}  // namespace glottis
