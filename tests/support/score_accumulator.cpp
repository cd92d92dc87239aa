#include "score_accumulator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "glottis/core/statistics.hpp"

namespace glottis::test {

void ScoreAccumulator::add(double value) {
  if (std::isnan(value)) {
    ++absent_count_;
  } else {
    values_.push_back(value);
  }
}

double ScoreAccumulator::compute_mean() const {
  check_counts();
  return std::reduce(values_.begin(), values_.end()) / static_cast<double>(values_.size());
}

double ScoreAccumulator::compute_rms() const {
  check_counts();
  return std::sqrt(std::transform_reduce(values_.begin(), values_.end(), values_.begin(), 0.0) /
                   static_cast<double>(values_.size()));
}

double ScoreAccumulator::compute_quantile(double fraction) const {
  check_counts();
  return quantile(values_, fraction);
}

double ScoreAccumulator::compute_max_magnitude() const {
  check_counts();
  if (values_.empty()) return kAbsent;
  const auto [min, max] = std::ranges::minmax(values_);
  return std::max(-min, max);
}

void ScoreAccumulator::check_counts() const {
  EXPECT_GE(std::ssize(values_), min_count_) << "too few values were scored";
  EXPECT_LE(absent_count_, max_absent_count_) << "too many values are absent";
}

double score_interval(double error, double sd) {
  if (std::isnan(error) || std::isnan(sd)) return kAbsent;
  return std::abs(error) <= 1.96 * sd ? 1 : 0;
}

}  // namespace glottis::test
