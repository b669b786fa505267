#pragma once

#include <optional>

#include <aten_mini/core/device.h>

// Where factories put a result for which the caller names no device, as `with device:` sets it.

namespace at::inline mini::python {

/// How many `with` blocks are open, in all threads. The interpreter's lock guards it.
inline constinit size_t open_device_blocks = 0;

/// The device of this thread's innermost block, if any.
std::optional<Device> default_device();

void enter_device_block(Device device);
void leave_device_block();

}  // namespace at::inline mini::python
