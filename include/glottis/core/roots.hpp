#pragma once

#include <complex>
#include <span>
#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/core/resonance.hpp"

namespace glottis {

/// The roots of c0·zⁿ + c1·zⁿ⁻¹ + … + cn, for real coefficients and a degree up to 64. Of each
/// conjugate pair only the upper one is given, and a real root has an imaginary part of exactly 0.
GLOTTIS_API std::vector<std::complex<double>> find_polynomial_roots(
    std::span<const double> coefficients);

/// The conjugate pairs among the roots of a polynomial in z⁻¹, by ascending frequency.
GLOTTIS_API std::vector<Resonance> compute_resonances(std::span<const double> coefficients,
                                                      double sample_rate);

}  // namespace glottis
