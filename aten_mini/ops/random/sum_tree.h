#pragma once

#include <cstdint>

#include <aten_mini/core/macros.h>

namespace at::inline mini::native {

/// The chances of `count` categories, from node `count` on, under a binary tree of sums. Node i has
/// the children 2i and 2i + 1. A sum is always made anew from its two terms, so no rounding error
/// builds up.
struct SumTree {
  AT_HOST_DEVICE void add_up(int64_t node) const {
    nodes[node] = nodes[2 * node] + nodes[2 * node + 1];
  }

  AT_HOST_DEVICE double total() const { return nodes[1]; }

  /// The category that holds this share of the total. It never has a chance of 0.
  AT_HOST_DEVICE int64_t find(double share) const {
    double rest = share * total();
    int64_t node = 1;
    while (node < count) {
      const double left = nodes[2 * node];
      const int64_t turn =
          static_cast<int>(rest >= left || left == 0) & static_cast<int>(nodes[2 * node + 1] > 0);
      rest -= left * static_cast<double>(turn);
      node = 2 * node + turn;
    }
    return node - count;
  }

  AT_HOST_DEVICE void remove(int64_t category) const {
    nodes[count + category] = 0;
    for (int64_t node = (count + category) / 2; node > 0; node /= 2) add_up(node);
  }

  /// Takes a different category for each fraction `draw(i)`. `chances` are those that the tree
  /// began with.
  template <class Draw>
  AT_HOST_DEVICE void choose(const double* chances, const Draw& draw, int64_t samples,
                             int64_t* chosen) const {
    int64_t unlikely = 0;
    for (int64_t i = 0; i < samples; ++i) {
      if (total() > 0) {
        chosen[i] = find(draw(i));
        remove(chosen[i]);
      } else {
        // As in PyTorch, the categories without a chance come once the others are used up.
        while (unlikely < count - 1 && chances[unlikely] > 0) ++unlikely;
        chosen[i] = unlikely < count ? unlikely++ : count - 1;
      }
    }
  }

  double* nodes;
  int64_t count;
};

}  // namespace at::inline mini::native
