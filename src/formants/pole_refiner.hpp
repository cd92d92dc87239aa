#pragma once

#include <array>
#include <span>

#include "glottis/formants/frame.hpp"
#include "lp/poles.hpp"

namespace glottis {

/// After Gowda et al. (2021): a network assigns peaks to formants, and an all-pole fit locates each
/// peak. The fit has no trained prior, so it also limits the error where real voices differ from
/// the network's training data.
class LpcPoleRefiner {
 public:
  explicit LpcPoleRefiner(int recording_sample_rate)
      : is_narrowband_(recording_sample_rate < 10000),
        find_poles_(is_narrowband_ ? kRate8k : kRate16k) {}

  /// Refines the voiced frames among `frames`, which begin with the stream's frame `first`.
  void operator()(const MultirateBuffer& speech, Index first,
                  std::span<FormantFrame> frames) const {
    std::array<FormantFrame*, simd::kMaxLaneCount> batch{};
    std::array<const float*, simd::kMaxLaneCount> centres{};
    std::array<NearestPoles::Poles, simd::kMaxLaneCount> poles;
    for (Index n = 0; n < std::ssize(frames);) {
      Index count = 0;
      for (; n < std::ssize(frames) && count < simd::kMaxLaneCount; ++n) {
        if (!frames[n].voiced || !is_present(frames[n].formants[0].frequency)) continue;
        const Index position = (first + n) * MultirateBuffer::kFrameHop;
        centres[count] =
            is_narrowband_ ? speech.get_samples_8k(position) : speech.get_samples_16k(position);
        for (Index k = 0; k < 4; ++k) poles[count][k].frequency = frames[n].formants[k].frequency;
        batch[count++] = &frames[n];
      }
      find_poles_(std::span(centres).first(count), poles.data());
      for (Index k = 0; k < count; ++k) move_toward_poles(poles[k], *batch[k]);
    }
  }

 private:
  // Moves each formant toward its nearest pole, weighted by their error variances.
  static void move_toward_poles(const NearestPoles::Poles& poles, FormantFrame& frame) {
    const std::array<Formant, 4> predicted = frame.formants;
    for (std::size_t k = 0; k < poles.size(); ++k) {
      const auto compute_distance = [&](std::size_t formant) {
        return std::abs(poles[k].frequency - predicted[formant].frequency);
      };
      // Every weight is continuous, because a hard threshold would let rounding move a formant by
      // hundreds of Hz.
      const double neighbour_distance = std::min(k == 0 ? HUGE_VAL : compute_distance(k - 1),
                                                 k == 3 ? HUGE_VAL : compute_distance(k + 1));
      const double assignment_weight =
          std::clamp((neighbour_distance - compute_distance(k)) / 50, 0.0, 1.0);
      const double convergence_weight = 1 / (1 + square(poles[k].last_step / 50));
      if (!(assignment_weight > 0)) continue;
      // The variance of such a pole's error, measured on synthetic voices.
      const double pole_variance = square((k == 0 ? 0.16 : 0.11) * frame.f0) +
                                   square((k == 0 ? 0.28 : 0.15) * poles[k].bandwidth);
      const double variance = square(predicted[k].sd);
      // In noise the two errors are correlated, so the pole's weight never exceeds the network's.
      const double weight = std::min(variance / (variance + pole_variance), 0.5);
      const double agreement_weight =
          std::exp(-0.125 * square(compute_distance(k)) / (variance + pole_variance));
      frame.formants[k].frequency += assignment_weight * convergence_weight * weight *
                                     agreement_weight *
                                     (poles[k].frequency - predicted[k].frequency);
    }
  }

  bool is_narrowband_;
  NearestPoles find_poles_;
};

}  // namespace glottis
