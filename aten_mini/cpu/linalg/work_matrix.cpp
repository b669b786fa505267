#include <aten_mini/core/long_work.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/linalg/work_matrix.h>

namespace at::inline mini::detail {

void copy_matrix(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns) {
  if (rows == 0 || columns == 0) return;
  if (rows * columns <= kTinySide * kTinySide && !isReducedFloatingType(to.dtype) &&
      !isReducedFloatingType(from.dtype)) {
    return visit_real(to.dtype, [&]<class To>() {
      visit_real(from.dtype, [&]<class From>() {
        for (int64_t j = 0; j < columns; ++j) {
          for (int64_t i = 0; i < rows; ++i) {
            *reinterpret_cast<To*>(to.tile.at(j, i)) =
                static_cast<To>(*reinterpret_cast<From*>(from.tile.at(j, i)));
          }
        }
      });
    });
  }
  if (to.tile.row_stride >= to.tile.column_stride) return from.copy_to(to, {columns, rows});
  from.transposed().copy_to(to.transposed(), {rows, columns});
}

void subtract_product(const Matrix& out, const Matrix& left, const Matrix& right, int64_t rows,
                      int64_t columns, int64_t depth) {
  if (depth == 0) return;
  multiply({columns, rows, depth, -1}, 1, [&](int64_t) -> Product {
    return {out.transposed(), right.transposed(), left.transposed(), out.transposed()};
  });
}

int64_t Batch::offset(const TensorBase& tensor, int64_t index, size_t rank) const {
  int64_t offset = 0;
  size_t own = tensor.sizes().size() - rank;
  for (size_t d = sizes_.size(); own > 0 && index > 0; index /= sizes_[d]) {
    --d;
    if (tensor.sizes()[--own] > 1) offset += index % sizes_[d] * tensor.strides()[own];
  }
  return offset;
}

void Batch::for_each(int64_t side, FunctionRef<void(int64_t)> work) const {
  const int64_t count = checked_numel(sizes_);
  const int64_t bounded = std::min<int64_t>(side, 1024) + 8;
  const int64_t cost = bounded * bounded * bounded;
  const LongWorkScope long_work(cost / 8);
  parallel_for(0, count, std::max<int64_t>(kProductGrain / cost, 1),
               [&](int64_t begin, int64_t end) {
                 for (int64_t index = begin; index < end; ++index) work(index);
               });
}

}  // namespace at::inline mini::detail
