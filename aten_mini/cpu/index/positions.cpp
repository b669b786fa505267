// The operators that count through positions.

#include <algorithm>

#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/_repeated_positions.h>
#include <aten_mini/native/combinations.h>
#include <aten_mini/native/tril_indices.h>
#include <aten_mini/native/triu_indices.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

void write_triangle(int64_t rows, int64_t columns, int64_t offset, bool is_upper,
                    const TensorBase& out) {
  const TensorBase positions = scratch_unless(out, kLong);
  int64_t* of_rows = elements_of<int64_t>(positions);
  const int64_t count = out.size(1);
  offset = std::clamp(offset, -rows, columns);
  int64_t row = is_upper ? 0 : std::max<int64_t>(-offset, 0);
  for (int64_t done = 0; done < count; ++row) {
    const int64_t first = is_upper ? std::max<int64_t>(row + offset, 0) : 0;
    const int64_t end = is_upper || offset >= columns - row ? columns : row + offset + 1;
    for (int64_t column = first; column < end; ++column, ++done) {
      of_rows[done] = row;
      of_rows[count + done] = column;
    }
  }
  copy_unless_same(out, positions);
}

}  // namespace

void tril_indices_cpu::impl(int64_t row, int64_t col, int64_t offset, const TensorBase& out) const {
  write_triangle(row, col, offset, false, out);
}

void triu_indices_cpu::impl(int64_t row, int64_t col, int64_t offset, const TensorBase& out) const {
  write_triangle(row, col, offset, true, out);
}

void repeated_positions_cpu::impl(const TensorBase& repeats, int64_t size,
                                  const TensorBase& out) const {
  const TensorBase dense = dense_as(repeats, kLong);
  const TensorBase positions = scratch_unless(out, kLong);
  const int64_t* counts = elements_of<int64_t>(dense);
  int64_t* to = elements_of<int64_t>(positions);
  const int64_t numel = dense.numel();
  const auto refuse_unless = [&](bool fits) {
    if (fits) return;
    const int64_t least = numel > 0 ? *std::min_element(counts, counts + numel) : 0;
    check(least >= 0, "a count of ", least, " in repeats is out of range");
    fail("an output_size of ", size, " is out of range: it must be the sum of repeats");
  };
  int64_t done = 0;
  for (int64_t i = 0; i < numel; ++i) {
    const int64_t count = counts[i];
    refuse_unless(count >= 0 && count <= size - done);
    std::fill_n(to + done, count, i);
    done += count;
  }
  refuse_unless(done == size);
  copy_unless_same(out, positions);
}

/// In lexicographic order: the last position that can still grow does, and those after it restart.
void combinations_cpu::impl(const TensorBase& self, int64_t r, bool with_replacement,
                            const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t gap = with_replacement ? 0 : 1;
  const int64_t room = self.numel() - 1 - gap * (r - 1);
  const int64_t stride = self.stride(0);
  // How far each position is from its first.
  const Scratch<int64_t> moved(r);
  std::fill_n(moved.data(), r, 0);
  visit_bits(out.element_size(), [&]<class T>() {
    const T* from = elements_of<T>(self);
    T* const end = elements_of<T>(out) + out.numel();
    for (T* row = elements_of<T>(out); row != end; row += r) {
      for (int64_t k = 0; k < r; ++k) row[k] = from[(moved[k] + gap * k) * stride];
      int64_t last = r - 1;
      while (last > 0 && moved[last] == room) --last;
      const int64_t next = ++moved[last];
      while (++last < r) moved[last] = next;
    }
  });
}

}  // namespace at::inline mini::native
