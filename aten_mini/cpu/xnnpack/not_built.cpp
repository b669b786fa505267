// Stands in for XNNPACK in a build without it.

#include <aten_mini/cpu/xnnpack/kernels.h>

namespace at::inline mini {

bool has_xnnpack() { return false; }

bool detail::try_xnnpack_hardswish(const TensorIteratorBase& /*op*/) { return false; }

}  // namespace at::inline mini
