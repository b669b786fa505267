#pragma once

#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// What the entries of a mask mean.
enum class Masking : uint8_t {
  /// They are added to the scores.
  Adds,
  /// A score is replaced where its entry is zero; where it is not.
  Keeps,
  Hides,
};

/// Rows of a matrix, without gaps. The stride counts elements.
template <class T>
struct RowsOf {
  T* data = nullptr;
  int64_t stride = 0;
};

/// The products of some queries and some keys, as rows that are padded to whole vectors.
template <class T>
struct ScoreBlock {
  int64_t queries;
  int64_t keys;
  RowsOf<T> scores;
  T scale;
  /// It may have no data. `fill` replaces a score.
  RowsOf<const T> mask;
  Masking masking;
  T fill;
  /// The first query sees only this many keys, and each next one more. It may be out of range.
  int64_t visible;
  /// For each query, over the keys so far: its largest score, and the sum of its weights.
  T* largest;
  T* totals;
  /// Null for the first keys. Else it gets what each query's earlier weights must be multiplied by.
  T* factors;
};

/// So many queries or fewer read keys and values where they lie.
inline constexpr int64_t kFewQueries = 8;

template <class T>
struct AttentionLoops {
  /// Scales the products, makes them `cap * tanh(x)` unless `cap` is 0, and adds `bias` if it has
  /// data.
  void (*adjust)(const ScoreBlock<T>& block, T cap, RowsOf<const T> bias);
  /// Turns the products into weights, relative to the largest score so far.
  void (*weigh)(const ScoreBlock<T>& block);
  void (*scale_rows)(RowsOf<T> rows, int64_t count, int64_t width, const T* factors);

  // The two products for few queries, whose time is that of reading the keys and the values. The
  // first also fetches the values for the second. They are null for doubles.

  void (*score_few)(const ScoreBlock<T>& block, RowsOf<const T> queries, RowsOf<const T> keys,
                    int64_t features, RowsOf<const T> values);
  /// It adds to `sums`, unless the block is the first.
  void (*sum_few)(const ScoreBlock<T>& block, RowsOf<const T> values, int64_t width,
                  RowsOf<T> sums);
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
