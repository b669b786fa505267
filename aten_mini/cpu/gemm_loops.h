#pragma once

#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// C = alpha A B, or C += alpha A B, on blocks that fit the cache. Strides count elements, and the
/// rows of A and C are dense.
template <class T>
struct GemmBlock {
  int64_t m, n, k;
  const T* a;
  int64_t a_stride;
  const T* b;
  int64_t b_stride;
  /// From one panel of B's columns to the next.
  int64_t panel_stride;
  T* c;
  int64_t c_stride;
  T alpha;
  bool accumulates;
  /// Whether B lies in memory, and goes on below this block. If not, A does.
  bool streams_b;
};

template <class T>
struct GemmLoops {
  /// B is in panels of `panel_width` columns, with dense rows `b_stride` apart. Whole vectors of
  /// the last panel must be readable.
  void (*multiply)(const GemmBlock<T>& block);
  /// For few rows of A, and a B whose columns are dense and `b_stride` apart.
  void (*multiply_by_dots)(const GemmBlock<T>& block);
  /// Copies `k` dense rows of `n` elements into consecutive panels, and pads them with zeros.
  void (*pack)(T* panels, const T* rows, int64_t stride, int64_t k, int64_t n);
  int64_t panel_width;
  int64_t lanes;
};

struct AllGemmLoops {
  GemmLoops<float> floats;
  GemmLoops<double> doubles;
  /// Unsigned, so that they wrap.
  GemmLoops<uint64_t> integers;
};

/// The rows of A that the kernel takes at once.
inline constexpr int64_t kGemmRows = 6;

template <cpu::Target T>
struct GemmKernel {
  static const AllGemmLoops loops;
};

}  // namespace at::inline mini::detail
