#pragma once

#include <aten_mini/cuda/indexer.h>
#include <aten_mini/cuda/operand.h>

namespace at::inline mini::detail::gpu {

/// How many elements a thread reads before it uses one: in general, and of evenly spaced ones that
/// need no conversion.
inline constexpr int kReductionBatch = 4;
inline constexpr int kPlainBatch = 8;

/// One pass of a reduction. A block is cut into teams, each of which totals a part of one output's
/// elements. If there are several parts, their totals are the input of another pass. Nothing is
/// atomic, so a result depends only on the input's values and layout.
struct ReductionPlan {
  Operand input;
  /// The results in the last pass, and else the totals of the parts, dense and output by output.
  Operand output;
  /// Over the outputs, for the output and the input.
  Indexer<2> kept;
  /// Over the elements of one output, for the input.
  Indexer<1> reduced;
  int64_t outputs;
  /// The elements of one output in this pass, and in the first.
  int64_t length;
  int64_t count;
  uint64_t constants[3];
  uint32_t parts;
  /// A team has 2^team_shift threads.
  int team_shift;
  /// Whether neighbouring threads are in one team, and not in neighbouring teams.
  bool by_rows;
  bool is_first;
};

}  // namespace at::inline mini::detail::gpu
