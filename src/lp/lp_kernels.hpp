#pragma once

#include <array>
#include <span>

#include "glottis/core/resonance.hpp"

/// The kernels behind `ClosedPhaseLp` and `NearestPoles`, declared without Eigen so that they
/// compile quickly. Each analyses the frame around each of the `centres`, one frame per vector
/// lane.
namespace glottis::simd {

inline constexpr Index kClosedPhaseOrder = 12;
inline constexpr Index kClosedPhaseFrameSize = 240;

using ClosedPhaseCoefficients = std::array<float, kClosedPhaseOrder + 1>;

void fit_closed_phases(std::span<const float* const> centres, const float* window,
                       ClosedPhaseCoefficients* fits);

struct RefinedPole : Resonance {
  double last_step = 0;  ///< In Hz. A large value means that no pole is near the initial frequency.
};

using RefinedPoles = std::array<RefinedPole, 4>;

/// White noise added to the fit, as a fraction of the frame's power. With less, rounding would
/// determine the poles of a recording that leaves part of the band empty.
inline constexpr float kPoleNoiseFloor = 1e-4F;

/// 30 ms, in samples.
constexpr Index get_pole_frame_size(int sample_rate) { return sample_rate * 3 / 100; }

void find_poles(int sample_rate, std::span<const float* const> centres, const float* window,
                RefinedPoles* poles);

}  // namespace glottis::simd
