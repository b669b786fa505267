#include "default_device.h"

#include <vector>

#include <aten_mini/core/check.h>

namespace at::inline mini::python {
namespace {

thread_local std::vector<Device> device_blocks;

}  // namespace

std::optional<Device> default_device() {
  return device_blocks.empty() ? std::nullopt : std::optional(device_blocks.back());
}

void enter_device_block(Device device) {
  device_blocks.push_back(device);
  ++open_device_blocks;
}

void leave_device_block() {
  check(!device_blocks.empty(), "device: this thread has entered no device");
  device_blocks.pop_back();
  --open_device_blocks;
}

}  // namespace at::inline mini::python
