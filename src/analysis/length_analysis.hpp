#pragma once

#include "analysis/summary_analysis.hpp"
#include "glottis/length/length.hpp"

namespace glottis {

/// Weighted sums over frames that give their common length, in any order and in fixed memory.
class LengthAccumulator {
 public:
  void add(const LengthFrame& length, const FormantFrame& frame);
  void add(const LengthAccumulator& other);
  [[nodiscard]] TractLength summarise() const;

 private:
  enum Sum : std::uint8_t {
    kFrames,
    kWeight,
    kLogLength,
    kLogF1,
    kLogF1Squared,
    kLogF2,
    kLogF2Squared,
    kSumCount
  };
  using Sums = Eigen::Array<double, kSumCount, 1>;

  std::array<double, kSumCount> sums_{};
};

/// One row for each 10 ms.
class LengthFrameAnalysis : public StatelessAnalysis<LengthFrame> {
 public:
  explicit LengthFrameAnalysis(LengthOptions options);

  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kFormants, stages);
  }
  std::vector<LengthFrame> map(AnalysisContext& context) const {
    return estimate_lengths(context.resample_frames(context.get_formants()));
  }
  /// One for each of `frames`.
  [[nodiscard]] std::vector<LengthFrame> estimate_lengths(
      std::span<const FormantFrame> frames) const;

 private:
  LengthOptions options_;
};

class LengthAnalysis : public SummaryAnalysis<LengthAccumulator> {
 public:
  explicit LengthAnalysis(LengthOptions options) : frames_(std::move(options)) {}

  static double get_overlap_seconds(const StageOptions& stages) {
    return LengthFrameAnalysis::get_overlap_seconds(stages);
  }
  LengthAccumulator map(AnalysisContext& context) const {
    return accumulate_frames(context.resample_frames(context.get_formants()));
  }
  [[nodiscard]] LengthAccumulator accumulate_frames(std::span<const FormantFrame> frames) const;

 private:
  LengthFrameAnalysis frames_;
};

}  // namespace glottis
