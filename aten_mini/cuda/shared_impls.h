#pragma once

#include <aten_mini/core/macros.h>

// What `shared_impl` may name. The device that runs the operator must be current.

namespace at::inline mini {
class RandomOperatorBase;
class TensorIteratorBase;
}  // namespace at::inline mini

namespace at::inline mini::cuda {

/// At least one of the two tensors is on a CUDA device. A copy to or from the CPU waits.
AT_API void copy(const TensorIteratorBase& op);
AT_API void fill(const TensorIteratorBase& op);
AT_API void sample(const RandomOperatorBase& op);

}  // namespace at::inline mini::cuda
