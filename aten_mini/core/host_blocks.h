#pragma once

#include <cstddef>

// Where host memory comes from: the system, and a cache of large blocks in front of it.

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define AT_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer)
#define AT_SANITIZED
#endif
#endif

namespace at::inline mini::detail {

/// A sanitizer must see each block's true size and lifetime, so it gets them all from the heap.
#ifdef AT_SANITIZED
inline constexpr bool kPoolsHostMemory = false;
#else
inline constexpr bool kPoolsHostMemory = true;
#endif

/// Aligned memory from the C library, or null.
void* allocate_from_heap(size_t nbytes) noexcept;
void free_to_heap(void* block) noexcept;

/// Memory of this size is worth giving back to the system, although touching it anew is slow.
inline constexpr size_t kNotableBytes = size_t{8} << 20;

size_t page_bytes() noexcept;
inline size_t whole_pages(size_t nbytes) { return (nbytes + page_bytes() - 1) & -page_bytes(); }

/// Whole pages from the system, huge ones where it can, or null. They may go back in parts.
void* map_pages(size_t nbytes) noexcept;
void unmap_pages(void* pages, size_t nbytes) noexcept;
/// Gives back the pages that lie wholly in a range. They return as zeros, or from their file.
void discard_pages(void* memory, size_t nbytes) noexcept;

/// A block from the system, in huge pages if it is big enough, or null.
void* allocate_block(size_t nbytes) noexcept;
void free_block(void* block, size_t nbytes) noexcept;

/// Makes a block larger and keeps its pages, so that they need not be touched anew. Null, with the
/// block as it was, if it is small or there is no room for both.
void* grow_block(void* block, size_t nbytes, size_t new_nbytes) noexcept;

/// Frees spare memory if a new block would bring the process near the limit of its control group.
/// Returns whether the block fits then.
bool make_room_for(size_t nbytes) noexcept;
/// Calls `allocate` for memory that will all be written, and frees spare memory if it must. Raises
/// OutOfMemoryError if that is not enough.
void* allocate_for_filling(size_t nbytes, void* (*allocate)(size_t) noexcept);

/// The latest cached block of exactly this size, or null.
void* take_cached_block(size_t nbytes) noexcept;
/// Keeps a block from `allocate_block`, and frees the oldest ones to stay within bounds.
void cache_block(void* block, size_t nbytes) noexcept;
void free_cached_blocks() noexcept;
/// Frees the cached blocks, and the arenas of the models that are not running.
void free_spare_memory() noexcept;

}  // namespace at::inline mini::detail
