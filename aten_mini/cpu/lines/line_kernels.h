#pragma once

#include <aten_mini/cpu/lines/line_loops.h>

// The line loops of the active target, for code that is built once.

namespace at::inline mini::detail {

inline const AllLineLoops& all_line_loops() { return active_loops(kLoopsByTarget<LineKernel>); }

template <class T>
const LineLoops<T>& line_loops() {
  if constexpr (std::is_same_v<T, float>) {
    return all_line_loops().floats;
  } else {
    return all_line_loops().doubles;
  }
}

template <class T>
struct Moments {
  /// By two passes, which lose nothing when the mean is far from 0. The first counts from an
  /// element, so that the mean of equal elements is exact.
  Moments(const T* x, int64_t n) {
    const T origin = n > 0 && __builtin_isfinite(x[0]) ? x[0] : 0;
    mean = origin + line_loops<T>().sum(x, n, origin) / static_cast<T>(n);
    squares = line_loops<T>().sum_of_squares(x, n, mean);
  }

  T mean;
  T squares;
};

}  // namespace at::inline mini::detail
