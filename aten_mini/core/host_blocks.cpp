#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/host_memory.h>

namespace at::inline mini::detail {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;
constexpr size_t kMaxCachedBlocks = 64;
constexpr size_t kMaxCachedBytes = size_t{512} << 20;

/// Maps a huge page more than needed, and trims both ends to an aligned range.
void* map_aligned(size_t nbytes) {
  void* mapping = mmap(nullptr, nbytes + kHugePageBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const size_t lead = -reinterpret_cast<uintptr_t>(mapping) % kHugePageBytes;
  char* block = static_cast<char*>(mapping) + lead;
  if (lead != 0) munmap(mapping, lead);
  munmap(block + nbytes, kHugePageBytes - lead);
#ifdef MADV_HUGEPAGE
  madvise(block, nbytes, MADV_HUGEPAGE);
#endif
  return block;
}

struct Block {
  void* address;
  size_t nbytes;
};

/// Has no destructor, so that a tensor may be freed at any point of the process's exit.
struct BlockCache {
  Block remove(size_t index) {
    const Block block = blocks[index];
    std::copy(blocks + index + 1, blocks + count, blocks + index);
    --count;
    nbytes -= block.nbytes;
    return block;
  }

  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  Block blocks[kMaxCachedBlocks] = {};  // the oldest first
  size_t count = 0;
  size_t nbytes = 0;
  size_t max_bytes = 0;
};

constinit BlockCache cache;

void lock_cache() { pthread_mutex_lock(&cache.mutex); }
void unlock_cache() { pthread_mutex_unlock(&cache.mutex); }

void open_cache() {
  const auto memory = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  cache.max_bytes = std::min(kMaxCachedBytes, memory / 16);
  // A child must not inherit the lock from a thread that it does not have.
  pthread_atfork(lock_cache, unlock_cache, unlock_cache);
}

struct CacheLock {
  CacheLock() {
    static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_cache);
    lock_cache();
  }
  CacheLock(const CacheLock&) = delete;
  CacheLock& operator=(const CacheLock&) = delete;
  ~CacheLock() { unlock_cache(); }
};

/// Blocks on their way out. Declared before a CacheLock, it frees them once the lock is released.
class Evictions {
 public:
  Evictions() = default;
  Evictions(const Evictions&) = delete;
  Evictions& operator=(const Evictions&) = delete;
  ~Evictions() {
    for (size_t i = 0; i < count_; ++i) free_block(blocks_[i].address, blocks_[i].nbytes);
  }

  void add(Block block) { blocks_[count_++] = block; }

 private:
  Block blocks_[kMaxCachedBlocks];
  size_t count_ = 0;
};

}  // namespace

void* allocate_from_heap(size_t nbytes) noexcept {
  void* block = nullptr;
  return posix_memalign(&block, kHostAlignment, nbytes) == 0 ? block : nullptr;
}

void free_to_heap(void* block) noexcept { std::free(block); }

void* allocate_block(size_t nbytes) noexcept {
  return nbytes >= kHugePageBytes ? map_aligned(nbytes) : allocate_from_heap(nbytes);
}

void free_block(void* block, size_t nbytes) noexcept {
  if (nbytes >= kHugePageBytes) {
    munmap(block, nbytes);
  } else {
    free_to_heap(block);
  }
}

void* take_cached_block(size_t nbytes) noexcept {
  const CacheLock lock;
  for (size_t i = cache.count; i-- > 0;) {
    if (cache.blocks[i].nbytes == nbytes) return cache.remove(i).address;
  }
  return nullptr;
}

void cache_block(void* block, size_t nbytes) noexcept {
  Evictions evictions;
  const CacheLock lock;
  if (nbytes > cache.max_bytes) return evictions.add({block, nbytes});
  while (cache.count == kMaxCachedBlocks || cache.nbytes + nbytes > cache.max_bytes) {
    evictions.add(cache.remove(0));
  }
  cache.blocks[cache.count++] = {block, nbytes};
  cache.nbytes += nbytes;
}

void free_cached_blocks() noexcept {
  Evictions evictions;
  const CacheLock lock;
  while (cache.count > 0) evictions.add(cache.remove(cache.count - 1));
}

}  // namespace at::inline mini::detail
