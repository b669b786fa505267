#pragma once

#include <aten_mini/cpu/linalg/work_matrix.h>

// The factorisations into triangles. Panels of a few columns go through the loops on columns, and
// all the rest through the product.

namespace at::inline mini::detail {

/// A square of which only one side of the diagonal is read. It has the dtype of the work.
struct Triangle {
  Triangle transposed() const { return {matrix.transposed(), !is_upper, is_unit}; }

  Matrix matrix;
  bool is_upper;
  /// Whether its diagonal is taken to be ones.
  bool is_unit;
};

template <class T>
struct Elimination {
  using Work = WorkMatrix<T>;

  static constexpr int64_t kPanel = 32;

  /// x = x t^-1, within these columns. To solve from the left, transpose both.
  static void solve_right(const Work& x, const Triangle& t, Range columns) {
    if (columns.size() <= kPanel) return solve_panel(x, t, columns);
    const int64_t middle = columns.begin + (columns.size() + kPanel) / (2 * kPanel) * kPanel;
    Range first = {columns.begin, middle};
    Range second = {middle, columns.end};
    if (!t.is_upper) std::swap(first, second);
    solve_right(x, t, first);
    subtract_product(x.matrix().from(0, second.begin), x.matrix().from(0, first.begin),
                     t.matrix.from(first.begin, second.begin), x.rows, second.size(), first.size());
    solve_right(x, t, second);
  }

  /// With partial pivoting: row i was exchanged with row `pivots[i] - 1`. Returns the number, from
  /// 1, of the first pivot that is 0, or else 0.
  static int32_t factor_lu(const Work& a, int32_t* pivots) {
    const int64_t steps = std::min(a.rows, a.columns);
    int32_t info = 0;
    for (int64_t begin = 0; begin < steps; begin += kPanel) {
      const int64_t end = std::min(begin + kPanel, steps);
      for (int64_t j = begin; j < end; ++j) {
        if (!eliminate(a, j, {begin, end}, pivots) && info == 0) info = static_cast<int32_t>(j + 1);
      }
      for (const Range others : {Range{0, begin}, Range{end, a.columns}}) {
        for (int64_t j = others.begin; j < others.end; ++j) {
          T* column = a.column(j);
          for (int64_t i = begin; i < end; ++i) std::swap(column[i], column[pivots[i] - 1]);
        }
      }
      if (end == a.columns) break;
      const Matrix right = a.matrix().from(begin, end);
      const Work rows(a.columns - end, end - begin, right.transposed());
      solve_panel(rows, Triangle{a.matrix().from(begin, begin), false, true}.transposed(),
                  {0, rows.columns});
      rows.store(right.transposed());
      subtract_product(a.matrix().from(end, end), a.matrix().from(end, begin), right, a.rows - end,
                       rows.rows, rows.columns);
    }
    return info;
  }

  /// x = x a^-1 or, if `transposed`, x a^-T, from the results of `factor_lu`.
  static void solve_right_by_lu(const Work& x, const Work& lu, const int32_t* pivots,
                                bool transposed) {
    const Triangle lower = {lu.matrix(), false, true};
    const Triangle upper = {lu.matrix(), true, false};
    for (int64_t i = 0; transposed && i < x.columns; ++i) x.swap_columns(i, pivots[i] - 1);
    solve_right(x, transposed ? lower.transposed() : upper, {0, x.columns});
    solve_right(x, transposed ? upper.transposed() : lower, {0, x.columns});
    for (int64_t i = x.columns; !transposed && i-- > 0;) x.swap_columns(i, pivots[i] - 1);
  }

  /// Of the lower triangle; the rest is left undefined. Returns the order of the first leading
  /// minor that is not positive, or else 0.
  static int32_t factor_cholesky(const Work& a) {
    const ColumnLoops<T>& loops = column_loops<T>();
    for (int64_t begin = 0; begin < a.rows; begin += kPanel) {
      const int64_t end = std::min(begin + kPanel, a.rows);
      const Matrix done = a.matrix().from(begin, 0);
      subtract_product(a.matrix().from(begin, begin), done, done.transposed(), a.rows - begin,
                       end - begin, begin);
      for (int64_t j = begin; j < end; ++j) {
        loops.subtract_sum(&a(j, j), a.below(j, begin, j), {&a(j, begin), a.stride});
        if (!(a(j, j) > 0)) return static_cast<int32_t>(j + 1);
        const auto root = static_cast<T>(__builtin_sqrt(a(j, j)));
        loops.divide(&a(j, j), a.rows - j, root);
        a(j, j) = root;
      }
    }
    return 0;
  }

 private:
  static void solve_panel(const Work& x, const Triangle& t, Range columns) {
    const ColumnLoops<T>& loops = column_loops<T>();
    const Tile& tile = t.matrix.tile;
    for (int64_t step = 0; step < columns.size(); ++step) {
      const int64_t j = t.is_upper ? columns.begin + step : columns.end - 1 - step;
      const int64_t first = t.is_upper ? columns.begin : j + 1;
      const Factors<T> factors = {reinterpret_cast<T*>(tile.at(j, first)),
                                  tile.row_stride / int64_t{sizeof(T)}};
      const T divisor = *reinterpret_cast<T*>(tile.at(j, j));
      if (x.rows <= kTinySide && x.columns <= kTinySide) {
        for (int64_t i = 0; i < x.rows; ++i) {
          T rest = x(i, j);
          for (int64_t k = 0; k < step; ++k)
            rest -= x(i, first + k) * factors.data[k * factors.stride];
          x(i, j) = t.is_unit ? rest : rest / divisor;
        }
        continue;
      }
      loops.subtract_sum(x.column(j), x.below(0, first, first + step), factors);
      if (!t.is_unit) loops.divide(x.column(j), x.rows, divisor);
    }
  }

  /// One step, within a panel. Says whether there was a pivot.
  static bool eliminate(const Work& a, int64_t j, Range panel, int32_t* pivots) {
    T* column = a.column(j);
    int64_t pivot = j;
    T largest = std::abs(column[j]);
    for (int64_t i = j + 1; i < a.rows; ++i) {
      if (std::abs(column[i]) > largest) [[unlikely]] {
        largest = std::abs(column[i]);
        pivot = i;
      }
    }
    pivots[j] = static_cast<int32_t>(pivot + 1);
    if (largest == 0) return false;
    for (int64_t k = panel.begin; k < panel.end; ++k) std::swap(a(j, k), a(pivot, k));
    if (a.rows <= kTinySide) {
      for (int64_t i = j + 1; i < a.rows; ++i) {
        const T factor = column[i] /= column[j];
        for (int64_t k = j + 1; k < panel.end; ++k) a(i, k) -= factor * a(j, k);
      }
      return true;
    }
    const ColumnLoops<T>& loops = column_loops<T>();
    loops.divide(column + j + 1, a.rows - j - 1, column[j]);
    loops.subtract_outer(a.below(j + 1, j + 1, panel.end), column + j + 1,
                         {column + a.stride + j, a.stride});
    return true;
  }
};

}  // namespace at::inline mini::detail
