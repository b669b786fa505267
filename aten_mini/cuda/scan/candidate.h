#pragma once

#include <aten_mini/cuda/launch.h>

namespace at::inline mini::detail::gpu {

struct Candidate {
  int64_t score;
  int64_t index;
};

/// The base of a total that is the element with the highest score. See Note [Totals of lines].
template <bool TieGoesToLast>
struct BestCandidate {
  using Total = Candidate;

  AT_HOST_DEVICE Total none() const { return {INT64_MIN, TieGoesToLast ? -1 : INT64_MAX}; }
  AT_HOST_DEVICE Total join(Total a, Total b) const {
    const bool wins = a.score == b.score ? (b.index > a.index) == TieGoesToLast : b.score > a.score;
    return wins ? b : a;
  }
};

}  // namespace at::inline mini::detail::gpu
