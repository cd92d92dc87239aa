#pragma once

#include <array>
#include <optional>
#include <string>

#include "analysis/length_analysis.hpp"
#include "corpus/token_job.hpp"
#include "glottis/armax/voice_report.hpp"
#include "glottis/corpus/measure.hpp"

namespace glottis {

inline constexpr std::size_t kMiddlePoint = kTokenPoints.size() / 2;
inline constexpr std::size_t kMeasuredFormants = 3;

/// Such as "f1_50".
inline std::string point_column(char quantity, std::size_t formant, std::size_t point) {
  return quantity + std::to_string(formant + 1) + '_' + std::to_string(kTokenPoints[point]);
}

template <class Visit>
void for_each_point(Visit visit) {
  for (std::size_t formant = 0; formant < kMeasuredFormants; ++formant) {
    for (std::size_t point = 0; point < kTokenPoints.size(); ++point) visit(formant, point);
  }
}

class SpeakerNorms;

/// A row of the vowel table.
struct MeasuredToken {
  Token token;
  std::array<FormantFrame, kTokenPoints.size()> points;
  LengthAccumulator length;
  std::string reason;       ///< Why values are missing.
  std::vector<double> dct;  ///< F1's cosine coefficients, then F2's and F3's.
  std::optional<VoiceReport> voice;
  std::optional<FitRow> fit;

  // These are set after all files have been analysed, and are not in a record.
  std::string corrected;  ///< The columns that hold the user's values.
  bool excluded = false;
  const SpeakerNorms* norms = nullptr;

  friend void serialise(auto& archive, MeasuredToken& row) {
    archive(row.token, row.points, row.length, row.reason, row.dct, row.voice, row.fit);
  }
};

}  // namespace glottis
