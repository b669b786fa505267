#pragma once

#include <aten_mini/cuda/block.h>
#include <aten_mini/ops/formula.h>

namespace at::inline mini::detail::gpu {

/// A block's product of two strips, through shared memory. Each thread has a square of the sums,
/// whose rows and columns are neighbours, and 16 threads in a row share the same rows.
template <class T>
struct Tile {
  static constexpr int kSide = 64;
  static constexpr int kOwnSide = 4;
  static constexpr int kTeam = kSide / kOwnSide;
  static constexpr int kDepth = 64 / sizeof(T);

  using Sums = T[kOwnSide][kOwnSide];

  static AT_HOST_DEVICE int row_of(const Thread& thread, int i) {
    return static_cast<int>(thread.index) / kTeam * kOwnSide + i;
  }
  static AT_HOST_DEVICE int column_of(const Thread& thread, int j) {
    return static_cast<int>(thread.index) % kTeam * kOwnSide + j;
  }

  /// Adds the sums over k below `depth` of `left(row, k) * right(column, k)`. Neighbouring threads
  /// read neighbouring k of a side that is `deep`, and else neighbouring rows or columns.
  template <class Left, class Right>
  AT_HOST_DEVICE void multiply(const Block& block, Own<Sums>& sums, int64_t depth, const Left& left,
                               bool is_left_deep, const Right& right, bool is_right_deep) {
    AT_NO_UNROLL
    for (int64_t first = 0; first < depth; first += kDepth) {
      block.each([&](const Thread& thread) {
        stage(thread, strips[0], left, is_left_deep, first, depth);
        stage(thread, strips[1], right, is_right_deep, first, depth);
      });
      block.each([&](const Thread& thread) {
        AT_UNROLL
        for (int k = 0; k < kDepth; ++k) {
          AT_UNROLL
          for (int i = 0; i < kOwnSide; ++i) {
            AT_UNROLL
            for (int j = 0; j < kOwnSide; ++j) {
              sums[thread][i][j] =
                  formula::fma(strips[0][k][row_of(thread, i)], strips[1][k][column_of(thread, j)],
                               sums[thread][i][j]);
            }
          }
        }
      });
    }
  }

  static AT_HOST_DEVICE void clear(Sums& sums) {
    AT_UNROLL
    for (int i = 0; i < kOwnSide * kOwnSide; ++i) sums[i / kOwnSide][i % kOwnSide] = 0;
  }

  /// The padding keeps the writes along k apart in the banks.
  using Strip = T[kDepth][kSide + kOwnSide];

  template <class Source>
  static AT_HOST_DEVICE void stage(const Thread& thread, Strip& strip, const Source& source,
                                   bool is_deep, int64_t first, int64_t depth) {
    AT_UNROLL
    for (int turn = 0; turn < kDepth * kSide / kBlockThreads; ++turn) {
      const int place = turn * kBlockThreads + static_cast<int>(thread.index);
      const int k = is_deep ? place % kDepth : place / kSide;
      const int index = is_deep ? place / kDepth : place % kSide;
      strip[k][index] = first + k < depth ? source(index, first + k) : T(0);
    }
  }

  alignas(16) Strip strips[2];
};

}  // namespace at::inline mini::detail::gpu
