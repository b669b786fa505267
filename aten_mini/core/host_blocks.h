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

/// A block from the system, in huge pages if it is big enough, or null.
void* allocate_block(size_t nbytes) noexcept;
void free_block(void* block, size_t nbytes) noexcept;

/// The latest cached block of exactly this size, or null.
void* take_cached_block(size_t nbytes) noexcept;
/// Keeps a block from `allocate_block`, and frees the oldest ones to stay within bounds.
void cache_block(void* block, size_t nbytes) noexcept;
void free_cached_blocks() noexcept;

}  // namespace at::inline mini::detail
