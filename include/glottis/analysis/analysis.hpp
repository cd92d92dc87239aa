#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "glottis/analysis/context.hpp"

namespace glottis {

/// A recording that can be read chunk by chunk.
struct Recording {
  RecordingInfo info;
  const StageOptions& stages;
  /// The samples are valid until the next call.
  std::function<SignalView(const Chunk&)> read_chunk;
};

/// Turns a recording into rows. `map` gives one chunk's partial result, on any thread. `reduce`
/// takes those in order, and returns the rows that they complete. `finish` returns the rest.
template <class A>
concept Analysis = requires(const A analysis, AnalysisContext& context, A::State& state,
                            const Recording& recording) {
  { analysis.get_overlap_seconds(recording.stages) } -> std::same_as<double>;
  { analysis.reduce(state, analysis.map(context)) } -> std::same_as<std::vector<typename A::Row>>;
  { analysis.finish(state, recording) } -> std::same_as<std::vector<typename A::Row>>;
};

/// The base of an analysis whose `map` gives finished rows.
template <class RowType>
struct StatelessAnalysis {
  using Row = RowType;
  using State = std::monostate;

  static std::vector<Row> reduce(State& /*state*/, std::vector<Row> rows) { return rows; }
  static std::vector<Row> finish(State& /*state*/, const Recording& /*recording*/) { return {}; }
};

/// Runs any number of analyses on a sound in memory. They share each chunk's stages.
class GLOTTIS_API AnalysisRunner {
 public:
  /// `run` appends the analysis's rows to `rows`.
  template <Analysis A>
  void add(A analysis, std::vector<typename A::Row>& rows) {
    const auto shared = std::make_shared<std::pair<const A, typename A::State>>(
        std::move(analysis), typename A::State());
    const auto append = [&rows](std::vector<typename A::Row> more) {
      if (rows.empty()) return rows.swap(more);
      rows.insert(rows.end(), more.begin(), more.end());
    };
    steps_.push_back(
        {.get_overlap_seconds =
             [=](const StageOptions& stages) { return shared->first.get_overlap_seconds(stages); },
         .process =
             [=](AnalysisContext& context) {
               append(shared->first.reduce(shared->second, shared->first.map(context)));
             },
         .finish =
             [=](const Recording& recording) {
               append(shared->first.finish(shared->second, recording));
             }});
  }

  /// Runs and removes the analyses that were added.
  void run(SignalView sound, const StageOptions& stages = {});
  void run(const Recording& recording);

 private:
  struct Step {
    std::function<double(const StageOptions&)> get_overlap_seconds;
    std::function<void(AnalysisContext&)> process;
    std::function<void(const Recording&)> finish;
  };

  std::vector<Step> steps_;
};

template <Analysis A>
std::vector<typename A::Row> run_analysis(SignalView sound, A analysis,
                                          const StageOptions& stages = {}) {
  std::vector<typename A::Row> rows;
  AnalysisRunner runner;
  runner.add(std::move(analysis), rows);
  runner.run(sound, stages);
  return rows;
}

}  // namespace glottis
