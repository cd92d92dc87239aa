#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>

#include "glottis/core/numbers.hpp"

namespace glottis {

/// Seeded random numbers (SplitMix64). The standard library's distributions differ between
/// implementations, and a seed must give the same voice everywhere.
class Random {
 public:
  /// Each `stream` of one seed is an independent sequence.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = bits() + stream;
    state_ = bits();
  }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53;
  }

  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }

  bool chance(double probability) { return uniform() < probability; }

  /// An integer from 0 to `count` − 1.
  Index below(Index count) {
    return static_cast<Index>(bits() % static_cast<std::uint64_t>(count));
  }

  /// Mean 0 and variance 1, as the sum of four uniform numbers: cheap, and never beyond ±3.5.
  double normal() {
    const std::uint64_t z = bits();
    const auto sum = (z & 0xFFFFU) + (z >> 16U & 0xFFFFU) + (z >> 32U & 0xFFFFU) + (z >> 48U);
    return (static_cast<double>(sum) - 131070) * (std::numbers::sqrt3 / 65536);
  }

  /// A factor around 1 whose logarithm has standard deviation `log_sd`.
  double factor(double log_sd) { return std::exp(log_sd * normal()); }

  template <class Range>
  const auto& pick(const Range& choices) {
    return choices[below(std::ssize(choices))];
  }

 private:
  std::uint64_t state_;
};

}  // namespace glottis
