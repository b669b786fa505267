#pragma once

#include <cstring>

#include <aten_mini/core/scalar.h>

namespace at::inline mini::detail {

/// Writes `value` in the dtype `compute`, after rounding it to `via`.
AT_INLINE void store_constant(void* element, const Scalar& value, ScalarType via,
                              ScalarType compute) {
  if (via != compute) [[unlikely]] {
    alignas(8) char rounded[kMaxElementSize];
    value.store(rounded, via);
    Scalar::load(rounded, via).store(element, compute);
  } else if (compute == kFloat) {
    const auto number = value.cast<float>();
    std::memcpy(element, &number, sizeof number);
  } else {
    value.store(element, compute);
  }
}

}  // namespace at::inline mini::detail
