#pragma once

#include <aten_mini/core/call_context.h>
#include <aten_mini/cuda/context.h>

namespace at::inline mini::cuda {

/// Makes a CUDA device the current one while it lives.
class AT_API DeviceGuard {
 public:
  explicit DeviceGuard(Device device);
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;
  ~DeviceGuard();

 private:
  /// -1 if the device was current already.
  int previous_ = -1;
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
