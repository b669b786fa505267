#pragma once

#include <aten_mini/core/device.h>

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

}  // namespace at::inline mini::cuda
