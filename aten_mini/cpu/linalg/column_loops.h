#pragma once

#include <aten_mini/cpu/target.h>

// Note [Padded columns]
// Factorisations work on copies whose columns are dense, and followed by zeros. Their loops round a
// length up to whole vectors, and so have no tails. What they reach beyond it must be that padding,
// or meet zeros in the other operand.

namespace at::inline mini::detail {

/// Some neighbouring columns, or their lower ends.
template <class T>
struct Columns {
  T* data;
  int64_t stride;
  int64_t length;
  int64_t count;
};

/// One number for each column.
template <class T>
struct Factors {
  const T* data;
  int64_t stride = 1;
};

/// Column `first` becomes cos first + sin second, and `second` becomes cos second - sin first.
template <class T>
struct Rotation {
  int32_t first;
  int32_t second;
  T cos;
  T sin;
};

/// Rotations are applied to strips of this many vectors, to which columns are padded.
inline constexpr int kStripVectors = 4;

template <class T>
struct ColumnLoops {
  /// Writes `scale` times the dot product of each column and `x`.
  void (*dots)(T* to, const Columns<T>& a, const T* x, T scale);
  /// y -= a factors.
  void (*subtract_sum)(T* y, const Columns<T>& a, Factors<T> factors);
  /// Each column loses its factor times `x`.
  void (*subtract_outer)(const Columns<T>& a, const T* x, Factors<T> factors);
  void (*divide)(T* x, int64_t length, T divisor);
  /// On one strip of all columns, in order.
  void (*rotate)(T* strip, int64_t stride, const Rotation<T>* rotations, int64_t count);
  int64_t lanes;
};

template <class T>
struct ColumnKernels {
  template <cpu::Target Target>
  struct For {
    static const ColumnLoops<T> loops;
  };
};

}  // namespace at::inline mini::detail
