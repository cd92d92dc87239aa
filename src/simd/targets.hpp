#pragma once

// Include before any Highway header, to select which instruction sets the kernels are built for.

// AVX-512 with VNNI doubles the network's speed, but Highway 1.0 builds it only on request.
#define HWY_WANT_AVX3_DL
// The kernels keep vectors in arrays, which scalable vectors do not allow; NEON serves there.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
