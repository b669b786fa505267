#include <algorithm>
#include <bit>
#include <cstring>

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_memory.h>
#include <aten_mini/runtime/plan/arena.h>
#include <aten_mini/runtime/plan/constant_cache.h>

namespace at::inline mini::runtime::detail {
namespace {

/// What folding may leave in the host's cache. Emptying that slows the next calls of all threads.
constexpr size_t kMaxLeftoverBytes = size_t{8} << 20;

/// A part of `block` that keeps it alive.
Storage part_of(const Storage& block, int64_t offset, size_t nbytes) {
  return Storage::borrow(
      static_cast<char*>(block.data()) + offset, nbytes, kCPU,
      [](void* kept) { delete static_cast<Storage*>(kept); }, new Storage(block));
}

}  // namespace

/// A 128-bit hash.
class ConstantCache::Digest {
 public:
  Key key() const { return state_; }

  void add(uint64_t word) {
    state_.first = scramble(state_.first ^ word) + state_.second;
    state_.second = scramble(state_.second + std::rotl(state_.first, 23));
  }

  void add_bytes(const void* data, size_t nbytes) {
    add(nbytes);
    for (size_t done = 0; done < nbytes; done += 8) {
      uint64_t word = 0;
      std::memcpy(&word, static_cast<const char*>(data) + done, std::min<size_t>(8, nbytes - done));
      add(word);
    }
  }

  template <class List>
  void add_list(const List& list) {
    add_bytes(list.data(), list.size() * sizeof list[0]);
  }

  /// All but the tensors in `value`.
  void add_plain(const IValue& value) {
    add_list(std::string_view(value.type_name()));
    add_held<bool, int64_t, double, ScalarType, Layout, MemoryFormat>(value);
    if (const auto* text = value.get_if<std::string>()) add_list(*text);
    if (const auto* list = value.get_if<std::vector<int64_t>>()) add_list(*list);
    if (const auto* list = value.get_if<std::vector<double>>()) add_list(*list);
    if (const auto* list = value.get_if<std::vector<std::optional<Tensor>>>()) {
      for (const std::optional<Tensor>& tensor : *list) add(tensor.has_value() ? 1 : 0);
    }
  }

  void add_geometry(const Tensor& tensor) {
    add(static_cast<uint64_t>(tensor.dtype()) * 2 + (tensor.is_wrapped_number() ? 1 : 0));
    add_list(tensor.sizes());
    add_list(tensor.strides());
    add(tensor.storage_offset());
    add(tensor.storage().nbytes());
  }

 private:
  /// One to one, and each bit of the result depends on all of `word`.
  static uint64_t scramble(uint64_t word) {
    for (int round = 0; round < 3; ++round) word = (word ^ (word >> 29)) * 0x9E3779B97F4A7C15;
    return word ^ (word >> 32);
  }

  template <class... T>
  void add_held(const IValue& value) {
    ((value.get_if<T>() != nullptr ? add_bytes(value.get_if<T>(), sizeof(T)) : void()), ...);
  }

  Key state_ = {1, 2};
};

std::vector<ConstantCache::Key> ConstantCache::find_keys(const Trace& trace,
                                                         ArrayRef<Step> constant_steps) {
  std::vector<Key> keys(trace.buffers.size());
  for (BufferId id = 0; id < keys.size(); ++id) {
    if (trace.buffers[id].role == Buffer::Role::Weight) keys[id] = {1, trace.buffers[id].index};
  }
  for (const Step& step : constant_steps) {
    Digest digest;
    digest.add(reinterpret_cast<uintptr_t>(step.op));
    for (const IValue& argument : step.arguments) {
      digest.add_plain(argument);
      for_each_tensor(argument, [&](const Tensor& tensor) {
        digest.add_geometry(tensor);
        if (!tensor.is_meta()) return digest.add_bytes(tensor.raw_data(), tensor.nbytes());
        const Key& contents = keys[trace.known_id(tensor)];
        digest.add(contents.first);
        digest.add(contents.second);
      });
    }
    for (const BufferId id : step.writes) {
      digest.add(0);
      keys[id] = digest.key();
    }
  }
  return keys;
}

FoldedValues ConstantCache::evaluate(const Graph& graph, const Trace& trace,
                                     ArrayRef<Step> constant_steps) {
  std::erase_if(values_, [](const auto& entry) { return entry.second.expired(); });
  const std::vector<Key> keys = find_keys(trace, constant_steps);
  const auto size_of = [&](BufferId id) { return trace.buffers[id].storage.nbytes(); };

  // What is new goes into one block in the order of its use, so that a kernel can prefetch the
  // next one's weights.
  std::vector<BufferId> wanted;
  std::vector<BufferId> missing;
  std::map<Key, int64_t> offsets;
  FoldedValues values(trace.buffers.size());
  int64_t total = 0;
  for (const Step& step : trace.steps) {
    for (const BufferId id : step.reads) {
      if (trace.buffers[id].role != Buffer::Role::Folded) continue;
      wanted.push_back(id);
      values[id] = values_[keys[id]].lock();
      if (values[id] != nullptr || !offsets.emplace(keys[id], total).second) continue;
      missing.push_back(id);
      total = checked_add(total, aligned_size(size_of(id)));
    }
  }
  if (missing.empty()) return values;

  const Storage block(total, kCPU);
  Evaluator evaluator(graph, trace);
  std::vector<bool> is_needed(trace.buffers.size());
  for (const BufferId id : missing) {
    values[id] = std::make_shared<Storage>(part_of(block, offsets[keys[id]], size_of(id)));
    evaluator.place(id, *values[id]);
    is_needed[id] = true;
  }

  // Going backwards finds the steps to run, and after which of them a buffer can go.
  std::vector<std::pair<const Step*, std::vector<BufferId>>> work;
  std::vector<bool> is_used_later(trace.buffers.size());
  for (size_t i = constant_steps.size(); i-- > 0;) {
    const Step& step = constant_steps[i];
    if (std::none_of(step.writes.begin(), step.writes.end(),
                     [&](BufferId id) { return is_needed[id]; })) {
      continue;
    }
    work.emplace_back(&step, std::vector<BufferId>());
    for (const auto* ids : {&step.reads, &step.writes}) {
      for (const BufferId id : *ids) {
        is_needed[id] = true;
        if (!is_used_later[id]) work.back().second.push_back(id);
        is_used_later[id] = true;
      }
    }
  }
  size_t leftover_bytes = 0;
  for (auto entry = work.rbegin(); entry != work.rend(); ++entry) {
    evaluator.run(*entry->first);
    for (const BufferId id : entry->second) {
      evaluator.release(id);
      const bool is_kept = trace.buffers[id].role == Buffer::Role::Weight || values[id] != nullptr;
      if (!is_kept) leftover_bytes += size_of(id);
    }
  }
  // Scaled copies of weights would otherwise stay with the process.
  if (leftover_bytes > kMaxLeftoverBytes) empty_host_cache();

  for (const BufferId id : missing) values_[keys[id]] = values[id];
  for (const BufferId id : wanted) values[id] = values_[keys[id]].lock();
  return values;
}

}  // namespace at::inline mini::runtime::detail
