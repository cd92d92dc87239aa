#pragma once

#include <map>
#include <optional>

#include "glottis/analysis/analysis.hpp"

/// Analyses that reduce a time range to one row: a whole recording, or each of its intervals.
namespace glottis {

/// The base of an analysis that gives one row. `Accumulator` has `add(next)`, which takes in the
/// next chunk's, and `summarise()`.
template <class Accumulator>
struct SummaryAnalysis {
  using State = Accumulator;
  using Row = decltype(Accumulator().summarise());

  static std::vector<Row> reduce(State& state, const State& partial) {
    state.add(partial);
    return {};
  }
  static std::vector<Row> finish(State& state, const Recording& /*recording*/) {
    return {state.summarise()};
  }
};

struct Interval {
  TimeRange times;
  int channel = 0;
};

/// Applies a `SummaryAnalysis` that has `map(context, times)` to each interval. The rows are in the
/// order of the intervals.
template <class Summary>
class IntervalAnalysis {
 public:
  using Row = Summary::Row;

  struct Partial {
    std::map<std::size_t, typename Summary::State> accumulators;  ///< By interval index.
    double end_time = 0;
  };

  struct State {
    /// Of the intervals that continue in a later chunk.
    std::map<std::size_t, typename Summary::State> accumulators;
    std::map<std::size_t, Row> rows;
  };

  IntervalAnalysis(Summary summary, std::vector<Interval> intervals)
      : summary_(std::move(summary)), intervals_(std::move(intervals)) {}

  [[nodiscard]] double get_overlap_seconds(const StageOptions& stages) const {
    return summary_.get_overlap_seconds(stages);
  }

  Partial map(AnalysisContext& context) const {
    const TimeRange range = context.get_chunk().output_range;
    Partial partial{.end_time = range.end};
    for (std::size_t index = 0; index < intervals_.size(); ++index) {
      const auto& [times, channel] = intervals_[index];
      if (channel == context.get_recording().channel && times.start < range.end &&
          times.end > range.start)
        partial.accumulators.emplace(index, summary_.map(context, times));
    }
    return partial;
  }

  std::vector<Row> reduce(State& state, const Partial& partial) const {
    for (const auto& [index, accumulator] : partial.accumulators) {
      state.accumulators[index].add(accumulator);
      if (intervals_[index].times.end <= partial.end_time)
        state.rows.emplace(index, state.accumulators.extract(index).mapped().summarise());
    }
    return {};
  }

  std::vector<Row> finish(State& state, const Recording& /*recording*/) const {
    std::vector<Row> rows;
    rows.reserve(intervals_.size());
    for (std::size_t index = 0; index < intervals_.size(); ++index) {
      auto row = state.rows.extract(index);
      rows.push_back(row ? std::move(row.mapped()) : state.accumulators[index].summarise());
    }
    return rows;
  }

 private:
  Summary summary_;
  std::vector<Interval> intervals_;
};

}  // namespace glottis
