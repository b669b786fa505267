#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/structured/loop_nest.h>

namespace at::inline mini::detail {

/// Some steps along one loop of a nest.
struct Run {
  char* data[kMaxOperands];
  /// In bytes, for each operand.
  const int64_t* strides;
  int64_t length;
};

/// Calls `kernel` on runs that cover the nest, whose operands start at `data`. If `in_order`, they
/// follow the innermost loop, and come one after another on the caller's thread.
void for_each_run(const LoopNest& nest, std::initializer_list<char*> data, bool in_order,
                  FunctionRef<void(const Run&)> kernel);

}  // namespace at::inline mini::detail
