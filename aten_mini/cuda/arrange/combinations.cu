#include <aten_mini/cuda/arrange/move.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/native/combinations.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

/// A thread works out one row from its number. Each position of a row has some slack, by which it
/// could still grow, and never more than the one before it. The last row has none.
struct FindCombination {
  AT_HOST_DEVICE void operator()(int64_t row, const Thread& /*thread*/) const {
    int64_t rows_after = rows - 1 - row;
    int64_t slack = room;
    for (int64_t k = 0; k < length; ++k) {
      // The most slack for which all the rows with less come after this one.
      int64_t low = 0;
      while (low < slack) {
        const int64_t middle = slack - (slack - low) / 2;
        if (count_rows(middle - 1, length - k) <= rows_after) {
          low = middle;
        } else {
          slack = middle - 1;
        }
      }
      if (slack > 0) rows_after -= count_rows(slack - 1, length - k);
      move_or_clear(out + (row * length + k) * element_size,
                    self + (room - slack + gap * k) * stride, element_size);
    }
  }

  /// The ways to fill `positions` with at most `slack` in the first: a binomial coefficient.
  static AT_HOST_DEVICE int64_t count_rows(int64_t slack, int64_t positions) {
    int64_t count = 1;
    AT_NO_UNROLL
    for (int64_t i = 0; i < slack && i < positions; ++i)
      count = count * (slack + positions - i) / (i + 1);
    return count;
  }

  char* out;
  const char* self;
  int64_t element_size;
  int64_t stride;
  int64_t rows;
  int64_t length;
  /// The least distance between neighbouring positions.
  int64_t gap;
  /// The slack of the first row.
  int64_t room;
};

}  // namespace

void combinations_cuda::impl(const TensorBase& self, int64_t r, bool with_replacement,
                             const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t size = out.element_size();
  const int64_t gap = with_replacement ? 0 : 1;
  launch_each(FindCombination{out.raw_data(), self.raw_data(), size,
                              self.numel() > 1 ? self.stride(0) * size : 0, out.size(0), r, gap,
                              self.numel() - 1 - gap * (r - 1)},
              out.size(0), out.device());
}

}  // namespace at::inline mini::native
