#pragma once

#include <functional>
#include <vector>

#include "glottis/core/numbers.hpp"

namespace glottis::test {

/// Collects the values that an accuracy test scores. The library's `Mean` and `quantile` skip
/// absent values, so one valid value could pass a test. Here each statistic fails the current test
/// unless at least `min_count` values are present and at most `max_absent_count` are absent.
class ScoreAccumulator {
 public:
  explicit ScoreAccumulator(Index min_count, Index max_absent_count = 0)
      : min_count_(min_count), max_absent_count_(max_absent_count) {}

  void add(double value);

  [[nodiscard]] double compute_mean() const;
  [[nodiscard]] double compute_rms() const;
  [[nodiscard]] double compute_quantile(double fraction) const;
  [[nodiscard]] double compute_median() const { return compute_quantile(0.5); }
  [[nodiscard]] double compute_max_magnitude() const;

 private:
  void check_counts() const;

  Index min_count_;
  Index max_absent_count_;
  Index absent_count_ = 0;
  std::vector<double> values_;
};

/// 1 if `error` is within the 95% interval of 1.96 `sd`, 0 if not, and absent if either is absent.
double score_interval(double error, double sd);

/// `get_value(row)` for each row whose `time` is from `start` to `end` seconds. None may be absent.
template <class Row, class Getter>
ScoreAccumulator score_rows(const std::vector<Row>& rows, double start, double end, Index min_count,
                            Getter get_value) {
  ScoreAccumulator scores(min_count);
  for (const Row& row : rows) {
    if (row.time >= start && row.time <= end) scores.add(std::invoke(get_value, row));
  }
  return scores;
}

}  // namespace glottis::test
