#pragma once

#include <aten_mini/runtime/plan/arena.h>
#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/plan/signature.h>

namespace at::inline mini::runtime::detail {

/// What to run for inputs of one Signature. Once its Program has shared it, it does not change.
struct Plan {
  Signature signature;
  Trace trace = {};
  /// On Meta.
  std::vector<Tensor> outputs = {};
  /// Until they have given `values`.
  std::vector<Step> constant_steps = {};
  /// Of the Weight and Folded buffers, by BufferId. Without a trace, one for each of the weights.
  std::vector<StoredValue> values = {};
  /// See `Report::unplanned_because`.
  std::string unplanned_because = {};
};

/// Where a plan's Temporary buffers and its kernels' scratch lie.
struct ArenaLayout {
  /// `scratch_bytes` is empty, or has an entry for each step.
  ArenaLayout(const Trace& trace, IntArrayRef scratch_bytes);

  std::vector<Report::Block> blocks;
  /// For each block: its buffer, unless it is scratch.
  std::vector<BufferId> owners;
  ArenaSize size;
};

Report describe(const Graph& graph, const Plan& plan, const ArenaLayout& layout);

}  // namespace at::inline mini::runtime::detail
