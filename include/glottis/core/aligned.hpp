#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace glottis {

/// An allocator that aligns storage to a cache line. A wide vector that straddles two lines costs
/// two loads.
template <class T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::size_t kAlignment = 64;

  CacheAligned() = default;
  template <class Other>
  explicit CacheAligned(const CacheAligned<Other>& /*other*/) {}

  // Aligned `new` would be shorter, but glibc 2.36 cannot reuse what it frees, and a program that
  // keeps anything between files then grows by 10 KB for each.
  T* allocate(std::size_t count) {
    auto* block = static_cast<unsigned char*>(::operator new(count * sizeof(T) + kAlignment));
    const std::size_t padding = kAlignment - reinterpret_cast<std::uintptr_t>(block) % kAlignment;
    block[padding - 1] = static_cast<unsigned char>(padding);
    return reinterpret_cast<T*>(block + padding);
  }
  void deallocate(T* memory, std::size_t /*count*/) {
    auto* start = reinterpret_cast<unsigned char*>(memory);
    ::operator delete(start - start[-1]);
  }
  bool operator==(const CacheAligned&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, CacheAligned<T>>;

}  // namespace glottis
