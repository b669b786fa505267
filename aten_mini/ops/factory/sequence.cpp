// Meta functions of arange and linspace.

#include <aten_mini/native/arange.h>
#include <aten_mini/native/linspace.h>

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

}  // namespace at::inline mini::native
