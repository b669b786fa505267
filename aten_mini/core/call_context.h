#pragma once

#include <aten_mini/core/device.h>
#include <aten_mini/core/scratch_space.h>

namespace at::inline mini::detail {

/// Where, and with what, prepared calls run. While it lives, it also serves whatever else its
/// thread calls, which is how an impl's `parallel_for` and scratch find it.
class AT_API CallContext {
 public:
  /// With 0 `threads`, the process's number holds. `stream` is null for a device's default one.
  explicit CallContext(Device device = kCPU, int threads = 0, void* stream = nullptr);
  CallContext(const CallContext&) = delete;
  CallContext& operator=(const CallContext&) = delete;
  ~CallContext();

  /// The innermost of this thread, or null.
  static const CallContext* current();

  const Device device;
  const int threads;
  void* const stream;
  /// See Note [Scratch space].
  ScratchSpace scratch;

 private:
  const CallContext* outer_;
};

}  // namespace at::inline mini::detail
