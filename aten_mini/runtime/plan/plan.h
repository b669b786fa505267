#pragma once

#include <aten_mini/runtime/plan/arena.h>
#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/plan/region.h>
#include <aten_mini/runtime/plan/signature.h>

namespace at::inline mini::runtime::detail {

/// What to run for the whole graph on inputs of one Signature, or for one Region. Once its Program
/// has shared it, it does not change.
struct Plan {
  Signature signature;
  /// For the whole graph: the sizes that its results must have.
  ResultChecker checker;
  /// See `Report::cut_because`. Such a plan has no steps.
  std::string cut_because;
  Region region;

  Trace trace;
  /// On Meta, one for each Output buffer.
  std::vector<Tensor> outputs;
  /// Until they have given `values`.
  std::vector<Step> constant_steps;
  /// Of the Weight and Folded buffers, by BufferId.
  std::vector<StoredValue> values;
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

}  // namespace at::inline mini::runtime::detail
