#include <aten_mini/core/check.h>
#include <aten_mini/ops/distributions.h>

namespace at::inline mini::distribution {
namespace {

/// The largest T below `bound`, which is finite in T.
template <class T, class Bits>
double largest_below(double bound) {
  const T nearest = convert<T>(bound);
  const auto value = convert<double>(nearest);
  if (value < bound) return value;
  // Floats are a sign and a magnitude, and the magnitudes are in the order of their bits.
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  const auto bits = __builtin_bit_cast(Bits, nearest);
  const auto next = static_cast<Bits>(value > 0 ? bits - 1 : (bits | kSign) + 1);
  return convert<double>(__builtin_bit_cast(T, next));
}

}  // namespace

void check_deviation(double std) { check(std >= 0, "std must be 0 or more, got ", std); }

void check_probability(double p) { check(p >= 0 && p <= 1, "p must be from 0 to 1, got ", p); }

void check_interval(double from, double to, ScalarType dtype) {
  check_dtype(dtype, Dtypes::Floating);
  const auto is_finite = [dtype](double x) {
    return __builtin_isfinite(x) && Scalar(x).fits(dtype);
  };
  check(is_finite(from) && is_finite(to) && is_finite(to - from),
        "from, to and their distance must be finite in ", dtype, ", got ", from, " and ", to);
  check(from <= to, "from cannot be above to, got ", from, " and ", to);
}

void check_integers(int64_t low, int64_t high, ScalarType dtype) {
  check(low < high, "low must be below high, got ", low, " and ", high);
  const auto holds = [dtype](int64_t x) {
    if (dtype == kBool) return x == 0 || x == 1;
    if (!isFloatingType(dtype)) return Scalar(x).fits(dtype) && (x >= 0 || dtype != kByte);
    const int64_t limit = int64_t{1} << detail::row_of(dtype).precision;
    return x >= -limit && x <= limit;
  };
  check(holds(low) && holds(high - 1), dtype, " cannot hold every integer from ", low, " to ",
        high - 1);
}

double largest_below(double to, double from, ScalarType dtype) {
  const double largest = dtype == kHalf       ? largest_below<Half, uint16_t>(to)
                         : dtype == kBFloat16 ? largest_below<BFloat16, uint16_t>(to)
                         : dtype == kFloat    ? largest_below<float, uint32_t>(to)
                                              : largest_below<double, uint64_t>(to);
  return largest > from ? largest : from;
}

}  // namespace at::inline mini::distribution
