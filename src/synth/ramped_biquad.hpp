#pragma once

#include <algorithm>

#include "glottis/core/biquad.hpp"

namespace glottis {

/// A biquad whose coefficients ramp linearly from sample to sample, because steps in them are
/// audible.
class RampedBiquad {
 public:
  /// Reaches `target` after `ramp_length` samples; with 0, immediately.
  void set_target(const Biquad& target, Index ramp_length) {
    if (ramp_length == 0) coefficients_ = target;
    const double ramp_step = 1 / static_cast<double>(std::max<Index>(ramp_length, 1));
    increment_ = {.b0 = (target.b0 - coefficients_.b0) * ramp_step,
                  .b1 = (target.b1 - coefficients_.b1) * ramp_step,
                  .b2 = (target.b2 - coefficients_.b2) * ramp_step,
                  .a1 = (target.a1 - coefficients_.a1) * ramp_step,
                  .a2 = (target.a2 - coefficients_.a2) * ramp_step};
  }

  double step(double x) {
    const double y = state_.step(coefficients_, x);
    coefficients_ = {.b0 = coefficients_.b0 + increment_.b0,
                     .b1 = coefficients_.b1 + increment_.b1,
                     .b2 = coefficients_.b2 + increment_.b2,
                     .a1 = coefficients_.a1 + increment_.a1,
                     .a2 = coefficients_.a2 + increment_.a2};
    return y;
  }

  /// The next output is the direct gain times the next input, plus the zero-input response.
  [[nodiscard]] double get_direct_gain() const { return coefficients_.b0; }
  [[nodiscard]] double get_zero_input_response() const { return state_.carried(coefficients_); }

 private:
  Biquad coefficients_;
  Biquad increment_{.b0 = 0};
  BiquadState state_;
};

}  // namespace glottis
