#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "glottis/core/eigen.hpp"
#include "glottis/core/error.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/numbers.hpp"
#include "glottis/core/simd.hpp"

namespace glottis {

inline constexpr int kMinSampleRate = 4000;
inline constexpr int kMaxSampleRate = 768000;
/// Leaves filters headroom below the largest float.
inline constexpr float kMaxSampleMagnitude = 1e30F;

/// A non-owning view of one channel of sound.
struct SignalView {
  std::span<const float> samples;
  int rate = 0;  ///< The sample rate in Hz.

  [[nodiscard]] Index size() const { return std::ssize(samples); }
  [[nodiscard]] double duration() const { return static_cast<double>(size()) / rate; }
};

/// One channel of sound, at any level. Full scale in a file is ±1.
struct Signal {
  Eigen::ArrayXf samples;
  int rate = 0;  ///< The sample rate in Hz.

  [[nodiscard]] Index size() const { return samples.size(); }
  [[nodiscard]] double duration() const { return static_cast<double>(size()) / rate; }
  // NOLINTNEXTLINE(google-explicit-constructor): like std::string to std::string_view.
  operator SignalView() const {
    return {.samples = {samples.data(), samples.data() + size()}, .rate = rate};
  }
};

template <class T>
std::span<T> as_span(Eigen::Array<T, Eigen::Dynamic, 1>& values) {
  return {values.data(), values.data() + values.size()};
}

template <class T>
std::span<const T> as_span(const Eigen::Array<T, Eigen::Dynamic, 1>& values) {
  return {values.data(), values.data() + values.size()};
}

inline Eigen::Map<const Eigen::ArrayXf> as_array(std::span<const float> values) {
  return {values.data(), std::ssize(values)};
}

/// Throws unless `sample_rate` is from `kMinSampleRate` to `kMaxSampleRate`.
GLOTTIS_API void check_sample_rate(int sample_rate);

inline bool can_be_analysed(std::span<const float> samples) {
  return simd::all_within(samples.data(), std::ssize(samples), kMaxSampleMagnitude);
}

/// Throws at the first sample that cannot be analysed. `first_index` is the position of `sound` in
/// its recording, for the message.
GLOTTIS_API void check_samples(SignalView sound, Index first_index = 0);

}  // namespace glottis
