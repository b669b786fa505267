// The products that cuBLAS does not do: of integers, and of groups whose sizes are on the device.

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/product/product.h>
#include <aten_mini/cuda/product/tile.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/cuda/walk.h>
#include <aten_mini/native/_grouped_mm.h>
#include <aten_mini/native/_int_mm.h>
#include <aten_mini/native/linalg_cross.h>

namespace at::inline mini {
namespace detail::gpu {

struct Matrices {
  /// A tensor of two dimensions is the same matrix in each batch.
  Matrices(const TensorBase& tensor, ScalarType compute) : operand(operand_of(tensor, compute)) {
    for (int64_t d = -1; tensor.defined() && d >= -tensor.dim(); --d)
      strides[3 + d] = tensor.stride(d) * tensor.element_size();
  }

  AT_HOST_DEVICE int64_t at(int64_t batch, int64_t row, int64_t column) const {
    return batch * strides[0] + row * strides[1] + column * strides[2];
  }

  Operand operand;
  int64_t strides[3] = {};
};

/// The dimension of which each member of a batch has only its own part.
enum class Cut : uint8_t { Rows, Columns, Depth, None };

/// A block for each tile of each member. Those outside a member's part end at once.
template <class T>
struct ProductBody {
  using Shared = Tile<T>;
  struct Plan {
    Matrices left;
    Matrices right;
    Matrices addend;
    Matrices out;
    /// By Cut.
    int64_t sizes[3];
    T alpha;
    T beta;
    Cut cut;
    /// Where each part ends.
    const int32_t* ends;
    int64_t ends_stride;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& tile) {
    const int64_t across = divide_up(plan.sizes[1], Shared::kSide);
    const int64_t down = divide_up(plan.sizes[0], Shared::kSide);
    const int64_t batch = block.index() / (across * down);
    int64_t first = 0;
    int64_t last = 0;
    if (plan.cut != Cut::None) {
      first = batch > 0 ? plan.ends[(batch - 1) * plan.ends_stride] : 0;
      last = plan.ends[batch * plan.ends_stride];
      if (first < 0 || last < first || last > plan.sizes[static_cast<int>(plan.cut)])
        return block.apart([](const Thread& thread) { thread.report(kBadIndex); });
    }
    const auto begin = [&](Cut cut) { return plan.cut == cut ? first : 0; };
    const auto end = [&](Cut cut) {
      return plan.cut == cut ? last : plan.sizes[static_cast<int>(cut)];
    };
    const int64_t top = begin(Cut::Rows) + block.index() / across % down * Shared::kSide;
    const int64_t side = begin(Cut::Columns) + block.index() % across * Shared::kSide;
    const int64_t front = begin(Cut::Depth);
    const int64_t height = end(Cut::Rows) - top;
    const int64_t width = end(Cut::Columns) - side;
    if (height <= 0 || width <= 0) return;

    Own<typename Shared::Sums> sums;
    block.apart([&](const Thread& thread) { Shared::clear(sums[thread]); });
    tile.multiply(
        block, sums, end(Cut::Depth) - front,
        [&](int row, int64_t k) {
          return row < height
                     ? load<T>(plan.left.operand, plan.left.at(batch, top + row, front + k))
                     : 0;
        },
        plan.left.strides[2] < plan.left.strides[1],
        [&](int column, int64_t k) {
          return column < width
                     ? load<T>(plan.right.operand, plan.right.at(batch, front + k, side + column))
                     : 0;
        },
        plan.right.strides[1] < plan.right.strides[2]);
    block.apart([&](const Thread& thread) {
      AT_UNROLL
      for (int own = 0; own < Shared::kOwnSide * Shared::kOwnSide; ++own) {
        const int row = Shared::row_of(thread, own / Shared::kOwnSide);
        const int column = Shared::column_of(thread, own % Shared::kOwnSide);
        if (row >= height || column >= width) continue;
        const T sum = sums[thread][own / Shared::kOwnSide][own % Shared::kOwnSide];
        const T added =
            load<T>(plan.addend.operand, plan.addend.at(batch, top + row, side + column));
        store(plan.out.operand, plan.out.at(batch, top + row, side + column),
              formula::fma(plan.alpha, sum, formula::fma(plan.beta, added, T(0))));
      }
    });
  }
};

template <class T>
struct Cross {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    int64_t at[3];
    walk.indexer.locate(i, at);
    const auto element = [&](int operand, int k) {
      return load<T>(operands[operand], at[operand] + k % 3 * walk.steps[operand]);
    };
    AT_NO_UNROLL
    for (int k = 0; k < 3; ++k) {
      store(operands[0], at[0] + k * walk.steps[0],
            element(1, k + 1) * element(2, k + 2) - element(1, k + 2) * element(2, k + 1));
    }
  }

  Walk<3> walk;
  Operand operands[3];
};

namespace {

/// Each member of the batch has the part that `ends` gives it of the dimension `cut`.
void launch_tiles(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                  const Scalar& beta, const Scalar& alpha, const TensorBase& out, int64_t batch,
                  Cut cut, const TensorBase& ends) {
  visit_wide(out.dtype(), [&]<class T>() {
    constexpr ScalarType kT = dtype_of<T>;
    const int64_t blocks =
        batch * divide_up(a.size(-2), Tile<T>::kSide) * divide_up(b.size(-1), Tile<T>::kSide);
    launch<ProductBody<T>>(
        {{a, kT},
         {b, kT},
         {addend, kT},
         {out, kT},
         {a.size(-2), b.size(-1), a.size(-1)},
         alpha.cast<T>(),
         addend.defined() ? beta.cast<T>() : 0,
         cut,
         ends.defined() ? reinterpret_cast<const int32_t*>(ends.raw_data()) : nullptr,
         ends.defined() ? ends.stride(0) : 0},
        blocks * kBlockThreads, out.device().index());
  });
}

}  // namespace

void multiply_in_tiles(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                       const Scalar& beta, const Scalar& alpha, const TensorBase& out) {
  launch_tiles(addend, a, b, beta, alpha, out, out.size(0), Cut::None, {});
}

}  // namespace detail::gpu

namespace native {

using namespace detail::gpu;

void int_mm_cuda::impl(const TensorBase& self, const TensorBase& mat2,
                       const TensorBase& out) const {
  multiply({}, self, mat2, 0, 1, out);
}

void grouped_mm_cuda::impl(const TensorBase& self, const TensorBase& mat2, const TensorBase& offs,
                           const TensorBase& /*bias*/, std::optional<ScalarType> /*out_dtype*/,
                           const TensorBase& out) const {
  if (!offs.defined()) return multiply({}, self, mat2, 0, 1, out);
  const Cut cut = mat2.dim() == 3 ? Cut::Rows : self.dim() == 3 ? Cut::Columns : Cut::Depth;
  // What lies past the last group is zero.
  if (cut != Cut::Depth) detail::copy_elements(out, wrapped_number(0));
  launch_tiles({}, self, mat2, 0, 1, out, offs.numel(), cut, offs);
}

void cross_cuda::impl(const TensorBase& self, const TensorBase& other, int64_t dim,
                      const TensorBase& out) const {
  const Walk<3> walk({&out, &self, &other}, wrap_dim(dim, out.dim()));
  visit_wide(out.dtype(), [&]<class T>() {
    constexpr ScalarType kT = dtype_of<T>;
    launch_each(Cross<T>{walk, {operand_of(out, kT), operand_of(self, kT), operand_of(other, kT)}},
                walk.count, out.device());
  });
}

}  // namespace native
}  // namespace at::inline mini
