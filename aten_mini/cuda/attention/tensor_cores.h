#pragma once

#include <aten_mini/cuda/attention/scoring.h>
#include <aten_mini/cuda/block.h>
#include <aten_mini/cuda/pack.h>

namespace at::inline mini::detail::gpu {

/// A thread's share of PTX's `mma.m16n8k16`, in pairs of 16-bit floats. With g for its index in its
/// warp divided by 4, and t for twice the remainder: the left pairs start at (g, t), (g + 8, t),
/// (g, t + 8) and (g + 8, t + 8), and the right ones at depths t and t + 8 of column g.
struct Fragments {
  uint32_t left[4];
  uint32_t right[2];
};

/// Room for those of all threads.
AT_HOST_DEVICE Fragments* fragments_of_the_block() {
#ifdef __CUDA_ARCH__
  __shared__ Fragments all[kBlockThreads];
#else
  static thread_local Fragments all[kBlockThreads];
#endif
  return all;
}

/// Each warp adds the product of a 16x16 and a 16x8 matrix to its sums. A thread's two rows of
/// `sums` are g and g + 8, and it adds columns t and t + 1 to their entries `first` and the next.
template <ScalarType Dtype, int Count, class Make>
AT_HOST_DEVICE void multiply_fragments(const Block& block, Own<float[2][Count]>& sums, int first,
                                       const Make& make) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  block.apart([&](const Thread& thread) {
    const Fragments own = make(thread);
    float (&sum)[2][Count] = sums[thread];
#define AT_MMA(type)                                                                               \
  asm volatile(                                                                                    \
      "mma.sync.aligned.m16n8k16.row.col.f32." type "." type                                       \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                       \
      : "+f"(sum[0][first]), "+f"(sum[0][first + 1]), "+f"(sum[1][first]), "+f"(sum[1][first + 1]) \
      : "r"(own.left[0]), "r"(own.left[1]), "r"(own.left[2]), "r"(own.left[3]), "r"(own.right[0]), \
        "r"(own.right[1]))
    if constexpr (Dtype == kBFloat16) {
      AT_MMA("bf16");
    } else {
      AT_MMA("f16");
    }
#undef AT_MMA
  });
#else
  // Older GPUs, and the host.
  Fragments* all = fragments_of_the_block();
  block.each([&](const Thread& thread) { all[thread.index] = make(thread); });
  block.each([&](const Thread& thread) {
    const Fragments* warp = all + thread.index / kWarpThreads * kWarpThreads;
    const uint32_t lane = thread.index % kWarpThreads;
    AT_NO_UNROLL
    for (int term = 0; term < 4 * 16; ++term) {
      const int row = term / 32;
      const int column = term / 16 % 2;
      const int k = term % 16;
      const auto half = [k](uint32_t pair) {
        return widen(static_cast<uint16_t>(pair >> k % 2 * 16), Dtype);
      };
      sums[thread][row][first + column] +=
          half(warp[lane / 4 * 4 + k % 8 / 2].left[row + k / 8 * 2]) *
          half(warp[(lane % 4 * 2 + column) * 4 + k % 8 / 2].right[k / 8]);
    }
  });
#endif
}

/// The two products of attention for 16-bit floats whose rows are dense, aligned to a Pack and no
/// longer than `Width`. See AttentionBody.
template <ScalarType Dtype, int Width>
struct TensorCoreProducts {
  using T = float;
  static constexpr int kRows = 16 * kBlockThreads / kWarpThreads;
  static constexpr int kKeys = 64;
  static constexpr int kValues = Width;
  static constexpr int kOwnRows = 2;
  static constexpr int kTeam = 4;
  static constexpr int kOwnKeys = kKeys / kTeam;
  static constexpr int kOwnValues = Width / kTeam;
  static constexpr int kPackLanes = sizeof(Pack) / sizeof(uint16_t);

  /// In pairs. The padding puts the rows that a warp reads together into different banks.
  struct Shared {
    alignas(Pack) uint32_t keys[kKeys][Width / 2 + 4];
    uint32_t turned_values[Width][kKeys / 2 + 4];
  };

  static AT_HOST_DEVICE int group_of(const Thread& thread) {
    return thread.index % kWarpThreads / kTeam;
  }
  static AT_HOST_DEVICE int row_of(const Thread& thread, int i) {
    return static_cast<int>(thread.index) / kWarpThreads * 16 + i * 8 + group_of(thread);
  }
  static AT_HOST_DEVICE int column_of(const Thread& thread, int j) {
    return j / 2 * 8 + static_cast<int>(thread.index) % kTeam * 2 + j % 2;
  }

