#pragma once

#include <aten_mini/cpu/linalg/diagonalise.h>
#include <aten_mini/cpu/linalg/reflectors.h>

// Eigenvalues and singular values. Reflections bring the matrix down to two or three diagonals, and
// rotations to one. The vectors start as the identity, take the rotations, and then the
// reflections.

namespace at::inline mini::detail {

template <class T>
struct Spectra {
  using Work = WorkMatrix<T>;

  /// Of a symmetric matrix, ascending. `vectors` is an identity, or has no columns.
  static void eigen(const Work& a, double* values, const Work& vectors) {
    const ColumnLoops<T>& loops = column_loops<T>();
    const int64_t n = a.rows;
    const Reflectors<T> q(n, n - 1, 1);
    const Scratch<double> above(n);
    const Work change(n, 1);
    T* w = change.column(0);
    for (int64_t k = 0; k + 1 < n; ++k) {
      values[k] = a(k, k);
      above[k] = q.make(k, &a(k + 1, k), 1);
      w[k] = 0;
      if (q.taus[k] == 0) continue;
      // Reflected from both sides, A loses v w^T + w v^T.
      const T* v = q.vectors.column(k);
      const int64_t top = q.first_row(k);
      loops.dots(w + k + 1, q.rows_met(k, a, {k + 1, n}), v + top, q.taus[k]);
      T half = 0;
      loops.dots(&half, q.rows_met(k, change, {0, 1}), v + top, q.taus[k] / 2);
      loops.subtract_outer(q.rows_met(k, change, {0, 1}), v + top, {&half});
      for (int64_t j = k + 1; j < n; j += kGroup) {
        const Columns<T> group = q.rows_met(k, a, {j, std::min(j + kGroup, n)});
        loops.subtract_outer(group, v + top, {w + j});
        loops.subtract_outer(group, w + top, {v + j});
      }
    }
    values[n - 1] = a(n - 1, n - 1);
    diagonalise_symmetric({n, values, above.data(), kTolerance}, Rotator{vectors, n});
    sort(values, n, 1, {&vectors});
    q.multiply(vectors);
  }

  /// Of a matrix that is no wider than high, descending. `u` and `v` are identities, or have no
  /// columns; `u` may have more rows than `a`.
  static void singular(const Work& a, double* values, const Work& u, const Work& v) {
    const ColumnLoops<T>& loops = column_loops<T>();
    const int64_t n = a.columns;
    const Reflectors<T> left(a.rows, n);
    if (2 * a.rows > 3 * n && n > kGroup) {
      // Reflections from one side keep to the cache, and leave a square.
      left.factor(a);
      singular(Work(n, n, a.matrix()), values, u, v);
      return left.multiply(u);
    }
    const Reflectors<T> right(n, n - 1, 1);
    const Scratch<double> above(n);
    const Work change(a.rows, 1);
    for (int64_t k = 0; k < n; ++k) {
      values[k] = left.make(k, &a(k, k), 1);
      if (k + 1 == n) break;
      left.apply(k, a, {k + 1, n});
      above[k] = right.make(k, &a(k, k + 1), a.stride);
      if (right.taus[k] == 0) continue;
      // The rows above k + 1 that share a vector with it are finished, and may become anything.
      const Columns<T> rest = left.rows_met(k + 1, a, {k + 1, n});
      const Factors<T> row = {&right.vectors(k + 1, k)};
      T* w = change.column(0);
      std::fill_n(w, change.stride, T(0));
      loops.subtract_sum(w, rest, row);
      loops.divide(w, rest.length, -1 / right.taus[k]);
      loops.subtract_outer(rest, w, row);
    }
    diagonalise_bidiagonal({n, values, above.data(), kTolerance}, Rotator{u, n}, Rotator{v, n});
    for (int64_t j = 0; j < n; ++j) {
      if (values[j] < 0 && v.columns > 0) loops.divide(v.column(j), n, -1);
      values[j] = std::abs(values[j]);
    }
    sort(values, n, -1, {&u, &v});
    left.multiply(u);
    right.multiply(v);
  }

 private:
  static constexpr int64_t kGroup = 8;
  static constexpr double kTolerance = std::numeric_limits<T>::epsilon() / 2;

  /// Applies rotations to the first `rows` of some vectors.
  struct Rotator {
    void operator()(const Rotation<double>* given, int64_t count) const {
      if (vectors.columns == 0) return;
      const Scratch<Rotation<T>> rotations(count);
      for (int64_t i = 0; i < count; ++i) {
        rotations[i] = {given[i].first, given[i].second, static_cast<T>(given[i].cos),
                        static_cast<T>(given[i].sin)};
      }
      const ColumnLoops<T>& loops = column_loops<T>();
      const int64_t strip = kStripVectors * loops.lanes;
      parallel_for(0, (rows + strip - 1) / strip, kProductGrain / (strip * count + 1) + 1,
                   [&](int64_t begin, int64_t end) {
                     for (int64_t i = begin; i < end; ++i)
                       loops.rotate(vectors.column(0) + i * strip, vectors.stride, rotations.data(),
                                    count);
                   });
    }

    const Work& vectors;
    int64_t rows;
  };

  /// Selection moves each column only once.
  static void sort(double* values, int64_t count, double direction,
                   std::initializer_list<const Work*> vectors) {
    for (int64_t i = 0; i + 1 < count; ++i) {
      const double* next = std::min_element(values + i, values + count, [=](double a, double b) {
        return direction * a < direction * b;
      });
      const int64_t j = next - values;
      std::swap(values[i], values[j]);
      for (const Work* matrix : vectors) {
        if (matrix->columns > 0) matrix->swap_columns(i, j);
      }
    }
  }
};

}  // namespace at::inline mini::detail
