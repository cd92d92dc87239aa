#pragma once

// Eigen objects cross the library's boundary, and the linker merges Eigen's inline functions across
// it, so both sides need one alignment and one allocator: Eigen's defaults without AVX. The CMake
// target glottis::glottis includes this file first in every C++ source file.

// Eigen's AVX matrix products need 32-byte buffers whatever EIGEN_MAX_ALIGN_BYTES is, and get them
// from an allocator that is incompatible with free(). Eigen has no switch for AVX alone.
#if defined(__AVX__) && !defined(EIGEN_WORLD_VERSION)
#ifndef EIGEN_DONT_VECTORIZE
#define EIGEN_DONT_VECTORIZE
#endif
#ifndef EIGEN_MAX_ALIGN_BYTES
#define EIGEN_MAX_ALIGN_BYTES 16
#endif
#ifndef EIGEN_MAX_STATIC_ALIGN_BYTES
#define EIGEN_MAX_STATIC_ALIGN_BYTES 16
#endif
#endif

// Eigen would also change its allocator under GCC's AddressSanitizer.
#if defined(__SANITIZE_ADDRESS__) && defined(__LP64__) && !defined(EIGEN_MALLOC_ALREADY_ALIGNED)
#define EIGEN_MALLOC_ALREADY_ALIGNED 1
#endif
