#pragma once

#include <vector>

#include <aten_mini/core/host_memory.h>

namespace at::inline mini::detail {

template <class T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;
  template <class U>
  PoolAllocator(const PoolAllocator<U>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_host(count * sizeof(T))); }
  void deallocate(T* block, size_t count) noexcept {
    free_host(static_cast<void*>(block), count * sizeof(T));
  }
  bool operator==(const PoolAllocator&) const = default;
};

/// For the short-lived lists of a call. Its memory comes from the thread's pool, so a call that has
/// been made before does not reach the system's allocator.
template <class T>
using PooledVector = std::vector<T, PoolAllocator<T>>;

}  // namespace at::inline mini::detail
