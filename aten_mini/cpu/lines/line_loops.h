#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// Dense rows that become rows of the output, which may be the input. Strides count Ts.
template <class T>
struct RowBlock {
  T* out;
  int64_t out_stride;
  const T* x;
  int64_t stride;
  int64_t width;
  int64_t height;
};

/// For each of the last two, null or one T for each row.
template <class T>
struct RowNorm {
  /// Rows, or null.
  const T* weight;
  const T* bias;
  double eps;
  /// Whether the mean is taken off.
  bool centres;
  T* means = nullptr;
  T* inverse_deviations = nullptr;
};

/// Loops over one dense line of `n` floats or doubles. An output may be the input. Sums cascade.
template <class T>
struct LineLoops {
  /// NaN if any is, and minus infinity if there are none.
  T (*largest)(const T* x, int64_t n);
  /// The sum of x - centre.
  T (*sum)(const T* x, int64_t n, T centre);
  /// The sum of (x - centre)^2.
  T (*sum_of_squares)(const T* x, int64_t n, T centre);
  /// The sum of exp(x - shift), whose terms go to `out` unless that is null.
  T (*sum_of_exps)(T* out, const T* x, int64_t n, T shift);
  /// (x - centre) * scale + shift
  void (*affine)(T* out, const T* x, int64_t n, T centre, T scale, T shift);
  /// (x - centre) * scale * weight + bias, where the last two are lines or null.
  void (*weighted)(T* out, const T* x, int64_t n, T centre, T scale, const T* weight,
                   const T* bias);
  /// Layer norm or RMS norm, of each row.
  void (*normalize_rows)(const RowBlock<T>& block, const RowNorm<T>& norm);
  /// Writes two rows: the mean of each column, and the sum of its squares about that.
  void (*column_moments)(const RowBlock<T>& block);
  /// (x - centre) * scale + shift, with one of each for each column.
  void (*affine_columns)(const RowBlock<T>& block, const T* centre, const T* scale, const T* shift);
  /// out += factor * x, with the product rounded. The two do not overlap.
  void (*add_scaled)(T* out, const T* x, int64_t n, T factor);
  /// The softmax, or its logarithm, of each column of a packed tile, in place. A row is a multiple
  /// of 64 bytes.
  void (*softmax_columns)(T* x, int64_t width, int64_t height, bool takes_log);
};

/// The index of the first NaN, or else of the first extreme, among 0 < `n` < 2^31 elements.
using PositionLoop = int64_t (*)(const void* x, int64_t n);

struct AllLineLoops {
  LineLoops<float> floats;
  LineLoops<double> doubles;
  /// For the smallest and the largest, of float, double and int64.
  PositionLoop position[2][3];
};

template <cpu::Target T>
struct LineKernel {
  static const AllLineLoops loops;
};

}  // namespace at::inline mini::detail
