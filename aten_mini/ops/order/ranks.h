#pragma once

#include <aten_mini/ops/formula.h>
#include <aten_mini/ops/order/order.h>

// The arithmetic of medians, quantiles and histograms, for every backend.

namespace at::inline mini::native {

/// The lower of the middle ones of `count` elements, of which `numbers` are not NaN. Unless NaN is
/// skipped, the first NaN takes its place.
AT_HOST_DEVICE int64_t median_rank(int64_t count, int64_t numbers, bool skips_nan) {
  return numbers < count && !skips_nan ? numbers : (numbers - 1) / 2;
}

/// `at_rank(rank)` gives the element of that rank.
template <class T, class AtRank>
AT_HOST_DEVICE T quantile_of(int64_t count, T q, Interpolation interpolation,
                             const AtRank& at_rank) {
  const double last = static_cast<double>(count - 1);
  // As in PyTorch, the place is rounded to the dtype, unless that would skip elements.
  const double exact = q * last;
  double place = count <= (1 << 24) ? static_cast<T>(exact) : exact;
  if (interpolation == Interpolation::Lower) place = formula::floor(place);
  if (interpolation == Interpolation::Higher) place = formula::ceil(place);
  if (interpolation == Interpolation::Nearest) place = formula::rint(place);
  const auto rank = static_cast<int64_t>(place);
  const T below = at_rank(rank);
  if (place == static_cast<double>(rank)) return below;
  const T above = at_rank(rank + 1);
  const auto share = static_cast<T>(
      interpolation == Interpolation::Midpoint ? 0.5 : place - static_cast<double>(rank));
  return share < T(0.5) ? below + (above - below) * share : above - (above - below) * (1 - share);
}

/// Which of `bins` equal parts from `low` to `high` holds `value`, or `bins` if none does.
template <class T>
AT_HOST_DEVICE int64_t bin_of(T value, T low, T high, int64_t bins) {
  const auto parts = static_cast<T>(bins);
  const T place = (value - low) * parts / (high - low);
  const int64_t bin =
      formula::minimum(static_cast<int64_t>(place < parts && place >= 0 ? place : parts), bins - 1);
  return value >= low && value <= high ? bin : bins;
}

}  // namespace at::inline mini::native
