// Distances between all pairs of points. A block takes a square of pairs, and their points through
// shared memory.

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/native/_cdist_forward.h>
#include <aten_mini/native/_pdist_forward.h>
#include <aten_mini/ops/reduce_formulas.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

constexpr int kSide = 16;
static_assert(kSide * kSide == kBlockThreads);

/// Matrices with a point in each row.
struct Points {
  Points(const TensorBase& tensor, ScalarType compute)
      : operand(operand_of(tensor, compute)),
        count(tensor.size(-2)),
        point_stride(count > 1 ? tensor.stride(-2) * tensor.element_size() : 0),
        coordinate_stride(tensor.size(-1) > 1 ? tensor.stride(-1) * tensor.element_size() : 0) {}

  /// Zero past the last point.
  template <class T>
  AT_HOST_DEVICE T get(int64_t matrix_offset, int64_t point, int64_t coordinate) const {
    return point < count ? load<T>(operand, matrix_offset + point * point_stride +
                                                coordinate * coordinate_stride)
                         : 0;
  }

  Operand operand;
  int64_t count;
  int64_t point_stride;
  int64_t coordinate_stride;
};

template <class T>
struct PairDistances {
  struct Plan {
    Points left;
    Points right;
    /// From the number of a matrix to its offset in the batch's shape, in `left` and in `right`.
    Lines<3> batch;
    /// Contiguous.
    Operand out;
    int64_t depth;
    T p;
    /// Whether it has only the pairs above the diagonal.
    bool is_condensed;
  };

  struct Shared {
    T left[kSide][kSide + 1];
    T right[kSide][kSide + 1];
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& shared) {
    const int64_t rows = plan.left.count;
    const int64_t columns = plan.right.count;
    const int64_t across = gpu::divide_up(columns, kSide);
    const int64_t down = gpu::divide_up(rows, kSide);
    const int64_t matrix = block.index() / across / down;
    const int64_t top = block.index() / across % down * kSide;
    const int64_t start = block.index() % across * kSide;
    if (plan.is_condensed && start < top) return;
    int64_t offsets[3];
    plan.batch.indexer.locate(matrix, offsets);
    Own<T> totals;
    block.apart([&](const Thread& thread) { totals[thread] = 0; });
    for (int64_t first = 0; first < plan.depth; first += kSide) {
      const auto count =
          static_cast<uint32_t>(formula::minimum<int64_t>(plan.depth - first, kSide));
      block.each([&](const Thread& thread) {
        const uint32_t i = thread.index / kSide;
        const uint32_t k = thread.index % kSide;
        if (k >= count) return;
        shared.left[i][k] = plan.left.template get<T>(offsets[1], top + i, first + k);
        shared.right[i][k] = plan.right.template get<T>(offsets[2], start + i, first + k);
      });
      block.each([&](const Thread& thread) {
        const T* x = shared.left[thread.index / kSide];
        const T* y = shared.right[thread.index % kSide];
        AT_NO_UNROLL
        for (uint32_t k = 0; k < count; ++k)
          totals[thread] = add(totals[thread], y[k] - x[k], plan.p);
      });
    }
    block.apart([&](const Thread& thread) {
      const int64_t row = top + thread.index / kSide;
      const int64_t column = start + thread.index % kSide;
      if (row >= rows || column >= columns || (plan.is_condensed && column <= row)) return;
      const int64_t left_out = plan.is_condensed ? (row + 1) * (row + 2) / 2 : 0;
      const int64_t place = (matrix * rows + row) * columns + column - left_out;
      store(plan.out, place * elementSize(plan.out.dtype), finish(totals[thread], plan.p));
    });
  }

  static AT_HOST_DEVICE T add(T total, T difference, T p) {
    using namespace formula;
    if (p == 2) return total + EuclideanNorm().map(difference);
    if (p == 1) return total + AbsoluteSum().map(difference);
    if (p == 0) return total + NonzeroCount().map(difference);
    if (p == infinity<T>()) return maximum(total, LargestMagnitude().map(difference));
    return total + PowerNorm().map(difference, p);
  }

  static AT_HOST_DEVICE T finish(T total, T p) {
    if (p == 2) return formula::sqrt(total);
    return p == 1 || p == 0 || p == formula::infinity<T>() ? total : formula::pow(total, 1 / p);
  }
};

/// The dimensions of `matrices` before the last two, after as many of size 1 as make `dims`.
TensorBase batch_of(const TensorBase& matrices, int64_t dims) {
  DimVector sizes;
  DimVector strides;
  for (int64_t d = matrices.dim() - 2 - dims; d < matrices.dim() - 2; ++d) {
    sizes.push_back(d < 0 ? 1 : matrices.size(d));
    strides.push_back(d < 0 ? 0 : matrices.stride(d));
  }
  return make_view(matrices, sizes, strides, matrices.storage_offset());
}

void compare(const TensorBase& left, const TensorBase& right, double p, bool is_condensed,
             const TensorBase& out) {
  if (out.numel() == 0) return;
  const int64_t dims = is_condensed ? 0 : out.dim() - 2;
  const TensorBase batches[] = {batch_of(out, dims), batch_of(left, dims), batch_of(right, dims)};
  const Lines<3> batch({&batches[0], &batches[1], &batches[2]}, -1);
  const int64_t blocks =
      batch.count * gpu::divide_up(left.size(-2), kSide) * gpu::divide_up(right.size(-2), kSide);
  visit_dtype<kFloatOrDouble>(compute_dtype(out.dtype()), [&]<class T>() {
    launch<PairDistances<T>>({{left, dtype_of<T>},
                              {right, dtype_of<T>},
                              batch,
                              operand_of(out, dtype_of<T>),
                              left.size(-1),
                              static_cast<T>(p),
                              is_condensed},
                             blocks * kBlockThreads, out.device().index());
  });
}

}  // namespace

void cdist_cuda::impl(const TensorBase& x1, const TensorBase& x2, double p,
                      std::optional<int64_t> /*compute_mode*/, const TensorBase& out) const {
  compare(x1, x2, p, /*is_condensed=*/false, out);
}

void pdist_cuda::impl(const TensorBase& self, double p, const TensorBase& out) const {
  compare(self, self, p, /*is_condensed=*/true, out);
}

}  // namespace at::inline mini::native
