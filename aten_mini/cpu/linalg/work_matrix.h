#pragma once

#include <algorithm>
#include <cstring>

#include <aten_mini/cpu/linalg/column_loops.h>
#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/scratch.h>

// The copies on which factorisations work, and the batches that they come from.

namespace at::inline mini::detail {

template <class T>
const ColumnLoops<T>& column_loops() {
  return active_loops(kLoopsByTarget<ColumnKernels<T>::template For>);
}

/// Up to this side, a plain loop is over before one on vectors has begun.
inline constexpr int64_t kTinySide = 6;

/// Copies and converts, along the memory of `to`.
void copy_matrix(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns);

/// See Note [Padded columns].
template <class T>
class WorkMatrix {
 public:
  /// Of zeros.
  WorkMatrix(int64_t height, int64_t width)
      : rows(height),
        columns(width),
        stride(padded(height)),
        elements_(checked_mul(stride, width)) {
    std::memset(elements_.data(), 0, stride * width * sizeof(T));
  }
  WorkMatrix(int64_t height, int64_t width, const Matrix& source) : WorkMatrix(height, width) {
    copy_matrix(matrix(), source, rows, columns);
  }

  T* column(int64_t j) const { return elements_.data() + j * stride; }
  T& operator()(int64_t i, int64_t j) const { return column(j)[i]; }
  /// The columns from `first` to before `end`, from `row` down.
  Columns<T> below(int64_t row, int64_t first, int64_t end) const {
    return {column(first) + row, stride, rows - row, end - first};
  }
  Matrix matrix() const {
    return {{reinterpret_cast<char*>(column(0)), stride * int64_t{sizeof(T)}, sizeof(T)},
            dtype_of<T>};
  }

  void store(const Matrix& to) const { copy_matrix(to, matrix(), rows, columns); }
  void set_diagonal(T value) const {
    for (int64_t i = 0; i < std::min(rows, columns); ++i) (*this)(i, i) = value;
  }
  void swap_columns(int64_t i, int64_t j) const {
    if (i != j) std::swap_ranges(column(i), column(i) + rows, column(j));
  }

  const int64_t rows;
  const int64_t columns;
  const int64_t stride;

 private:
  /// A stride that is a large power of two would put all columns in one set of the cache.
  static int64_t padded(int64_t length) {
    const int64_t lanes = column_loops<T>().lanes;
    const int64_t strip = kStripVectors * lanes;
    const int64_t whole = checked_add(length, lanes - 1 + strip - 1) & -strip;
    return whole % 128 == 0 ? whole + strip : whole;
  }

  Scratch<T> elements_;
};

/// out -= left right, where `out` has dense columns.
void subtract_product(const Matrix& out, const Matrix& left, const Matrix& right, int64_t rows,
                      int64_t columns, int64_t depth);

/// The matrices of a tensor, and of others that broadcast to its batch.
class Batch {
 public:
  explicit Batch(const TensorBase& model)
      : sizes_(model.sizes().slice(0, model.sizes().size() - 2)), model_(model) {}

  /// In elements. The last `rank` dimensions of `tensor` are not of the batch.
  int64_t offset(const TensorBase& tensor, int64_t index, size_t rank) const;
  Matrix matrix(const TensorBase& tensor, int64_t index) const {
    return Matrix::of(tensor).advanced(offset(tensor, index, 2) * tensor.element_size());
  }

  /// Calls `work<T>(index)` for each matrix, on all threads, with the type to compute in. Small
  /// matrices of floats cost no more in doubles. `side` is the largest size that is involved.
  template <class F>
  void run(int64_t side, F work) const {
    constexpr int64_t kSmall = 32;
    const auto in_doubles = [&](int64_t index) { work.template operator()<double>(index); };
    const auto in_floats = [&](int64_t index) { work.template operator()<float>(index); };
    model_.dtype() == kDouble || side <= kSmall ? for_each(side, in_doubles)
                                                : for_each(side, in_floats);
  }

  void for_each(int64_t side, FunctionRef<void(int64_t)> work) const;

 private:
  IntArrayRef sizes_;
  const TensorBase& model_;
};

/// Writes one element of a contiguous tensor of floats or doubles.
inline void put(const TensorBase& out, int64_t index, double value) {
  visit_real(out.dtype(), [&]<class T>() { elements_of<T>(out)[index] = static_cast<T>(value); });
}

}  // namespace at::inline mini::detail
