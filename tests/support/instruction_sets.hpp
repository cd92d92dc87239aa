#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "glottis/core/simd.hpp"

namespace glottis::test {

/// Runs `check` with each instruction set that this processor supports, down to the scalar
/// fallback.
template <class Check>
void on_every_instruction_set(Check check) {
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    SCOPED_TRACE(simd::get_instruction_set());
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace glottis::test
