#pragma once

#include <aten_mini/cpu/copy/copy.h>
#include <aten_mini/structured/tensor_iterator.h>

// What `shared_impl` may name: `copy`, and these.

namespace at::inline mini {
class RandomOperatorBase;
}

namespace at::inline mini::cpu {

AT_API void sample(const RandomOperatorBase& op);

inline void fill(const TensorIteratorBase& op) { fill(op, op.constants()[0]); }

}  // namespace at::inline mini::cpu
