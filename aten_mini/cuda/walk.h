#pragma once

#include <algorithm>

#include <aten_mini/core/check.h>
#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cuda/indexer.h>

namespace at::inline mini::detail::gpu {

/// In the place of a dimension: each element is a row; a row is the innermost run of elements.
inline constexpr int64_t kNoRow = -1;
inline constexpr int64_t kInnermost = -2;

/// The rows of a tensor along one dimension, in the order of its memory, and with them those of
/// others that broadcast to it. An undefined or null tensor has offsets of 0.
template <int N>
struct Walk {
  static constexpr int kMostLoops = 16;

  /// If it `is_row_major`, the order is that, and dimensions are matched from the first on.
  Walk(const TensorBase* const (&tensors)[N], int64_t row, bool is_row_major = false) {
    struct Loop {
      int64_t size;
      int64_t strides[N];
    };
    const TensorBase& first = *tensors[0];
    const auto loop_along = [&](int64_t d) {
      Loop loop = {first.sizes()[d], {}};
      for (int i = 0; i < N; ++i) {
        if (tensors[i] == nullptr || !tensors[i]->defined()) continue;
        const int64_t own = is_row_major ? d : d - first.dim() + tensors[i]->dim();
        if (own >= 0 && own < tensors[i]->dim() && tensors[i]->sizes()[own] > 1)
          loop.strides[i] = tensors[i]->strides()[own] * tensors[i]->element_size();
      }
      return loop;
    };
    DimVector order;
    for (int64_t d = 0; d < first.dim(); ++d) {
      if (d != row && first.sizes()[d] != 1) order.push_back(d);
      if (d != row) count *= first.sizes()[d];
    }
    std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
      return is_row_major ? a > b : first.strides()[a] < first.strides()[b];
    });
    Loop loops[kMostLoops + 1];
    int depth = 0;
    for (size_t next = 0; count > 0 && next < order.size(); ++next) {
      const Loop loop = loop_along(order[next]);
      bool follows = depth > 0;
      for (int i = 0; follows && i < N; ++i)
        follows = loop.strides[i] == loops[depth - 1].strides[i] * loops[depth - 1].size;
      check(follows || depth < kMostLoops, "on CUDA, at most ", kMostLoops,
            " dimensions can lie apart");
      follows ? void(loops[depth - 1].size *= loop.size) : void(loops[depth++] = loop);
    }
    const bool takes_first = row == kInnermost && depth > 0;
    const Loop own = takes_first                     ? loops[0]
                     : row >= 0 && row < first.dim() ? loop_along(row)
                                                     : Loop{1, {}};
    length = own.size;
    std::copy_n(own.strides, N, steps);
    if (takes_first) count /= length;
    if (depth == int{takes_first}) loops[depth++] = {1, {}};
    for (int d = takes_first; d < depth; ++d) indexer.add_loop(loops[d].size, loops[d].strides);
  }

  /// From the number of a row to the bytes before it in each tensor.
  Indexer<N, kMostLoops> indexer;
  int64_t count = 1;
  int64_t length;
  /// In bytes, from one element of a row to the next.
  int64_t steps[N];
};

/// The least s, up to a block's, for which 2^s threads with `each` elements cover `length`.
inline int team_shift_for(int64_t length, int64_t each) {
  int shift = 0;
  while (shift < kBlockShift && each << shift < length) ++shift;
  return shift;
}

}  // namespace at::inline mini::detail::gpu
