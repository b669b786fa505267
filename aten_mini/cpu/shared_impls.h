#pragma once

#include <aten_mini/cpu/copy.h>
#include <aten_mini/structured/tensor_iterator.h>

// What `shared_impl` may name: `copy`, and this.

namespace at::inline mini::cpu {

inline void fill(const TensorIteratorBase& op) { fill(op, op.constants()[0]); }

}  // namespace at::inline mini::cpu
