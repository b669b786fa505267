// The running results that are no plain sum or product.

#include <cmath>

#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/cummax.h>
#include <aten_mini/native/cummin.h>
#include <aten_mini/native/logcumsumexp.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// The last of equal extremes wins, and NaN beats every number.
template <class T, bool IsLargest>
void scan_extremes(const T* x, T* values, int64_t* indices, int64_t count) {
  T best = x[0];
  int64_t place = 0;
  for (int64_t i = 0; i < count; ++i) {
    // A new extreme is rare, and a branch that is foreseen makes no element wait for the last.
    if (!(IsLargest ? x[i] < best : x[i] > best)) [[unlikely]] {
      if (best == best || x[i] != x[i]) {
        best = x[i];
        place = i;
      }
    }
    values[i] = best;
    indices[i] = place;
  }
}

void write_running_extremes(bool is_largest, const TensorBase& self, int64_t dim,
                            const TensorBase& values, const TensorBase& indices) {
  const uint64_t dims = one_dim(self, dim);
  const int64_t count = reduced_count(self, dims);
  visit_wide(self.dtype(), [&]<class T>() {
    const auto scan = is_largest ? scan_extremes<T, true> : scan_extremes<T, false>;
    for_each_line(
        dims, {reading(self, dtype_of<T>), writing(values, dtype_of<T>), writing(indices, kLong)},
        [=](const Lines& lines) {
          scan(lines.get<T>(0), lines.get<T>(1), lines.get<int64_t>(2), count);
        });
  });
}

}  // namespace

void cummax_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& values,
                      const TensorBase& indices) const {
  write_running_extremes(true, self, dim, values, indices);
}

void cummin_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& values,
                      const TensorBase& indices) const {
  write_running_extremes(false, self, dim, values, indices);
}

/// The sum is kept in units of the largest term so far, so that no logarithm waits for another.
void logcumsumexp_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& out) const {
  const uint64_t dims = one_dim(self, dim);
  const int64_t count = reduced_count(self, dims);
  for_each_line(dims, {reading(self, kDouble), writing(out, kDouble)}, [=](const Lines& lines) {
    double largest = lines.get<double>(0)[0];
    double others = 0;
    lines.get<double>(1)[0] = largest;
    for (int64_t i = 1; i < count; ++i) {
      const double x = lines.get<double>(0)[i];
      const double ratio = x == largest ? 1 : std::exp(-std::abs(x - largest));
      others = x > largest ? (others + 1) * ratio : others + ratio;
      largest = x > largest ? x : largest;
      // The slower logarithm is needed only where 1 would swallow the others.
      lines.get<double>(1)[i] =
          largest + (others < 0.125 ? std::log1p(others) : std::log(1 + others));
    }
  });
}

}  // namespace at::inline mini::native
