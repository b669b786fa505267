// Distances between all pairs of points. One side is transposed, so that a vector holds one
// coordinate of several points however few coordinates there are.

#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/distance/distance_loops.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_cdist_forward.h>
#include <aten_mini/native/_pdist_forward.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

template <class T>
const DistanceLoops<T>& distance_loops() {
  const AllDistanceLoops& all = active_loops(kLoopsByTarget<DistanceKernel>);
  if constexpr (std::is_same_v<T, float>) {
    return all.floats;
  } else {
    return all.doubles;
  }
}

/// The matrices of `points`, broadcast to `batch`, as dense Ts with zeros after them.
template <class T>
TensorBase staged_points(const TensorBase& points, IntArrayRef batch, bool as_columns) {
  constexpr int64_t kSlack = kDistanceSlack / sizeof(T);
  DimVector shape(batch);
  shape.append({points.size(-2), points.size(-1)});
  DimVector strides = contiguous_strides(shape);
  if (as_columns) {
    strides.back() = points.size(-2);
    strides[strides.size() - 2] = 1;
  }
  const int64_t numel = checked_numel(shape);
  const TensorBase room = scratch_tensor(checked_add(numel, kSlack), dtype_of<T>);
  std::fill_n(elements_of<T>(room) + numel, kSlack, 0);
  TensorBase staged = make_view(room, shape, strides, 0);
  cpu::copy(staged, points);
  return staged;
}

int64_t grain_for(int64_t columns, int64_t depth) {
  return divide_up(4 * kGrainElements, columns * (depth + 1));
}

template <class T>
void compare_directly(const TensorBase& left, const TensorBase& right, T p, const TensorBase& out) {
  const int64_t rows = out.size(-2);
  const int64_t columns = out.size(-1);
  const int64_t depth = left.size(-1);
  parallel_for(0, out.numel() / columns, grain_for(columns, depth), [&](int64_t row, int64_t end) {
    for (; row < end; ++row) {
      const T* others = elements_of<T>(right) + row / rows * columns * depth;
      distance_loops<T>().to_columns(elements_of<T>(out) + row * columns,
                                     elements_of<T>(left) + row * depth,
                                     {others, columns, depth, columns}, p);
    }
  });
}

/// By x^2 - 2 x y + y^2, which is quicker, but inexact for points that are close.
template <class T>
void compare_by_products(const TensorBase& left, const TensorBase& right, const TensorBase& out) {
  const int64_t rows = out.size(-2);
  const int64_t columns = out.size(-1);
  const int64_t depth = left.size(-1);
  const int64_t count = out.numel() / columns / rows;
  const TensorBase transposed = make_view(right, {depth, columns}, {1, depth}, 0);
  multiply({rows, columns, depth, -2, 0}, count, [&](int64_t i) -> Product {
    const auto at = [i](const TensorBase& tensor, int64_t each) {
      return Matrix::of(tensor).advanced(i * each * int64_t{sizeof(T)});
    };
    return {at(out, rows * columns), at(left, rows * depth), at(transposed, columns * depth)};
  });
  const auto square = [depth](const TensorBase& points, int64_t i) {
    return line_loops<T>().sum_of_squares(elements_of<T>(points) + i * depth, depth, 0);
  };
  const Scratch<T> squares(count * columns);
  for (int64_t i = 0; i < count * columns; ++i) squares[i] = square(right, i);
  parallel_for(0, count * rows, grain_for(columns, 4), [&](int64_t row, int64_t end) {
    for (; row < end; ++row) {
      distance_loops<T>().from_products(elements_of<T>(out) + row * columns, square(left, row),
                                        squares.data() + row / rows * columns, columns);
    }
  });
}

}  // namespace

void cdist_cpu::impl(const TensorBase& x1, const TensorBase& x2, double p,
                     std::optional<int64_t> compute_mode, const TensorBase& out) const {
  if (out.numel() == 0) return;
  // PyTorch's bound on the points, and ours on the coordinates, below which a product saves
  // nothing.
  constexpr int64_t kFewPoints = 25;
  constexpr int64_t kFewCoordinates = 8;
  const bool multiplies = p == 2 && compute_mode != 2 && x1.size(-1) > kFewCoordinates &&
                          (compute_mode == 1 || std::max(x1.size(-2), x2.size(-2)) > kFewPoints);
  const IntArrayRef batch = out.sizes().slice(0, out.sizes().size() - 2);
  visit_real(out.dtype(), [&]<class T>() {
    const TensorBase left = staged_points<T>(x1, batch, false);
    const TensorBase right = staged_points<T>(x2, batch, !multiplies);
    const TensorBase distances = scratch_unless(out, dtype_of<T>);
    if (multiplies) {
      compare_by_products<T>(left, right, distances);
    } else {
      compare_directly(left, right, static_cast<T>(p), distances);
    }
    copy_unless_same(out, distances);
  });
}

void pdist_cpu::impl(const TensorBase& self, double p, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t count = self.size(0);
  const int64_t depth = self.size(1);
  visit_real(out.dtype(), [&]<class T>() {
    const TensorBase points = dense_as(self, dtype_of<T>);
    const TensorBase columns = staged_points<T>(self, {}, true);
    const TensorBase distances = scratch_unless(out, dtype_of<T>);
    parallel_for(0, count - 1, grain_for(count / 2, depth), [&](int64_t row, int64_t end) {
      for (; row < end; ++row) {
        distance_loops<T>().to_columns(
            elements_of<T>(distances) + row * (2 * count - row - 1) / 2,
            elements_of<T>(points) + row * depth,
            {elements_of<T>(columns) + row + 1, count - row - 1, depth, count}, static_cast<T>(p));
      }
    });
    copy_unless_same(out, distances);
  });
}

}  // namespace at::inline mini::native
