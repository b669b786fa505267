#pragma once

#include <new>

#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/host_memory.h>

// The pool of small blocks behind `allocate_host`, for the few places in the library that inline
// it.

// Saves a call into the loader on each access. Only glibc allows it in a library loaded late, and
// only if that library has little thread-local data, which rules out one with the CUDA runtime.
#if defined(__GLIBC__) && !defined(AT_LINKS_CUDA_RUNTIME)
#define AT_FAST_TLS [[gnu::tls_model("initial-exec")]]
#else
#define AT_FAST_TLS
#endif

namespace at::inline mini::detail {

// Sizes are rounded up to a class: in steps of 64 bytes up to 1 KiB, then four to each doubling.
inline constexpr size_t kLinearBits = 10;
inline constexpr size_t kLinearBytes = size_t{1} << kLinearBits;
inline constexpr size_t kLinearClasses = kLinearBytes / kHostAlignment;

constexpr size_t size_class(size_t nbytes) {
  if (nbytes <= kLinearBytes) return nbytes == 0 ? 0 : (nbytes - 1) / kHostAlignment;
  const size_t top_bit = 63 - __builtin_clzll(nbytes - 1);
  return kLinearClasses + 4 * (top_bit - kLinearBits) + (((nbytes - 1) >> (top_bit - 2)) & 3);
}

constexpr size_t class_bytes(size_t index) {
  if (index < kLinearClasses) return (index + 1) * kHostAlignment;
  const size_t steps = index - kLinearClasses;
  return (5 + steps % 4) << (kLinearBits - 2 + steps / 4);
}

inline constexpr size_t kMaxSmallBytes = size_t{64} << 10;
inline constexpr size_t kSmallClasses = size_class(kMaxSmallBytes) + 1;

class FreeList {
 public:
  /// Null if the list is empty.
  void* pop() {
    Node* node = head_;
    if (node != nullptr) {
      head_ = node->next;
      ++room_;
    }
    return node;
  }

  /// False if the list is full.
  bool push(void* block) {
    if (room_ == 0) return false;
    --room_;
    head_ = new (block) Node{head_};
    return true;
  }

  void set_room(size_t blocks) { room_ = blocks; }

 private:
  struct Node {
    Node* next;
  };

  Node* head_ = nullptr;
  size_t room_ = 0;
};

struct ThreadPool {
  FreeList lists[kSmallClasses];
};

AT_FAST_TLS extern constinit thread_local ThreadPool* thread_pool;

[[gnu::noinline]] void* allocate_slowly(size_t nbytes);
[[gnu::noinline]] void free_slowly(void* block, size_t nbytes) noexcept;

AT_INLINE void* allocate_pooled(size_t nbytes) {
  if (kPoolsHostMemory && nbytes <= kMaxSmallBytes) [[likely]] {
    if (void* block = thread_pool->lists[size_class(nbytes)].pop()) [[likely]]
      return block;
  }
  return allocate_slowly(nbytes);
}

AT_INLINE void free_pooled(void* block, size_t nbytes) noexcept {
  if (kPoolsHostMemory && nbytes <= kMaxSmallBytes) [[likely]] {
    if (thread_pool->lists[size_class(nbytes)].push(block)) [[likely]]
      return;
  }
  free_slowly(block, nbytes);
}

}  // namespace at::inline mini::detail
