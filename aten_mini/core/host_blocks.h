#pragma once

#include <cstddef>

// Where host memory comes from: the system, and a cache of large blocks in front of it.

namespace at::inline mini::detail {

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
