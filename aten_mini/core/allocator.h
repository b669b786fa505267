#pragma once

#include <cstddef>

#include <aten_mini/core/device.h>

namespace at::inline mini {

/// How many bytes past the end of a CPU storage that the library allocated may be read. Vendor
/// kernels load whole vectors there.
inline constexpr size_t kStoragePadding = 64;

/// The source of memory for one device type. An allocator lives as long as the process.
class AT_API Allocator {
 public:
  /// The device that `requested` stands for now, with an index where the type has indices. Raises
  /// if there is no such device.
  virtual Device resolve(Device requested) { return requested.type(); }

  /// Returns `nbytes` > 0 bytes on a resolved device, or raises OutOfMemoryError.
  virtual void* allocate(size_t nbytes, Device device) = 0;
  virtual void deallocate(void* data, size_t nbytes, Device device) noexcept = 0;

  /// Copies between two of this allocator's blocks, when a storage grows.
  virtual void copy(void* to, const void* from, size_t nbytes, Device device) = 0;

 protected:
  ~Allocator() = default;
};

/// The allocator of a device type. Raises, with the reason, if that type cannot be used.
AT_API Allocator& allocator_for(DeviceType type);

/// Supplies the allocator of kPrivateUse1. A second one is an error.
AT_API void set_private_use_allocator(Allocator& allocator);

namespace detail {
extern Allocator& host_allocator;
/// Defined by the CUDA backend, or by its stand-in in a build without CUDA.
Allocator& cuda_allocator();
}  // namespace detail

}  // namespace at::inline mini
