#pragma once

#include <aten_mini/core/call_context.h>
#include <aten_mini/cuda/context.h>

namespace at::inline mini::detail::gpu {

/// The two halves of a DeviceGuard. The first returns what the second takes.
AT_API int enter_device(Device device);
AT_API void restore_device(int previous) noexcept;

}  // namespace at::inline mini::detail::gpu

namespace at::inline mini::cuda {

/// Makes a CUDA device the current one while it lives.
class DeviceGuard {
 public:
  explicit DeviceGuard(Device device) : previous_(detail::gpu::enter_device(device)) {}
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;
  ~DeviceGuard() { detail::gpu::restore_device(previous_); }

 private:
  int previous_;
};

/// The same for the device of a prepared call's context, and its stream.
class ContextGuard {
 public:
  explicit ContextGuard(const detail::CallContext& context)
      : device_(context.device), stream_(Stream(context.stream, context.device)) {}

 private:
  DeviceGuard device_;
  StreamGuard stream_;
};

}  // namespace at::inline mini::cuda
