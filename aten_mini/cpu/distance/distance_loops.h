#pragma once

#include <cstdint>

#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// A loop may read this many bytes past the last column.
inline constexpr int64_t kDistanceSlack = 256;

/// Points as the columns of a matrix.
template <class T>
struct Columns {
  const T* data;
  int64_t count;
  int64_t depth;
  int64_t row_stride;
};

template <class T>
struct DistanceLoops {
  /// The p-norms of the differences between the point `x` and each column.
  void (*to_columns)(T* out, const T* x, Columns<T> columns, T p);
  /// Turns -2 x y into the distance of x and y, given the square of x and those of `count` ys.
  void (*from_products)(T* out, T square, const T* squares, int64_t count);
};

struct AllDistanceLoops {
  DistanceLoops<float> floats;
  DistanceLoops<double> doubles;
};

template <cpu::Target T>
struct DistanceKernel {
  static const AllDistanceLoops loops;
};

}  // namespace at::inline mini::detail
