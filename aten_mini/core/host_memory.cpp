#include <cstdint>
#include <new>

#include <aten_mini/core/check.h>
#include <aten_mini/core/host_memory.h>
#include <aten_mini/core/host_pool.h>

namespace at::inline mini {
namespace detail {
namespace {

constexpr size_t kMaxBytes = size_t{1} << 62;

// What a thread has before its first small block, and while it exits. Their lists are both empty
// and full, so the fast paths fail on them without a test of their own, and never write to them.
constinit ThreadPool unopened_pool;
constinit ThreadPool closed_pool;

void drain(ThreadPool& pool) {
  for (size_t index = 0; index < kSmallClasses; ++index) {
    while (void* block = pool.lists[index].pop()) free_block(block, class_bytes(index));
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
    const size_t blocks = kMaxSmallBytes / class_bytes(index);
    pool->lists[index].set_room(blocks < 2 ? 2 : blocks > 256 ? 256 : blocks);
  }
  thread_pool = pool;
  thread_local const PoolCloser closer;
}

void* try_allocate(size_t nbytes) {
  if (nbytes > kMaxBytes) return nullptr;
  if (!kPoolsHostMemory) return allocate_from_heap(nbytes == 0 ? 1 : nbytes);
  const size_t rounded = class_bytes(size_class(nbytes));
  if (nbytes > kMaxSmallBytes) {
    if (void* block = take_cached_block(rounded)) return block;
    // The caller may never touch its pages, so a block is not refused.
    make_room_for(rounded);
  } else if (thread_pool == &unopened_pool) {
    open_pool();
  }
  return allocate_block(rounded);
}

}  // namespace

AT_FAST_TLS constinit thread_local ThreadPool* thread_pool = &unopened_pool;

void* allocate_slowly(size_t nbytes) {
  if (void* block = try_allocate(nbytes)) return block;
  free_spare_memory();
  if (void* block = try_allocate(nbytes)) return block;
  fail<OutOfMemoryError>("cannot allocate ", nbytes, " bytes of host memory");
}

void free_slowly(void* block, size_t nbytes) noexcept {
  if (!kPoolsHostMemory) return free_to_heap(block);
  const size_t rounded = class_bytes(size_class(nbytes));
  if (nbytes > kMaxSmallBytes) return cache_block(block, rounded);
  free_block(block, rounded);
}

void* allocate_host(size_t nbytes) { return allocate_pooled(nbytes); }

void free_host(void* block, size_t nbytes) noexcept { free_pooled(block, nbytes); }

}  // namespace detail

void empty_host_cache() { detail::free_cached_blocks(); }

}  // namespace at::inline mini
