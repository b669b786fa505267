#pragma once

#include <aten_mini/cuda/attention/scoring.h>
#include <aten_mini/cuda/product/tile.h>

namespace at::inline mini::detail::gpu {

/// The two products of attention for any dtype, sizes and strides. See AttentionBody.
template <class Real>
struct TileProducts {
  using T = Real;
  static constexpr int kRows = Tile<T>::kSide;
  static constexpr int kKeys = kRows;
  static constexpr int kValues = kRows;
  static constexpr int kOwnRows = Tile<T>::kOwnSide;
  static constexpr int kOwnKeys = kOwnRows;
  static constexpr int kOwnValues = kOwnRows;
  static constexpr int kTeam = Tile<T>::kTeam;

  struct Shared {
    Tile<T> tile;
    T weights[kRows][kKeys + 1];
  };

  static AT_HOST_DEVICE int row_of(const Thread& thread, int i) {
    return Tile<T>::row_of(thread, i);
  }
  static AT_HOST_DEVICE int column_of(const Thread& thread, int j) {
    return Tile<T>::column_of(thread, j);
  }

  AT_HOST_DEVICE void begin(const AttentionPlan& /*plan*/, const AttentionTask& /*task*/,
                            const Block& /*block*/) {}

  AT_HOST_DEVICE void score(const AttentionPlan& plan, const AttentionTask& task, int64_t first_key,
                            const Block& block, Shared& shared,
                            Own<T[kOwnRows][kOwnKeys]>& scores) {
    const auto rows_of = [](const Heads& heads, int64_t start, int64_t first, int64_t count) {
      return [&heads, start, first, count](int row, int64_t k) {
        const int64_t offset = start + (first + row) * heads.row_stride + k * heads.column_stride;
        return first + row < count ? load_real<T>(heads.operand, offset) : T(0);
      };
    };
    shared.tile.multiply(block, scores, plan.features,
                         rows_of(plan.query, task.query, task.first_query, plan.queries), true,
                         rows_of(plan.key, task.key, first_key, plan.keys),
                         plan.key.column_stride < plan.key.row_stride);
  }

  AT_HOST_DEVICE void weigh(const AttentionPlan& plan, const AttentionTask& task, int64_t first_key,
                            const Block& block, Shared& shared, Own<T[kOwnRows][kOwnKeys]>& weights,
                            Own<T[kOwnRows][kOwnValues]>& sums) {
    block.each([&](const Thread& thread) {
      AT_UNROLL
      for (int own = 0; own < kOwnRows * kOwnKeys; ++own) {
        const int i = own / kOwnKeys;
        const int j = own % kOwnKeys;
        shared.weights[row_of(thread, i)][column_of(thread, j)] = weights[thread][i][j];
      }
    });
    const Heads& value = plan.value;
    shared.tile.multiply(
        block, sums, plan.keys - first_key < kKeys ? plan.keys - first_key : kKeys,
        [&](int row, int64_t key) { return shared.weights[row][key]; }, false,
        [&](int index, int64_t key) {
          const int64_t column = task.first_value + index;
          const int64_t offset =
              task.value + (first_key + key) * value.row_stride + column * value.column_stride;
          return column < plan.values ? load_real<T>(value.operand, offset) : T(0);
        },
        value.row_stride < value.column_stride);
  }
};

}  // namespace at::inline mini::detail::gpu
