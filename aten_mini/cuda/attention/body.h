#pragma once

#include <aten_mini/cuda/attention/scoring.h>
#include <aten_mini/cuda/block.h>

namespace at::inline mini::detail::gpu {

/// A block takes some queries through tiles of keys with a running softmax, so the scores are never
/// in memory. `Products` does the two products, and says which rows and columns a thread holds of
/// their results. A team of neighbouring threads holds the same rows.
template <class Products>
struct AttentionBody {
  using T = typename Products::T;
  using Plan = AttentionPlan;
  using Shared = typename Products::Shared;
  static constexpr int kOwnRows = Products::kOwnRows;
  static constexpr int kOwnKeys = Products::kOwnKeys;
  static constexpr int kOwnValues = Products::kOwnValues;

  /// A number for each of a thread's rows.
  struct Column {
    T rows[kOwnRows];
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& shared) {
    int64_t head = block.index();
    const auto take = [&head](int64_t count) {
      const int64_t index = head % count;
      head /= count;
      return index;
    };
    const int64_t piece = take(plan.pieces);
    const int64_t first_value = take(plan.value_blocks) * Products::kValues;
    // The last queries see the most keys, and so start first.
    const int64_t first_query = (plan.row_blocks - 1 - take(plan.row_blocks)) * Products::kRows;
    const AttentionTask task = {first_query, first_value, plan.query.locate(head),
                                plan.key.locate(head), plan.value.locate(head)};
    const Terms terms = {plan, first_query, plan.bias.locate(head), plan.mask.locate(head)};

    Products products;
    Own<T[kOwnRows][kOwnKeys]> scores;
    Own<T[kOwnRows][kOwnValues]> sums;
    Own<Column> largest;
    Own<Column> totals;
    products.begin(plan, task, block);
    block.apart([&](const Thread& thread) {
      for_own<kOwnValues>([&](int i, int j) {
        sums[thread][i][j] = totals[thread].rows[i] = 0;
        largest[thread].rows[i] = -formula::infinity<T>();
      });
    });

    int64_t end = formula::minimum(plan.keys, (piece + 1) * plan.piece_keys);
    if (plan.is_causal) end = formula::minimum(end, first_query + Products::kRows);
    AT_NO_UNROLL
    for (int64_t first_key = piece * plan.piece_keys; first_key < end;
         first_key += Products::kKeys) {
      if (terms.hide_all(block, first_key)) continue;
      block.apart([&](const Thread& thread) {
        for_own<kOwnKeys>([&](int i, int j) { scores[thread][i][j] = 0; });
      });
      products.score(plan, task, first_key, block, shared, scores);
      Own<Column> highest;
      block.apart([&](const Thread& thread) {
        terms.apply(thread, first_key, scores[thread]);
        T(&rows)[kOwnRows] = (highest[thread] = largest[thread]).rows;
        for_own<kOwnKeys>([&](int i, int j) {
          rows[i] = scores[thread][i][j] > rows[i] ? scores[thread][i][j] : rows[i];
        });
      });
      block.combine(highest, Products::kTeam, [](Column a, Column b) {
        for_own<1>([&](int i, int) { a.rows[i] = b.rows[i] > a.rows[i] ? b.rows[i] : a.rows[i]; });
        return a;
      });
      block.apart([&](const Thread& thread) {
        for_own<1>([&](int i, int) {
          const T high = highest[thread].rows[i];
          const T shift = high == -formula::infinity<T>() ? 0 : high;
          const T factor = formula::exp(largest[thread].rows[i] - shift);
          largest[thread].rows[i] = high;
          T total = totals[thread].rows[i] * factor;
          AT_UNROLL
          for (T& score : scores[thread][i]) total += score = formula::exp(score - shift);
          totals[thread].rows[i] = total;
          AT_UNROLL
          for (T& sum : sums[thread][i]) sum *= factor;
        });
      });
      products.weigh(plan, task, first_key, block, shared, scores, sums);
    }

    block.combine(totals, Products::kTeam, [](Column a, Column b) {
      for_own<1>([&](int i, int) { a.rows[i] += b.rows[i]; });
      return a;
    });
    const int64_t start = plan.out.locate(head);
    block.apart([&](const Thread& thread) {
      for_own<1>([&](int i, int) {
        const int64_t row = first_query + Products::row_of(thread, i);
        if (row >= plan.queries) return;
        const T factor = finishing_factor(plan, totals[thread].rows[i]);
        T* partial = nullptr;
        if (plan.pieces > 1) {
          partial = reinterpret_cast<T*>(plan.partial) +
                    ((head * plan.queries + row) * plan.pieces + piece) * (plan.values + 2);
        }
        if (partial != nullptr && first_value + Products::column_of(thread, 0) == 0) {
          partial[plan.values] = largest[thread].rows[i];
          partial[plan.values + 1] = totals[thread].rows[i];
        }
        AT_UNROLL
        for (int j = 0; j < kOwnValues; ++j) {
          const int64_t column = first_value + Products::column_of(thread, j);
          if (column >= plan.values) continue;
          if (partial != nullptr) {
            partial[column] = sums[thread][i][j];
          } else {
            store_real(plan.out.operand,
                       start + row * plan.out.row_stride + column * plan.out.column_stride,
                       sums[thread][i][j] * factor);
          }
        }
      });
    });
  }

