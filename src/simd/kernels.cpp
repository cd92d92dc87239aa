// Compiles every SIMD kernel once for each instruction set. They share one translation unit,
// because parsing Highway for each instruction set takes seconds.

#include "simd/targets.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/kernels.cpp"
#include <hwy/foreach_target.h>

// These must come after foreach_target.h. They have no include guards.
#include "simd/closed_phase-inl.hpp"
#include "simd/correlations-inl.hpp"
#include "simd/dense-inl.hpp"
#include "simd/doubles-inl.hpp"
#include "simd/floats-inl.hpp"
#include "simd/poles-inl.hpp"
#include "simd/polyphase-inl.hpp"
