#pragma once

#include <cstddef>

#include <aten_mini/core/macros.h>

namespace at::inline mini {

/// Gives the cached large blocks of host memory back to the system.
AT_API void empty_host_cache();

namespace detail {

/// The alignment of every block.
inline constexpr size_t kHostAlignment = 64;

/// Returns a block of at least `nbytes` bytes, or raises OutOfMemoryError. Small blocks come from a
/// pool of the calling thread, and large ones from a bounded cache of the process.
AT_API void* allocate_host(size_t nbytes);

/// Takes back a block, on any thread. `nbytes` is what was asked for.
AT_API void free_host(void* block, size_t nbytes) noexcept;

}  // namespace detail
}  // namespace at::inline mini
