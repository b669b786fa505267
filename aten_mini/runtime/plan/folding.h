#pragma once

#include <set>

#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {

/// The values of the Weight and Folded buffers that the trace's steps read, by BufferId, and null
/// for the other buffers. It runs those of `constant_steps` whose results the store lacks, so the
/// plans of a Program share what they work out alike, such as packed weights.
std::vector<StoredValue> fold(const Graph& graph, WeightStore& store, const Trace& trace,
                              ArrayRef<Step> constant_steps);

/// What folding would leave in the store.
struct Footprint {
  /// With their bytes.
  std::map<WeightStore::Key, size_t> kept;
  /// The weights that it would let go of.
  std::set<WeightStore::Key> dropped;
};

void add_footprint(Footprint& footprint, const Graph& graph, WeightStore& store, const Trace& trace,
                   ArrayRef<Step> constant_steps);

}  // namespace at::inline mini::runtime::detail
