// The triangles of matrices, and the positions in them.

#include <algorithm>

#include <aten_mini/cuda/arrange/move.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/native/tril.h>
#include <aten_mini/native/tril_indices.h>
#include <aten_mini/native/triu.h>
#include <aten_mini/native/triu_indices.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

struct KeepTriangle {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t line = by_size.divide(i, 0);
    const int64_t column = i - line * lines.length;
    const int64_t row = line - by_size.divide(line, 1) * height;
    int64_t offsets[2];
    lines.indexer.locate(line, offsets);
    const bool is_kept = is_upper ? column - row >= diagonal : column - row <= diagonal;
    move_or_clear(out + offsets[0] + column * lines.steps[0],
                  is_kept ? self + offsets[1] + column * lines.steps[1] : nullptr, element_size);
  }

  Lines<2> lines;
  /// The width, and the height.
  Divisors<2> by_size;
  char* out;
  const char* self;
  int64_t element_size;
  int64_t height;
  int64_t diagonal;
  bool is_upper;
};

void keep_triangle(bool is_upper, const TensorBase& self, int64_t diagonal, const TensorBase& out) {
  if (out.numel() == 0) return;
  Divisors<2> by_size;
  by_size.set(0, out.size(-1));
  by_size.set(1, out.size(-2));
  launch_each(KeepTriangle{Lines<2>({&out, &self}, out.dim() - 1), by_size, out.raw_data(),
                           self.raw_data(), out.element_size(), out.size(-2), diagonal, is_upper},
              out.numel(), out.device());
}

/// The rows of a triangle that are not empty. Those of a lower one grow until they are full; those
/// of an upper one are full until they shrink. No number in here exceeds twice its size.
class TriangleRows {
 public:
  TriangleRows(int64_t rows, int64_t columns, int64_t offset, bool is_upper)
      : columns_(columns), offset_(std::clamp(offset, -rows, columns)), is_upper_(is_upper) {
    const int64_t above = std::max<int64_t>(-offset_, 0);
    const int64_t beside = std::max<int64_t>(offset_, 0);
    first_row_ = is_upper ? 0 : above;
    slope_start_ = is_upper ? columns - beside : std::min(beside, columns - 1) + 1;
    turn_ = is_upper ? above : columns - slope_start_;
    count_ = is_upper ? above + std::min(rows - above, slope_start_) : rows - above;
  }

  /// Where element `i` of the triangle is.
  AT_HOST_DEVICE void locate(int64_t i, int64_t& row, int64_t& column) const {
    int64_t low = 0;
    for (int64_t high = count_ - 1; low < high;) {
      const int64_t middle = high - (high - low) / 2;
      if (count_before(middle) <= i) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    row = first_row_ + low;
    column = i - count_before(low) + (is_upper_ ? formula::maximum<int64_t>(low + offset_, 0) : 0);
  }

 private:
  AT_HOST_DEVICE int64_t count_before(int64_t row) const {
    const int64_t early = formula::minimum(row, turn_);
    const int64_t sloped = is_upper_ ? row - early : early;
    const int64_t steps = sloped * (sloped - 1) / 2;
    return (row - sloped) * columns_ + sloped * slope_start_ + (is_upper_ ? -steps : steps);
  }

  int64_t columns_;
  int64_t offset_;
  bool is_upper_;
  int64_t first_row_;
  /// The length of the first row that is part of the slope.
  int64_t slope_start_;
  /// How many rows there are of the first kind.
  int64_t turn_;
  int64_t count_;
};

struct TrianglePositions {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    int64_t row = 0;
    int64_t column = 0;
    rows.locate(i, row, column);
    store(out, i * step, row);
    store(out, i * step + columns_offset, column);
  }

  TriangleRows rows;
  Operand out;
  int64_t step;
  int64_t columns_offset;
};

void write_positions(const TriangleRows& rows, const TensorBase& out) {
  const int64_t size = out.element_size();
  launch_each(
      TrianglePositions{rows, operand_of(out, kLong), out.stride(1) * size, out.stride(0) * size},
      out.size(1), out.device());
}

}  // namespace

void tril_cuda::impl(const TensorBase& self, int64_t diagonal, const TensorBase& out) const {
  keep_triangle(false, self, diagonal, out);
}

void triu_cuda::impl(const TensorBase& self, int64_t diagonal, const TensorBase& out) const {
  keep_triangle(true, self, diagonal, out);
}

void tril_indices_cuda::impl(int64_t row, int64_t col, int64_t offset,
                             const TensorBase& out) const {
  write_positions(TriangleRows(row, col, offset, false), out);
}

void triu_indices_cuda::impl(int64_t row, int64_t col, int64_t offset,
                             const TensorBase& out) const {
  write_positions(TriangleRows(row, col, offset, true), out);
}

}  // namespace at::inline mini::native
