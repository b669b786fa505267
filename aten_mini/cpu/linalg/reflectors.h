#pragma once

#include <cmath>
#include <limits>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/linalg/work_matrix.h>

namespace at::inline mini::detail {

/// A product of Householder's reflections 1 - tau v v^T, in LAPACK's convention. The vector of
/// number k has zeros above a 1 in row k + `shift`.
template <class T>
class Reflectors {
 public:
  using Work = WorkMatrix<T>;

  Reflectors(int64_t length, int64_t count, int64_t shift = 0)
      : vectors(length, count), taus(count), shift_(shift) {}

  /// Makes number k, which clears the rest of `x` after its first element, and returns what it
  /// makes of that. The matrix must be scaled so that no square overflows.
  T make(int64_t k, const T* x, int64_t stride) const {
    T* v = &vectors(k + shift_, k);
    const int64_t rest = vectors.rows - k - shift_ - 1;
    for (int64_t i = 1; i <= rest; ++i) v[i] = x[i * stride];
    const double first = x[0];
    const double norm = norm_of(v + 1, rest);
    v[0] = 1;
    // What is too small to divide by is far below the rounding of the matrix.
    if (norm < std::numeric_limits<T>::min() / std::numeric_limits<T>::epsilon()) {
      std::fill_n(v + 1, rest, T(0));
      taus[k] = 0;
      return x[0];
    }
    const double image = -std::copysign(std::hypot(first, norm), first);
    taus[k] = static_cast<T>((image - first) / image);
    loops_.divide(v + 1, rest, static_cast<T>(first - image));
    return static_cast<T>(image);
  }

  /// Where loops start for number k: at a whole vector, since unaligned ones cost more.
  int64_t first_row(int64_t k) const { return (k + shift_) & -loops_.lanes; }
  const T* vector(int64_t k) const { return &vectors(first_row(k), k); }
  /// The rows of some columns that number k meets. `a` may have more.
  Columns<T> rows_met(int64_t k, const Work& a, Range columns) const {
    return {&a(first_row(k), columns.begin), a.stride, vectors.rows - first_row(k), columns.size()};
  }

  /// Reflects columns of `a` by number k.
  void apply(int64_t k, const Work& a, Range columns) const {
    for (int64_t j = columns.begin; j < columns.end && taus[k] != 0; j += kGroup) {
      const Columns<T> group = rows_met(k, a, {j, std::min(j + kGroup, columns.end)});
      T factors[kGroup];
      loops_.dots(factors, group, vector(k), taus[k]);
      loops_.subtract_outer(group, vector(k), {factors});
    }
  }

  /// a = Q a. An identity has columns that the later reflections leave alone.
  void multiply(const Work& a, bool is_identity = false) const {
    for_each_group({0, a.columns}, vectors.columns, [&](Range group) {
      for (int64_t k = is_identity ? std::min(group.end, vectors.columns) : vectors.columns;
           k-- > 0;)
        apply(k, a, group);
    });
  }

  /// Makes all, so that `a` was Q times what it becomes: upper triangular.
  void factor(const Work& a) const {
    constexpr int64_t kPanel = 32;
    for (int64_t begin = 0; begin < vectors.columns; begin += kPanel) {
      const int64_t end = std::min(begin + kPanel, vectors.columns);
      for (int64_t k = begin; k < end; ++k) {
        a(k, k) = make(k, &a(k, k), 1);
        std::fill(&a(k + 1, k), &a(a.rows, k), T(0));
        apply(k, a, {k + 1, end});
      }
      for_each_group({end, a.columns}, kPanel, [&](Range group) {
        for (int64_t k = begin; k < end; ++k) apply(k, a, group);
      });
    }
  }

  const Work vectors;
  const Scratch<T> taus;

 private:
  /// So many columns stay in the cache while the reflections pass over them.
  static constexpr int64_t kGroup = 8;

  void for_each_group(Range columns, int64_t reflections, FunctionRef<void(Range)> use) const {
    parallel_for(0, (columns.size() + kGroup - 1) / kGroup,
                 4 * kProductGrain / (kGroup * vectors.rows * reflections + 1),
                 [&](int64_t begin, int64_t end) {
                   for (int64_t j = columns.begin + begin * kGroup; begin < end;
                        ++begin, j += kGroup)
                     use({j, std::min(j + kGroup, columns.end)});
                 });
  }

  double norm_of(T* x, int64_t length) const {
    T squares = 0;
    loops_.dots(&squares, {x, 0, length, 1}, x, 1);
    if (!(squares < std::numeric_limits<T>::min() * T(0x1p60)))
      return std::sqrt(static_cast<double>(squares));
    constexpr double kScale = sizeof(T) == sizeof(float) ? 1 : 0x1p600;
    double scaled = 0;
    for (int64_t i = 0; i < length; ++i) scaled += (x[i] * kScale) * (x[i] * kScale);
    return std::sqrt(scaled) / kScale;
  }

  const ColumnLoops<T>& loops_ = column_loops<T>();
  int64_t shift_;
};

}  // namespace at::inline mini::detail
