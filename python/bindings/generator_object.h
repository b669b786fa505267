#pragma once

#include <aten_mini/core/device.h>
#include <aten_mini/core/generator.h>

namespace at::inline mini::python {

/// An instance of `aten_mini.Generator`. It serves every device, and only remembers the one named.
struct GeneratorObject {
  Generator generator;
  Device device;
};

}  // namespace at::inline mini::python
