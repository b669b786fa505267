#include <algorithm>
#include <array>
#include <cstdint>
#include <new>

#include <aten_mini/core/check.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/host_memory.h>

// Saves a call into the loader on each access. Only glibc allows it in a library loaded late.
#ifdef __GLIBC__
#define AT_FAST_TLS [[gnu::tls_model("initial-exec")]]
#else
#define AT_FAST_TLS
#endif

namespace at::inline mini {
namespace detail {
namespace {

// Sizes are rounded up to a class: in steps of 64 bytes up to 1 KiB, then four to each doubling.
constexpr size_t kLinearBits = 10;
constexpr size_t kLinearBytes = size_t{1} << kLinearBits;
constexpr size_t kLinearClasses = kLinearBytes / kHostAlignment;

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

constexpr size_t kMaxSmallBytes = size_t{64} << 10;
constexpr size_t kSmallClasses = size_class(kMaxSmallBytes) + 1;
constexpr size_t kMaxBytes = size_t{1} << 62;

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

using ThreadPool = std::array<FreeList, kSmallClasses>;

// What a thread has before its first small block, and while it exits. Their lists are both empty
// and full, so the fast paths fail on them without a test of their own, and never write to them.
constinit ThreadPool unopened_pool;
constinit ThreadPool closed_pool;
AT_FAST_TLS constinit thread_local ThreadPool* thread_pool = &unopened_pool;

void drain(ThreadPool& pool) {
  for (size_t index = 0; index < kSmallClasses; ++index) {
    while (void* block = pool[index].pop()) free_block(block, class_bytes(index));
  }
}

struct PoolCloser {
  ~PoolCloser() {
    drain(*thread_pool);
    delete thread_pool;
    thread_pool = &closed_pool;
  }
};

/// Only allocation opens a pool: a thread that merely frees has no use for one.
void open_pool() {
  auto* pool = new (std::nothrow) ThreadPool;
  if (pool == nullptr) return;
  for (size_t index = 0; index < kSmallClasses; ++index) {
    (*pool)[index].set_room(std::clamp<size_t>(kMaxSmallBytes / class_bytes(index), 2, 256));
  }
  thread_pool = pool;
  thread_local const PoolCloser closer;
}

void* try_allocate(size_t nbytes) {
  if (nbytes > kMaxBytes) return nullptr;
  if (!kPoolsHostMemory) return allocate_from_heap(std::max<size_t>(nbytes, 1));
  const size_t rounded = class_bytes(size_class(nbytes));
  if (nbytes > kMaxSmallBytes) {
    if (void* block = take_cached_block(rounded)) return block;
  } else if (thread_pool == &unopened_pool) {
    open_pool();
  }
  return allocate_block(rounded);
}

[[gnu::noinline]] void* allocate_slowly(size_t nbytes) {
  if (void* block = try_allocate(nbytes)) return block;
  empty_host_cache();
  if (void* block = try_allocate(nbytes)) return block;
  fail<OutOfMemoryError>("cannot allocate ", nbytes, " bytes of host memory");
}

[[gnu::noinline]] void free_slowly(void* block, size_t nbytes) {
  if (!kPoolsHostMemory) return free_to_heap(block);
  const size_t rounded = class_bytes(size_class(nbytes));
  if (nbytes > kMaxSmallBytes) return cache_block(block, rounded);
  free_block(block, rounded);
}

}  // namespace

void* allocate_host(size_t nbytes) {
  if (kPoolsHostMemory && nbytes <= kMaxSmallBytes) [[likely]] {
    if (void* block = (*thread_pool)[size_class(nbytes)].pop()) return block;
  }
  return allocate_slowly(nbytes);
}

void free_host(void* block, size_t nbytes) noexcept {
  if (kPoolsHostMemory && nbytes <= kMaxSmallBytes) [[likely]] {
    if ((*thread_pool)[size_class(nbytes)].push(block)) return;
  }
  free_slowly(block, nbytes);
}

}  // namespace detail

void empty_host_cache() { detail::free_cached_blocks(); }

}  // namespace at::inline mini
