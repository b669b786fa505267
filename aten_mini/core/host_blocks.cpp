#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <aten_mini/core/check.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/host_memory.h>
#include <aten_mini/core/memory_limit.h>
#include <aten_mini/core/process_lock.h>
#include <aten_mini/core/reclaimable_block.h>

namespace at::inline mini::detail {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;
constexpr size_t kMaxCachedBlocks = 256;  // a cache of keys and values has two for each layer
constexpr size_t kMaxCachedBytes = size_t{512} << 20;

struct Block {
  void* address;
  size_t nbytes;
};

/// Under the ProcessLock. It has no destructor, so that a tensor may be freed at any point of the
/// process's exit.
struct BlockCache {
  Block remove(size_t index) {
    const Block block = blocks[index];
    std::copy(blocks + index + 1, blocks + count, blocks + index);
    --count;
    nbytes -= block.nbytes;
    return block;
  }

  Block blocks[kMaxCachedBlocks] = {};  // the oldest first
  size_t count = 0;
  size_t nbytes = 0;
};

constinit BlockCache cache;

/// Blocks on their way out. Declared before a ProcessLock, it frees them once the lock is released.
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

size_t page_bytes() noexcept { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

/// Maps a huge page more than needed, and trims both ends to an aligned range.
void* map_pages(size_t nbytes) noexcept {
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

void unmap_pages(void* pages, size_t nbytes) noexcept { munmap(pages, nbytes); }

void discard_pages(void* memory, size_t nbytes) noexcept {
  const size_t lead = -reinterpret_cast<uintptr_t>(memory) % page_bytes();
  if (nbytes < lead + page_bytes()) return;
  madvise(static_cast<char*>(memory) + lead, (nbytes - lead) & -page_bytes(), MADV_DONTNEED);
}

void* allocate_block(size_t nbytes) noexcept {
  return nbytes >= kHugePageBytes ? map_pages(nbytes) : allocate_from_heap(nbytes);
}

void free_block(void* block, size_t nbytes) noexcept {
  if (nbytes >= kHugePageBytes) {
    unmap_pages(block, nbytes);
  } else {
    free_to_heap(block);
  }
}

void* grow_block(void* block, size_t nbytes, size_t new_nbytes) noexcept {
  if (!kPoolsHostMemory || nbytes < kHugePageBytes || !make_room_for(new_nbytes)) return nullptr;
  void* place = map_pages(new_nbytes);
  if (place == nullptr) return nullptr;
  void* grown = mremap(block, nbytes, new_nbytes, MREMAP_MAYMOVE | MREMAP_FIXED, place);
  // A move that fails may have unmapped `place`, which another thread could then have mapped.
  return grown != MAP_FAILED ? grown : nullptr;
}

bool make_room_for(size_t nbytes) noexcept {
  if (nbytes < kHugePageBytes) return true;
  // The rest of the process goes on allocating too.
  if (nbytes + memory_limit() / 16 <= memory_room()) return true;
  free_spare_memory();
  return nbytes <= memory_room();
}

void* allocate_for_filling(size_t nbytes, void* (*allocate)(size_t) noexcept) {
  check<OutOfMemoryError>(make_room_for(nbytes), "cannot allocate ", nbytes,
                          " bytes of host memory within the limit of the process's control group");
  if (void* block = allocate(nbytes)) return block;
  free_spare_memory();
  if (void* block = allocate(nbytes)) return block;
  fail<OutOfMemoryError>("cannot allocate ", nbytes, " bytes of host memory");
}

void* take_cached_block(size_t nbytes) noexcept {
  const ProcessLock lock;
  for (size_t i = cache.count; i-- > 0;) {
    if (cache.blocks[i].nbytes == nbytes) return cache.remove(i).address;
  }
  return nullptr;
}

void cache_block(void* block, size_t nbytes) noexcept {
  const size_t max_bytes = std::min(kMaxCachedBytes, memory_limit() / 16);
  Evictions evictions;
  const ProcessLock lock;
  if (nbytes > max_bytes) return evictions.add({block, nbytes});
  while (cache.count == kMaxCachedBlocks || cache.nbytes + nbytes > max_bytes) {
    evictions.add(cache.remove(0));
  }
  cache.blocks[cache.count++] = {block, nbytes};
  cache.nbytes += nbytes;
}

void free_cached_blocks() noexcept {
  Evictions evictions;
  const ProcessLock lock;
  while (cache.count > 0) evictions.add(cache.remove(cache.count - 1));
}

void free_spare_memory() noexcept {
  free_cached_blocks();
  ReclaimableBlock::reclaim_all();
}

}  // namespace at::inline mini::detail
