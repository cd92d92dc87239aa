#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "glottis/core/viterbi.hpp"
#include "glottis/formants/qcp_fb_frames.hpp"

namespace glottis {

/// Talkin's (1987) tracker: each frame's poles are assigned to F1 to F4 in order, gaps allowed, and
/// the minimum-cost path through those assignments is selected.
class DpTracker {
 public:
  /// `scale` multiplies the nominal frequencies, which are those of adult male speakers.
  explicit DpTracker(double scale) : scale_(scale) {}

  /// `level` is the frame's RMS divided by the utterance's maximum. It scales the transition costs.
  template <class = void>
  void add_frame(std::vector<Resonance> poles, double level) {
    poles.resize(std::min<std::size_t>(poles.size(), kGap));
    Frame frame{.poles = std::move(poles)};
    enumerate_assignments(frame);

    std::array<std::array<float, kGap + 1>, kGap + 1> transition_costs{};
    const auto weight = static_cast<float>(20 * level);
    for (auto& row : transition_costs) row.fill(weight);
    for (std::size_t from = 0; !frames_.empty() && from < frames_.back().poles.size(); ++from) {
      for (std::size_t to = 0; to < frame.poles.size(); ++to) {
        const double previous_frequency = frames_.back().poles[from].frequency;
        const double frequency = frame.poles[to].frequency;
        transition_costs[from][to] *= static_cast<float>(
            square(2 * (frequency - previous_frequency) / (frequency + previous_frequency)));
      }
    }
    viterbi_.add_step(local_costs_, [&](Index from, Index to) {
      const Assignment& a = frames_.back().assignments[from];
      const Assignment& b = frame.assignments[to];
      return transition_costs[a[0]][b[0]] + transition_costs[a[1]][b[1]] +
             transition_costs[a[2]][b[2]] + transition_costs[a[3]][b[3]];
    });
    frames_.push_back(std::move(frame));
  }

  /// For each frame, F1 to F4; absent where the path has a gap.
  [[nodiscard]] std::vector<std::array<Resonance, 4>> tracks() const {
    const std::vector<Index> path = viterbi_.best_path();
    std::vector<std::array<Resonance, 4>> tracks(path.size());
    for (std::size_t n = 0; n < path.size(); ++n) {
      for (std::size_t k = 0; k < 4; ++k) {
        const std::uint8_t pole = frames_[n].assignments[path[n]][k];
        if (pole != kGap) tracks[n][k] = frames_[n].poles[pole];
      }
    }
    return tracks;
  }

 private:
  static constexpr std::uint8_t kGap = 7;
  static constexpr std::array<double, 4> kMinFrequencies{50, 400, 1000, 2000};
  static constexpr std::array<double, 4> kMaxFrequencies{1500, 3500, 4500, 5000};
  static constexpr std::size_t kMaxAssignmentCount = 16;

  using Assignment = std::array<std::uint8_t, 4>;  // Each formant's pole.

  struct Frame {
    std::vector<Resonance> poles;
    std::vector<Assignment> assignments;
  };

  struct PartialAssignment {
    float cost = 0;
    Assignment poles{};
    std::uint8_t next_pole = 0;
  };

  static float compute_local_cost(double bandwidth, double deviation) {
    return static_cast<float>(0.002 * bandwidth + 0.3 * deviation);
  }

  // Keeps the `kMaxAssignmentCount` assignments of lowest cost. The others have a gap where a
  // plausible pole is unassigned, and are never on the best path.
  template <class = void>
  void enumerate_assignments(Frame& frame) {
    partials_.assign(1, {});
    for (std::size_t k = 0; k < 4; ++k) {
      const double nominal = scale_ * (500 + 1000 * static_cast<double>(k));
      // A short tract's F4 is above the band. Assigning a pole to it would shift every other
      // formant down by one pole.
      const bool in_band = nominal < 0.97 * kRate8k / 2;
      const std::size_t prefix_count = partials_.size();
      for (std::uint8_t pole = 0; pole < static_cast<std::uint8_t>(frame.poles.size()); ++pole) {
        const auto [frequency, bandwidth] = frame.poles[pole];
        if (!in_band || frequency < kMinFrequencies[k] || frequency > kMaxFrequencies[k]) continue;
        const float pole_cost =
            compute_local_cost(bandwidth, std::abs(frequency - nominal) / nominal);
        for (std::size_t p = 0; p < prefix_count; ++p) {
          if (partials_[p].next_pole > pole) continue;
          PartialAssignment extended{.cost = partials_[p].cost + pole_cost,
                                     .poles = partials_[p].poles,
                                     .next_pole = static_cast<std::uint8_t>(pole + 1)};
          extended.poles[k] = pole;
          partials_.push_back(extended);
        }
      }
      for (std::size_t p = 0; p < prefix_count; ++p) {
        partials_[p].cost += compute_local_cost(1000, 1);
        partials_[p].poles[k] = kGap;
      }
    }
    if (partials_.size() > kMaxAssignmentCount) {
      std::ranges::nth_element(partials_, partials_.begin() + kMaxAssignmentCount, {},
                               &PartialAssignment::cost);
      partials_.resize(kMaxAssignmentCount);
    }
    local_costs_.resize(partials_.size());
    frame.assignments.resize(partials_.size());
    std::ranges::transform(partials_, local_costs_.begin(), &PartialAssignment::cost);
    std::ranges::transform(partials_, frame.assignments.begin(), &PartialAssignment::poles);
  }

  double scale_;
  std::vector<Frame> frames_;
  Viterbi viterbi_;
  std::vector<PartialAssignment> partials_;
  std::vector<float> local_costs_;
};

template <class = void>
std::vector<FormantFrame> track_by_dp(const PitchedSpeech& voice, QcpFbAnalyser& lp) {
  // The tract length is unknown, so the scale is estimated from the median F0: 1.17 at 210 Hz, 1.3
  // at 300 Hz.
  const double f0 = voice.compute_median_f0({.first = 0, .end = std::ssize(voice.pitch)});
  DpTracker tracker(is_present(f0) ? std::clamp(std::pow(f0 / 120, 0.28), 1.0, 1.35) : 1.1);
  const AudibleFrames audible(voice);
  std::vector<FormantFrame> frames = make_formant_frames(voice);
  for (Index n = 0; n < std::ssize(frames); ++n) {
    tracker.add_frame(audible.contains(n) ? lp.resonances(n) : std::vector<Resonance>{},
                      audible.get_level(n));
  }
  const auto tracks = tracker.tracks();
  for (std::size_t n = 0; n < frames.size(); ++n) {
    for (std::size_t k = 0; k < 4; ++k) {
      frames[n].formants[k] = {.frequency = tracks[n][k].frequency,
                               .bandwidth = tracks[n][k].bandwidth};
    }
  }
  return frames;
}

}  // namespace glottis