  AT_HOST_DEVICE void begin(const AttentionPlan& plan, const AttentionTask& task,
                            const Block& block) {
    block.apart([&](const Thread& thread) {
      AT_UNROLL
      for (int own = 0; own < Width / 4; ++own) {
        const int64_t row = task.first_query + row_of(thread, own % 2);
        const int column = column_of(thread, own / 2 * 2);
        queries[thread][own] = row < plan.queries && column < plan.features
                                   ? read<uint32_t>(plan.query.operand.data + task.query +
                                                    row * plan.query.row_stride + column * 2)
                                   : 0;
      }
    });
  }

  AT_HOST_DEVICE void score(const AttentionPlan& plan, const AttentionTask& task, int64_t first_key,
                            const Block& block, Shared& shared, Own<float[2][kOwnKeys]>& scores) {
    const auto pack_of = [&](const Heads& heads, int64_t start, int key, int column,
                             int64_t width) {
      if (first_key + key >= plan.keys || column >= width) return Pack{};
      return load_pack(heads.operand.data + start + (first_key + key) * heads.row_stride +
                       column * 2);
    };
    block.each([](const Thread& /*thread*/) {});  // until all have read the last keys and values
    block.each([&](const Thread& thread) {
      constexpr int kPacks = Width / kPackLanes;
      AT_UNROLL
      for (int turn = 0; turn < kKeys * kPacks / kBlockThreads; ++turn) {
        const int place = turn * kBlockThreads + static_cast<int>(thread.index);
        const int column = place % kPacks * kPackLanes;
        store_pack(reinterpret_cast<char*>(&shared.keys[place / kPacks][column / 2]),
                   pack_of(plan.key, task.key, place / kPacks, column, plan.features));
      }
      AT_UNROLL
      for (int turn = 0; turn < kKeys / 2 * kPacks / kBlockThreads; ++turn) {
        const int place = turn * kBlockThreads + static_cast<int>(thread.index);
        const int pair = place % (kKeys / 2);
        const int column = place / (kKeys / 2) * kPackLanes;
        const Pack even = pack_of(plan.value, task.value, 2 * pair, column, plan.values);
        const Pack odd = pack_of(plan.value, task.value, 2 * pair + 1, column, plan.values);
        AT_UNROLL
        for (int i = 0; i < kPackLanes; ++i)
          shared.turned_values[column + i][pair] =
              uint32_t{odd.get<uint16_t>(i)} << 16 | even.get<uint16_t>(i);
      }
    });
    AT_UNROLL
    for (int k = 0; k < Width / 16; ++k) {
      AT_UNROLL
      for (int n = 0; n < kKeys / 8; ++n) {
        multiply_fragments<Dtype>(block, scores, 2 * n, [&](const Thread& thread) {
          const uint32_t* own = &queries[thread][4 * k];
          const uint32_t* key =
              &shared.keys[8 * n + group_of(thread)][8 * k + thread.index % kTeam];
          return Fragments{{own[0], own[1], own[2], own[3]}, {key[0], key[4]}};
        });
      }
    }
  }

  /// A weight is taken as the sum of two 16-bit floats, so that the result is rounded only once.
  AT_HOST_DEVICE void weigh(const AttentionPlan& /*plan*/, const AttentionTask& /*task*/,
                            int64_t /*first_key*/, const Block& block, Shared& shared,
                            Own<float[2][kOwnKeys]>& weights, Own<float[2][kOwnValues]>& sums) {
    Own<uint32_t[2][4]> parts;
    AT_UNROLL
    for (int k = 0; k < kKeys / 16; ++k) {
      block.apart([&](const Thread& thread) {
        AT_UNROLL
        for (int own = 0; own < 4; ++own) {
          const float* pair = &weights[thread][own % 2][4 * k + own / 2 * 2];
          const uint32_t coarse = parts[thread][0][own] = narrow_pair(pair[0], pair[1], Dtype);
          parts[thread][1][own] =
              narrow_pair(pair[0] - widen(static_cast<uint16_t>(coarse), Dtype),
                          pair[1] - widen(static_cast<uint16_t>(coarse >> 16), Dtype), Dtype);
        }
      });
      AT_UNROLL
      for (int turn = 0; turn < 2 * Width / 8; ++turn) {
        const int n = turn / 2;
        multiply_fragments<Dtype>(block, sums, 2 * n, [&](const Thread& thread) {
          const uint32_t* own = parts[thread][turn % 2];
          const uint32_t* value =
              &shared.turned_values[8 * n + group_of(thread)][8 * k + thread.index % kTeam];
          return Fragments{{own[0], own[1], own[2], own[3]}, {value[0], value[4]}};
        });
      }
    }
  }

  /// The left fragments of the block's queries.
  Own<uint32_t[Width / 4]> queries;
};

}  // namespace at::inline mini::detail::gpu
