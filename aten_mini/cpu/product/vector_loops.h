#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// Products with a vector, which read elements of one floating dtype where they lie. Steps are in
/// elements, and sums are in the compute dtype.
struct VectorLoops {
  double (*dot)(const char* a, int64_t a_step, const char* b, int64_t b_step, int64_t count);
  /// Adds each of `count` rows, times its factor, to the dense `total`.
  void (*add_rows)(void* total, const char* const* rows, const void* factors, int64_t count,
                   int64_t width, int64_t step);
};

struct AllVectorLoops {
  VectorLoops floats;
  VectorLoops doubles;
  VectorLoops halves;
  VectorLoops bfloat16s;
};

template <cpu::Target T>
struct VectorKernel {
  static const AllVectorLoops loops;
};

/// Those of the active target.
const VectorLoops& vector_loops(ScalarType dtype);

}  // namespace at::inline mini::detail
