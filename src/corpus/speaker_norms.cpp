#include "corpus/speaker_norms.hpp"

#include "glottis/core/statistics.hpp"

namespace glottis {

SpeakerNorms::Frequencies SpeakerNorms::get_middle_frequencies(const MeasuredToken& token) {
  const auto& formants = token.points[kMiddlePoint].formants;
  return {formants[0].frequency, formants[1].frequency, formants[2].frequency};
}

void SpeakerNorms::add(const MeasuredToken& token) {
  if (token.excluded || token.token.label_class != LabelClass::kVowel) return;
  length_.add(token.length);
  const Frequencies frequencies = get_middle_frequencies(token);
  if (is_present(frequencies[0] + frequencies[1]))
    vowels_[token.token.vowel_key].tokens.push_back(frequencies);
}

void SpeakerNorms::finalise() {
  std::array<Mean, kMeasuredFormants> logs;
  std::array<std::vector<double>, kMeasuredFormants> inliers;
  for (auto& [key, vowel] : vowels_) {
    vowel.finalise();
    for (const Frequencies& token : vowel.tokens) {
      for (std::size_t k = 0; k < kMeasuredFormants && !vowel.is_outlier(token); ++k) {
        if (is_present(token[k])) inliers[k].push_back(token[k]);
        logs[k].add(std::log(token[k]));
      }
    }
    vowel.tokens = {};
  }
  for (std::size_t k = 0; k < kMeasuredFormants; ++k) {
    const auto values = Eigen::ArrayXd::Map(inliers[k].data(), std::ssize(inliers[k]));
    if (values.size() < 2) continue;
    means_[k] = values.mean();
    sds_[k] =
        std::sqrt((values - means_[k]).square().sum() / static_cast<double>(values.size() - 1));
  }
  geometric_mean_ = std::exp((logs[0].value() + logs[1].value() + logs[2].value()) / 3);
  length_cm_ = length_.summarise().length_cm;
}

bool SpeakerNorms::is_outlier(const MeasuredToken& token) const {
  const auto vowel = vowels_.find(token.token.vowel_key);
  return vowel != vowels_.end() && vowel->second.is_outlier(get_middle_frequencies(token));
}

void SpeakerNorms::VowelStatistics::finalise() {
  constexpr std::size_t kMinTokenCount = 5;
  constexpr double kSdPerMedianDeviation = 1.4826;  // For a Gaussian.
  constexpr double kMinSd = 0.06;                   // A few tokens may agree by chance.
  for (std::size_t k = 0; k < medians.size() && tokens.size() >= kMinTokenCount; ++k) {
    std::vector<double> logs;
    logs.reserve(tokens.size());
    for (const Frequencies& token : tokens) logs.push_back(std::log(token[k]));
    medians[k] = median(logs);
    for (double& value : logs) value = std::abs(value - medians[k]);
    sds[k] = std::max(kSdPerMedianDeviation * median(logs), kMinSd);
  }
}

bool SpeakerNorms::VowelStatistics::is_outlier(const Frequencies& token) const {
  constexpr double kMaxDistanceSds = 3.5;
  return std::hypot((std::log(token[0]) - medians[0]) / sds[0],
                    (std::log(token[1]) - medians[1]) / sds[1]) > kMaxDistanceSds;
}

}  // namespace glottis
