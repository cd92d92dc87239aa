#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "corpus/measured_token.hpp"

namespace glottis {

/// The statistics of one speaker's vowels. `add` every token, and then `finalise`.
class SpeakerNorms {
 public:
  /// Ignores a token that is excluded or is not a vowel.
  void add(const MeasuredToken& token);
  void finalise();

  [[nodiscard]] double get_length_cm() const { return length_cm_; }
  [[nodiscard]] bool is_outlier(const MeasuredToken& token) const;

  /// Lobanov's (1971) z-score.
  [[nodiscard]] double normalise_lobanov(std::size_t formant, double frequency) const {
    return (frequency - means_[formant]) / sds_[formant];
  }
  /// Nearey's (1978) ratio to one geometric mean.
  [[nodiscard]] double normalise_nearey(std::size_t /*formant*/, double frequency) const {
    return frequency / geometric_mean_;
  }
  /// The frequency that a tract of 17.5 cm would have.
  [[nodiscard]] double normalise_length(std::size_t /*formant*/, double frequency) const {
    return frequency * length_cm_ / 17.5;
  }

 private:
  using Frequencies = std::array<double, kMeasuredFormants>;

  // The median and the robust standard deviation of ln F1 and ln F2, which outliers do not move.
  struct VowelStatistics {
    void finalise();
    [[nodiscard]] bool is_outlier(const Frequencies& token) const;

    std::vector<Frequencies> tokens;
    std::array<double, 2> medians{kAbsent, kAbsent};
    std::array<double, 2> sds{};
  };

  static Frequencies get_middle_frequencies(const MeasuredToken& token);

  std::map<std::string, VowelStatistics> vowels_;  // By `Token::vowel_key`.
  LengthAccumulator length_;
  Frequencies means_{kAbsent, kAbsent, kAbsent};
  Frequencies sds_{};
  double geometric_mean_ = kAbsent;
  double length_cm_ = kAbsent;
};

}  // namespace glottis
