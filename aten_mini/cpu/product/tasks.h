#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/cpu/product/product_loops.h>

namespace at::inline mini::detail {

struct Range {
  int64_t size() const { return end - begin; }
  /// One of `count` even pieces.
  Range piece(int64_t index, int64_t count) const {
    if (count == 1) return *this;
    return {begin + size() * index / count, begin + size() * (index + 1) / count};
  }

  int64_t begin;
  int64_t end;
};

/// How many multiplications make it worth calling on another thread.
inline constexpr int64_t kProductGrain = 1 << 17;

/// Work of the form rows x panels, in `sets` that are independent of one another.
struct ProductWork {
  int64_t sets;
  int64_t rows;
  /// The most rows of a block.
  int64_t most_rows;
  const Panels& panels;
  /// The multiplications for each row and column.
  int64_t depth;
  /// Whether threads had better share the rows and each read its own weights, than the reverse.
  bool has_heavy_weights;
  bool may_use_threads = true;
};

/// Cuts the work into blocks, and calls `body(set, rows, panels)` for each on some thread. The
/// sets take turns, as the groups of a convolution share the lines of their pixels.
void share_out(const ProductWork& work, FunctionRef<void(int64_t, Range, Range)> body);

}  // namespace at::inline mini::detail
