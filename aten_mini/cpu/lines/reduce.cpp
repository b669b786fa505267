// The reductions that are no simple formula.

#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/argmax.h>
#include <aten_mini/native/argmin.h>
#include <aten_mini/native/logsumexp.h>
#include <aten_mini/native/max.h>
#include <aten_mini/native/min.h>
#include <aten_mini/native/std.h>
#include <aten_mini/native/var.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kLongLine = 4 * kGrainElements;
constexpr int64_t kMostParts = 256;

/// Threads take parts of the line, whose extremes then make a line of their own.
int64_t position_by_parts(PositionLoop position, const char* line, int64_t count, int64_t size) {
  const int64_t length = std::max(kLongLine / 2, divide_up(count, kMostParts));
  const int64_t parts = divide_up(count, length);
  int64_t places[kMostParts];
  alignas(8) char extremes[kMostParts * 8];
  parallel_for(0, parts, 1, [&](int64_t part, int64_t end) {
    for (; part < end; ++part) {
      const int64_t first = part * length;
      places[part] = first + position(line + first * size, std::min(length, count - first));
      std::memcpy(extremes + part * size, line + places[part] * size, size);
    }
  });
  return places[position(extremes, parts)];
}

/// `values` may be undefined.
void find_extremes(bool largest, const TensorBase& self, uint64_t dims, const TensorBase& values,
                   const TensorBase& indices) {
  const ScalarType dtype = self.is_floating_point() ? compute_dtype(self.dtype()) : kLong;
  const PositionLoop position = all_line_loops().position[largest ? 1 : 0][dtype == kFloat    ? 0
                                                                           : dtype == kDouble ? 1
                                                                                              : 2];
  const int64_t count = reduced_count(self, dims);
  const auto size = static_cast<int64_t>(elementSize(dtype));
  for_each_line(dims, {reading(self, dtype), writing(indices, kLong), writing(values, dtype)},
                [&](const Lines& lines) {
                  const int64_t index = *lines.get<int64_t>(1) =
                      count < kLongLine ? position(lines.data[0], count)
                                        : position_by_parts(position, lines.data[0], count, size);
                  if (values.defined())
                    std::memcpy(lines.data[2], lines.data[0] + index * size, size);
                });
}

template <class T>
double sum_of_squared_deviations(const T* x, int64_t count) {
  if (count == 0) return __builtin_nan("");
  const T squares = Moments<T>(x, count).squares;
  if (std::is_same_v<T, double> || (squares > 0x1p-100 && squares < 0x1p127)) return squares;
  // The squares left the range of float32, in which their root may still lie.
  double mean = 0;
  for (int64_t i = 0; i < count; ++i) mean += static_cast<double>(x[i]) - x[0];
  mean = x[0] + mean / static_cast<double>(count);
  double wide = 0;
  for (int64_t i = 0; i < count; ++i) wide += (x[i] - mean) * (x[i] - mean);
  return wide;
}

void find_spread(bool takes_root, const TensorBase& self, OptionalIntArrayRef dim,
                 const std::optional<Scalar>& correction, const TensorBase& out) {
  const uint64_t dims = reduced_dims(self, dim);
  const int64_t count = reduced_count(self, dims);
  const double freedom = static_cast<double>(count) - correction.value_or(1).toDouble();
  visit_real(self.dtype(), [&]<class T>() {
    for_each_line(
        dims, {reading(self, dtype_of<T>), writing(out, dtype_of<T>)}, [&](const Lines& lines) {
          const double variance =
              sum_of_squared_deviations(lines.get<T>(0), count) / (freedom > 0 ? freedom : 0);
          *lines.get<T>(1) = static_cast<T>(takes_root ? __builtin_sqrt(variance) : variance);
        });
  });
}

}  // namespace

void argmax_cpu::impl(const TensorBase& self, std::optional<int64_t> dim, bool /*keepdim*/,
                      const TensorBase& out) const {
  find_extremes(true, self, reduced_dims(self, dim), {}, out);
}

void argmin_cpu::impl(const TensorBase& self, std::optional<int64_t> dim, bool /*keepdim*/,
                      const TensorBase& out) const {
  find_extremes(false, self, reduced_dims(self, dim), {}, out);
}

void max_cpu::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/, const TensorBase& max,
                   const TensorBase& max_values) const {
  find_extremes(true, self, one_dim(self, dim), max, max_values);
}

void min_cpu::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/, const TensorBase& min,
                   const TensorBase& min_indices) const {
  find_extremes(false, self, one_dim(self, dim), min, min_indices);
}

void var_cpu::impl(const TensorBase& self, OptionalIntArrayRef dim,
                   const std::optional<Scalar>& correction, bool /*keepdim*/,
                   const TensorBase& out) const {
  find_spread(false, self, dim, correction, out);
}

void std_cpu::impl(const TensorBase& self, OptionalIntArrayRef dim,
                   const std::optional<Scalar>& correction, bool /*keepdim*/,
                   const TensorBase& out) const {
  find_spread(true, self, dim, correction, out);
}

void logsumexp_cpu::impl(const TensorBase& self, IntArrayRef dim, bool /*keepdim*/,
                         const TensorBase& out) const {
  const uint64_t dims = reduced_dims(self, dim);
  const int64_t count = reduced_count(self, dims);
  visit_real(out.dtype(), [&]<class T>() {
    const LineLoops<T>& loops = line_loops<T>();
    for_each_line(
        dims, {reading(self, dtype_of<T>), writing(out, dtype_of<T>)}, [&](const Lines& lines) {
          const T largest = loops.largest(lines.get<T>(0), count);
          const T shift = __builtin_isinf(largest) ? 0 : largest;
          *lines.get<T>(1) = static_cast<T>(
              shift + __builtin_log(loops.sum_of_exps(nullptr, lines.get<T>(0), count, shift)));
        });
  });
}

}  // namespace at::inline mini::native
