#pragma once

#include <map>
#include <memory>

#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {

/// The values of a plan's Folded buffers, by BufferId; null for the other buffers.
using FoldedValues = std::vector<std::shared_ptr<const Storage>>;

/// Lets the plans of a Program share what they would work out alike, such as packed weights. A
/// value lasts as long as a plan holds it. It is not thread-safe.
class ConstantCache {
 public:
  /// The buffers that the trace's steps read, of those that `constant_steps` write.
  FoldedValues evaluate(const Graph& graph, const Trace& trace, ArrayRef<Step> constant_steps);

 private:
  /// A digest of all the steps that led to a buffer's contents.
  using Key = std::pair<uint64_t, uint64_t>;
  class Digest;

  static std::vector<Key> find_keys(const Trace& trace, ArrayRef<Step> constant_steps);

  std::map<Key, std::weak_ptr<const Storage>> values_;
};

}  // namespace at::inline mini::runtime::detail
