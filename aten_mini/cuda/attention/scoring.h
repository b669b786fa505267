#pragma once

#include <aten_mini/cuda/operand.h>
#include <aten_mini/ops/elementary.h>

namespace at::inline mini::detail::gpu {

/// The matrices of one tensor. Strides are in bytes.
struct Heads {
  static constexpr int kMostLoops = 6;

  /// The bytes before the matrix for the output's head of this number.
  AT_HOST_DEVICE int64_t locate(int64_t head) const {
    int64_t offset = 0;
    AT_NO_UNROLL
    for (int d = 0; d < depth; ++d) {
      offset += head % loops[d].size / loops[d].run * loops[d].stride;
      head /= loops[d].size;
    }
    return offset;
  }

  Operand operand;
  int64_t row_stride;
  int64_t column_stride;
  /// Innermost first. Each matrix serves a `run` of the output's: that is both broadcasting and
  /// grouped heads.
  struct {
    int64_t size;
    int64_t run;
    int64_t stride;
  } loops[kMostLoops];
  int depth;
};

/// An element of a tensor of bools or floats, where that needs no call.
template <class T>
AT_HOST_DEVICE T load_real(const Operand& operand, int64_t offset) {
  const char* address = operand.data + offset;
  if (operand.dtype == kFloat) return read<float>(address);
  if (operand.dtype == kBool) return read<uint8_t>(address) != 0 ? 1 : 0;
  if (operand.dtype == kDouble) return static_cast<T>(read<double>(address));
  return widen(read<uint16_t>(address), operand.dtype);
}

template <class T>
AT_HOST_DEVICE void store_real(const Operand& operand, int64_t offset, T value) {
  if (operand.is_plain) return write(operand.data + offset, value);
  write(operand.data + offset, narrow(static_cast<float>(value), operand.dtype));
}

/// See Note [Spelled-out attention]. A tensor that is absent has no data.
struct AttentionPlan {
  Heads query;
  Heads key;
  Heads value;
  Heads bias;
  Heads mask;
  Heads out;
  int64_t queries;
  int64_t keys;
  int64_t features;
  int64_t values;
  double scale;
  double cap;
  double fill;
  bool hides;
  bool is_causal;
  bool is_safe;

  /// The blocks that share a head's queries, its values and its keys.
  int64_t row_blocks;
  int64_t value_blocks;
  int64_t pieces;
  int64_t piece_keys;
  /// With several pieces: for each of them and each query, the sums, the largest score and the
  /// total.
  char* partial;
};

/// What a block works on, with the bytes before its matrices.
struct AttentionTask {
  int64_t first_query;
  int64_t first_value;
  int64_t query;
  int64_t key;
  int64_t value;
};

/// The factor for a query's sums, from the total of its weights.
template <class T>
AT_HOST_DEVICE T finishing_factor(const AttentionPlan& plan, T total) {
  if (total != 0) return 1 / total;
  return plan.is_safe || plan.keys == 0 ? 0 : static_cast<T>(__builtin_nan(""));
}

}  // namespace at::inline mini::detail::gpu
