#pragma once

#include <aten_mini/core/macros.h>

namespace at::inline mini {

class TensorIteratorBase;

/// Whether this build has XNNPACK.
AT_API bool has_xnnpack();

namespace detail {

/// Runs a bound hardswish on XNNPACK, and says whether it did: that takes a build with it, and
/// float32.
bool try_xnnpack_hardswish(const TensorIteratorBase& op);

}  // namespace detail
}  // namespace at::inline mini
