#pragma once

#include <aten_mini/core/device.h>

// Another library may reuse its memory, on a stream of its own, as soon as it gets it back. Our
// kernels may still be queued then, so the memory is kept until they have run.

namespace at::inline mini::detail::gpu {

/// Has `release_finished` call `release(context)` after the work that is now on the current stream.
AT_API void release_later(Device device, void (*release)(void*), void* context) noexcept;

/// It does not wait. The caller must hold no lock that a release could need.
AT_API void release_finished() noexcept;

}  // namespace at::inline mini::detail::gpu
