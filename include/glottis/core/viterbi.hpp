#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "glottis/core/numbers.hpp"

namespace glottis {

/// Finds the minimum-cost path through a trellis whose steps each have their own states.
class Viterbi {
 public:
  /// Adds a step whose states have `local_costs`. `transition_cost(from, to)` is the cost, never
  /// negative, of reaching one from a state of the step before.
  template <class Transition>
  void add_step(std::span<const float> local_costs, Transition transition_cost) {
    step_offsets_.push_back(std::ssize(backpointers_));
    std::swap(totals_, previous_totals_);
    totals_.assign(local_costs.begin(), local_costs.end());
    const auto previous_min = std::ranges::min_element(previous_totals_);
    for (Index to = 0; to < std::ssize(local_costs); ++to) {
      if (previous_totals_.empty()) {
        backpointers_.push_back(0);
        continue;
      }
      // Starting from the best state prunes most others before their transition cost is evaluated.
      Index best = previous_min - previous_totals_.begin();
      float min_total = *previous_min + transition_cost(best, to);
      for (Index from = 0; from < std::ssize(previous_totals_); ++from) {
        if (previous_totals_[from] >= min_total) continue;
        if (const float total = previous_totals_[from] + transition_cost(from, to);
            total < min_total) {
          min_total = total;
          best = from;
        }
      }
      totals_[to] += min_total - *previous_min;  // Totals stay small, however long the path.
      backpointers_.push_back(static_cast<int>(best));
    }
  }

  /// The state taken at each step.
  template <class = void>
  [[nodiscard]] std::vector<Index> best_path() const {
    std::vector<Index> path(step_offsets_.size());
    Index state = std::ranges::min_element(totals_) - totals_.begin();
    for (Index step = std::ssize(path) - 1; step >= 0; --step) {
      path[step] = state;
      state = backpointers_[step_offsets_[step] + state];
    }
    return path;
  }

 private:
  std::vector<float> totals_;
  std::vector<float> previous_totals_;
  std::vector<int> backpointers_;
  std::vector<Index> step_offsets_;
};

}  // namespace glottis
