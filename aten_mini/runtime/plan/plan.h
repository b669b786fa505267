#pragma once

#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/plan/region.h>
#include <aten_mini/runtime/plan/script.h>

namespace at::inline mini::runtime::detail {

/// What to run for the whole graph, or for one Region: at the sizes of its Signature, and at others
/// that lead to the same steps. Once its Program has shared it, it does not change.
struct Plan {
  /// Whether it may hold for other inputs than those of `signature`. See Note [Sizes as words].
  bool can_vary() const { return !script.inputs.empty() && trace.sizes.can_vary(); }

  Signature signature;
  Script script;
  /// See `Report::cut_because`. Such a plan has no steps, and holds for all inputs.
  std::string cut_because;
  Region region;
  /// See Note [Recorded runs]. A graph would draw the same random numbers each time.
  bool may_be_recorded = false;

  Trace trace;
  /// On Meta, one for each Output buffer.
  std::vector<Tensor> outputs;
  /// Until they have given `values`.
  std::vector<Step> constant_steps;
  /// Of the Weight and Folded buffers, by BufferId.
  std::vector<StoredValue> values;
};

}  // namespace at::inline mini::runtime::detail
