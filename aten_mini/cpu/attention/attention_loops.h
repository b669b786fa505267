#pragma once

#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// The products of some queries and some keys, as rows that are padded to whole vectors. Strides
/// count elements.
template <class T>
struct ScoreBlock {
  int64_t queries;
  int64_t keys;
  T* scores;
  int64_t stride;
  T scale;
  /// Null, or dense rows: of numbers to add or, if `mask_hides`, of zeros for the keys to hide.
  const T* mask;
  int64_t mask_stride;
  bool mask_hides;
  /// The first query sees only this many keys, and each next one more. It may be out of range.
  int64_t visible;
  /// For each query, over the keys so far: its largest score, and the sum of its weights.
  T* largest;
  T* totals;
  /// Null for the first keys. Else it gets what each query's earlier weights must be multiplied by.
  T* factors;
};

template <class T>
struct AttentionLoops {
  /// Turns the products into weights, relative to the largest score so far.
  void (*weigh)(const ScoreBlock<T>& block);
  void (*scale_rows)(T* rows, int64_t stride, int64_t count, int64_t width, const T* factors);
};

struct AllAttentionLoops {
  AttentionLoops<float> floats;
  AttentionLoops<double> doubles;
};

template <cpu::Target T>
struct AttentionKernel {
  static const AllAttentionLoops loops;
};

}  // namespace at::inline mini::detail
