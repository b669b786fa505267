#pragma once

#include <aten_mini/cpu/attention/visibility.h>

namespace at::inline mini::detail {

/// What all heads have in common.
struct Scoring {
  int64_t keys;
  int64_t features;
  int64_t values;
  double scale;
  /// Unless it is 0, a scaled product x becomes `cap * tanh(x)`.
  double cap = 0;
  bool is_causal = false;
  /// Whether a query that sees no key gives zeros, and not NaN.
  bool is_safe = true;
};

/// Some queries that read the same keys and values.
struct QueryBlock {
  /// The place of the first in its sequence.
  int64_t first;
  int64_t count;
  Matrix query;
  Matrix key;
  Matrix value;
  /// It is added to the scores before the mask applies, and may be undefined.
  Matrix bias;
  KeyMask mask;
  Matrix out;
};

inline constexpr int64_t kMostQueries = 768;

/// A softmax that is under way, for each query of a block: its largest score, the sum of its
/// weights relative to that, and the sums of the values by those weights.
template <class T>
struct Weighted {
  T* largest;
  T* totals;
  RowsOf<T> sums;
};

/// Weighs some of the keys. `seen` is null, or as `find_seen_keys` gives it.
template <class T>
void attend(const QueryBlock& block, const Scoring& scoring, Range keys, const uint8_t* seen,
            const Weighted<T>& result);

/// Adds the result for later keys to `total`.
template <class T>
void merge(const Weighted<T>& total, const Weighted<T>& part, int64_t count, int64_t values);

/// Writes the block's output, which may be where the sums are.
template <class T>
void finish(const QueryBlock& block, const Scoring& scoring, const Weighted<T>& result);

}  // namespace at::inline mini::detail
