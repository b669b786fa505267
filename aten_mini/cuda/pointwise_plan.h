#pragma once

#include <aten_mini/cuda/indexer.h>
#include <aten_mini/cuda/operand.h>
#include <aten_mini/cuda/pointwise.h>

namespace at::inline mini {

struct LoopNest;

namespace detail::gpu {

/// An output and four inputs, and then three constants.
inline constexpr int kMaxTensors = 5;
inline constexpr int kMaxSlots = kMaxTensors + 3;

/// What a thread of a dense kernel reads from each input at once.
inline constexpr int kPackBytes = 16;

/// How many packs a thread takes of 16-bit floats that are one run of whole packs.
inline constexpr int kFlatPacks = 2;

/// For inputs of one dtype, whose aligned rows are dense or repeat one element. A thread takes one
/// pack of each.
struct DensePlan {
  /// The output, and then the formula's arguments.
  Operand operands[kMaxSlots];
  /// Over packs.
  Indexer<kMaxTensors, 4> indexer;
  int64_t packs;
  /// The number of elements in the last pack if that is not full, and else 0.
  int tail;
  /// A bit for each operand that repeats one element along a row.
  unsigned repeats;
  ScalarType dtype;
};

/// For any dtypes and strides. A thread takes one element.
struct GeneralPlan {
  Operand operands[kMaxSlots];
  Indexer<kMaxTensors> indexer;
  int64_t numel;
};

/// A formula's operands, before a kernel is chosen.
struct PointwiseCall {
  const LoopNest& nest;
  ScalarType common;
  int device;
  int count = 0;
  Operand operands[kMaxSlots] = {};
};

void run_pointwise(const PointwiseCall& call, const PointwiseKernels& kernels);

}  // namespace detail::gpu
}  // namespace at::inline mini
