#pragma once

#include <aten_mini/runtime/plan/plan.h>
#include <aten_mini/runtime/session/state.h>

namespace at::inline mini::runtime::detail {

/// The storages and tensors with data that stand for those of a plan. Those that are neither
/// weights nor state have no address until they are given one.
class Headers {
 public:
  Headers(const Graph& graph, const Plan& plan, const State& state);

  Device device() const { return device_; }
  /// By BufferId.
  ArrayRef<Storage> storages() const { return storages_; }

  /// The words at the plan's own sizes.
  IntArrayRef seen() const { return trace_.sizes.seen; }

  /// The tensor for one of the plan's. `user` is below the number of steps, or is that number.
  Tensor add(const Tensor& tensor, size_t user);

  /// Gives the tensors and storages the sizes in `words`, and takes the storages' addresses away.
  void update(const int64_t* words);
  /// Whether `update` has changed a tensor of this user since this was last asked.
  bool take_change(size_t user) { return std::exchange(has_changed_[user], 0) != 0; }

 private:
  struct Header {
    Tensor tensor;
    BufferId buffer;
    uint32_t user;
    /// Indexes `sources_`: the storage's bytes, the offset, the sizes and the strides.
    uint32_t first;
  };

  struct Number {
    Tensor tensor;
    WordId word;
    uint32_t user;
  };

  const Trace& trace_;
  Device device_;
  std::vector<Storage> storages_;
  /// The buffers that are ours, and the bytes that each needs at any sizes.
  std::vector<std::pair<BufferId, size_t>> own_;
  /// By BufferId: indexes `own_`, or is SIZE_MAX.
  std::vector<size_t> places_;
  std::vector<Header> headers_;
  std::vector<Size> sources_;
  std::vector<Number> numbers_;
  std::vector<uint8_t> has_changed_;
};

}  // namespace at::inline mini::runtime::detail