  template <int Columns, class Visit>
  static AT_HOST_DEVICE void for_own(const Visit& visit) {
    AT_UNROLL
    for (int own = 0; own < kOwnRows * Columns; ++own) visit(own / Columns, own % Columns);
  }

  /// What makes scores of the products.
  struct Terms {
    /// Calls `visit(i, j, entry)` for the thread's entries of a bias or a mask that exist.
    template <class Visit>
    AT_HOST_DEVICE void for_entries(const Heads& heads, int64_t start, const Thread& thread,
                                    int64_t first_key, const Visit& visit) const {
      for_own<kOwnKeys>([&](int i, int j) {
        const int64_t row = first_query + Products::row_of(thread, i);
        const int64_t key = first_key + Products::column_of(thread, j);
        if (row >= plan.queries || key >= plan.keys) return;
        visit(i, j,
              load_real<T>(heads.operand,
                           start + row * heads.row_stride + key * heads.column_stride));
      });
    }

    /// The score that an entry of the mask leaves of `score`.
    AT_HOST_DEVICE T masked(T score, T entry) const {
      if (plan.mask.operand.dtype != kBool) return score + entry;
      return (entry != 0) == plan.hides ? static_cast<T>(plan.fill) : score;
    }

    AT_HOST_DEVICE bool hide_all(const Block& block, int64_t first_key) const {
      if (plan.mask.operand.data == nullptr) return false;
      return !block.any([&](const Thread& thread) {
        bool sees = false;
        for_entries(plan.mask, mask, thread, first_key, [&](int, int, T entry) {
          sees |= masked(0, entry) != -formula::infinity<T>();
        });
        return sees;
      });
    }

    AT_HOST_DEVICE void apply(const Thread& thread, int64_t first_key,
                              T (&scores)[kOwnRows][kOwnKeys]) const {
      const auto scale = static_cast<T>(plan.scale);
      const auto cap = static_cast<T>(plan.cap);
      for_own<kOwnKeys>([&](int i, int j) { scores[i][j] *= scale; });
      if (cap != 0)
        for_own<kOwnKeys>([&](int i, int j) { scores[i][j] = cap * formula::tanh(scores[i][j]); });
      if (plan.bias.operand.data != nullptr)
        for_entries(plan.bias, bias, thread, first_key,
                    [&](int i, int j, T entry) { scores[i][j] += entry; });
      if (plan.mask.operand.data != nullptr)
        for_entries(plan.mask, mask, thread, first_key,
                    [&](int i, int j, T entry) { scores[i][j] = masked(scores[i][j], entry); });
      const int64_t last_key = first_key + Products::kKeys - 1;
      if (last_key < plan.keys && !(plan.is_causal && last_key > first_query)) return;
      for_own<kOwnKeys>([&](int i, int j) {
        const int64_t key = first_key + Products::column_of(thread, j);
        if (key >= plan.keys || (plan.is_causal && key > first_query + Products::row_of(thread, i)))
          scores[i][j] = -formula::infinity<T>();
      });
    }

    const Plan& plan;
    int64_t first_query;
    /// The bytes before their matrices.
    int64_t bias;
    int64_t mask;
  };
};

/// Joins what the pieces of the keys gave for one element of the output.
template <class T>
struct JoinPieces {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t row = i / plan.values;
    const int64_t column = i - row * plan.values;
    const int64_t each = plan.values + 2;
    const T* first = reinterpret_cast<const T*>(plan.partial) + row * plan.pieces * each;
    T largest = -formula::infinity<T>();
    for (int64_t piece = 0; piece < plan.pieces; ++piece)
      largest = formula::maximum(largest, first[piece * each + plan.values]);
    if (largest == -formula::infinity<T>()) largest = 0;
    T sum = 0;
    T total = 0;
    for (const T* own = first; own < first + plan.pieces * each; own += each) {
      const T factor = formula::exp(own[plan.values] - largest);
      sum += own[column] * factor;
      total += own[plan.values + 1] * factor;
    }
    const Heads& out = plan.out;
    store_real(out.operand,
               out.locate(row / plan.queries) + row % plan.queries * out.row_stride +
                   column * out.column_stride,
               sum * finishing_factor(plan, total));
  }

  AttentionPlan plan;
};

}  // namespace at::inline mini::detail::gpu
