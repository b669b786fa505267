#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <aten_mini/core/device.h>
#include <aten_mini/core/ref_count.h>

namespace at::inline mini {

/// Records what the library does for this thread while it lives: for tests, and for finding the
/// copy that should not be there. Scopes nest, and an outer one also sees what an inner one sees.
class AT_API ActivityScope {
 public:
  struct Kernel {
    /// The operator, or a step inside one such as "xnnpack::hardswish". It lives for ever.
    const char* name;
    DeviceType device;
  };

  ActivityScope();
  ActivityScope(const ActivityScope&) = delete;
  ActivityScope& operator=(const ActivityScope&) = delete;
  ~ActivityScope();

  /// How many blocks of tensor data were allocated, whether or not a cache served them.
  int64_t allocations() const { return allocations_; }
  int64_t allocated_bytes() const { return allocated_bytes_; }
  /// The most bytes that the storages which were made meanwhile held at one time. Those on Meta
  /// count as if they had data.
  int64_t peak_bytes() const { return peak_bytes_; }
  /// The structured kernels that ran, in order.
  const std::vector<Kernel>& kernels() const { return kernels_; }

  /// What the library and outside kernels call. They cost one load while no scope is open.
  static AT_INLINE void note_allocation(size_t nbytes) {
    if (open_scopes_.is_in_use()) record_allocation(nbytes);
  }
  /// A storage has come, grown, or with 0 bytes gone.
  static AT_INLINE void note_size(const void* storage, size_t nbytes) {
    if (open_scopes_.is_in_use()) record_size(storage, nbytes);
  }
  static AT_INLINE void note_kernel(const char* name, DeviceType device) {
    if (open_scopes_.is_in_use()) record_kernel({name, device});
  }

 private:
  static void record_allocation(size_t nbytes);
  static void record_size(const void* storage, size_t nbytes);
  static void record_kernel(Kernel kernel);

  static detail::UseCount open_scopes_;
  ActivityScope* outer_;
  int64_t allocations_ = 0;
  int64_t allocated_bytes_ = 0;
  int64_t peak_bytes_ = 0;
  uint64_t live_bytes_ = 0;
  std::map<const void*, size_t> sizes_;
  std::vector<Kernel> kernels_;
};

}  // namespace at::inline mini
