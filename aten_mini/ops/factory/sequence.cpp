// Meta functions of the factories that count.

#include <algorithm>

#include <aten_mini/native/arange.h>
#include <aten_mini/native/linspace.h>
#include <aten_mini/native/tril_indices.h>
#include <aten_mini/native/triu_indices.h>

namespace at::inline mini::native {
namespace {

template <class T>
void check_direction(T start, T end, T step) {
  check(step > 0 ? end >= start : end <= start, "a step of ", step, " leads away from end (", end,
        "), starting at ", start);
}

int64_t exact_length(int64_t start, int64_t end, int64_t step) {
  check<ValueError>(step != 0, "step must not be 0 as an int64");
  const __int128 length = (static_cast<__int128>(end) - start + step - (step > 0 ? 1 : -1)) / step;
  check(length <= INT64_MAX, "the length would overflow 63 bits");
  return length > 0 ? static_cast<int64_t>(length) : 0;
}

/// How many elements of a matrix have a column less their row of at most `offset`.
__int128 count_up_to_diagonal(int64_t rows, int64_t columns, __int128 offset) {
  const auto triangle = [](__int128 side) { return side > 0 ? side * (side + 1) / 2 : 0; };
  const __int128 side = rows + std::clamp<__int128>(offset, -rows, columns);
  // The triangle from the lower left corner, less what lies above the matrix and to its right.
  const auto strip = [&](__int128 n) { return triangle(n) - triangle(n - rows); };
  return strip(side) - strip(side - columns);
}

void declare_positions(MetaBase& op, int64_t row, int64_t col, int64_t offset, bool is_upper) {
  check(row >= 0 && col >= 0, "row and col cannot be negative, got ", row, " and ", col);
  const TensorOptions options = op.requested_options(kLong);
  check<NotImplementedError>(options.dtype() == kLong || options.dtype() == kInt,
                             "dtype must be int64 or int32, got ", options.dtype());
  const __int128 count = is_upper ? count_up_to_diagonal(col, row, -__int128{offset})
                                  : count_up_to_diagonal(row, col, offset);
  check(count <= INT64_MAX, "the length would overflow 63 bits");
  op.set_output_raw_strided(0, {2, static_cast<int64_t>(count)}, {}, options);
}

}  // namespace

void arange_start_meta::meta(const Scalar& start, const Scalar& end, const Scalar& step) {
  const bool is_real = start.isFloatingPoint() || end.isFloatingPoint() || step.isFloatingPoint();
  const TensorOptions options = requested_options(is_real ? kDefaultFloat : kLong);
  check_dtype(options.dtype(), Dtypes::Numeric);
  const double first = start.toDouble();
  const double last = end.toDouble();
  const double stride = step.toDouble();
  check(stride > 0 || stride < 0, "step must be above or below 0, got ", step);
  check(__builtin_isfinite(first) != 0 && __builtin_isfinite(last) != 0,
        "start and end must be finite, got ", start, " and ", end);
  check_direction(first, last, stride);
  if (!isFloatingType(options.dtype())) {
    start.check_fits(kLong, "start");
    step.check_fits(kLong, "step");
  }

  int64_t length = 0;
  if (options.dtype() == kLong) {
    end.check_fits(kLong, "end");
    length = exact_length(start.toLong(), end.toLong(), step.toLong());
  } else {
    const double steps = __builtin_ceil((last - first) / stride);
    check(steps < 0x1p63, "the length would overflow 63 bits");
    length = static_cast<int64_t>(steps);
  }
  set_output_contiguous(0, length, options);
}

void linspace_meta::meta(const Scalar& start, const Scalar& end, int64_t steps) {
  check(steps >= 0, "steps cannot be negative, got ", steps);
  const TensorOptions options = requested_options();
  if (steps > 0) start.check_fits(options.dtype(), "start");
  if (steps > 1) {
    check_dtype(options.dtype(), Dtypes::Numeric);
    end.check_fits(options.dtype(), "end");
  }
  set_output_contiguous(0, steps, options);
}

void tril_indices_meta::meta(int64_t row, int64_t col, int64_t offset) {
  declare_positions(*this, row, col, offset, false);
}

void triu_indices_meta::meta(int64_t row, int64_t col, int64_t offset) {
  declare_positions(*this, row, col, offset, true);
}

}  // namespace at::inline mini::native
