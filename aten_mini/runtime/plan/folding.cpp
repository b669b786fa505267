#include <algorithm>
#include <set>

#include <aten_mini/core/host_blocks.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/plan/digest.h>
#include <aten_mini/runtime/plan/folding.h>

namespace at::inline mini::runtime::detail {
namespace {

using Key = WeightStore::Key;

/// For each buffer, a digest of all the steps that led to its final contents.
std::vector<Key> find_keys(const Graph& graph, const WeightStore& store, const Trace& trace,
                           ArrayRef<Step> constant_steps) {
  std::vector<Key> keys(trace.buffers.size());
  for (BufferId id = 0; id < keys.size(); ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.role != Buffer::Role::Weight) continue;
    keys[id] = store.name_of(graph.weights[buffer.index]);
  }
  for (const Step& step : constant_steps) {
    Digest digest;
    digest.add_list(qualified_name(*step.op));
    if (step.is(OpId::Other)) digest.add(reinterpret_cast<uintptr_t>(step.op));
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

class Folder {
 public:
  Folder(const Graph& graph, WeightStore& store, const Trace& trace, ArrayRef<Step> steps)
      : graph_(graph),
        store_(store),
        trace_(trace),
        steps_(steps),
        keys_(find_keys(graph, store, trace, steps)),
        roles_(trace.buffers.size()),
        values_(trace.buffers.size()),
        evaluator_(graph, store, trace) {}

  void add_footprint(Footprint& footprint) && {
    for (const Step& step : trace_.steps) {
      for (const BufferId id : step.reads)
        roles_[id].is_wanted |= is_weight(id) || buffer(id).role == Buffer::Role::Folded;
    }
    find_what_later_plans_need();
    for (BufferId id = 0; id < roles_.size(); ++id) {
      if (roles_[id].is_wanted || (is_weight(id) && roles_[id].is_read && must_stay(id))) {
        footprint.kept.emplace(keys_[id], buffer(id).storage.nbytes());
      } else if (is_weight(id) && roles_[id].is_read) {
        footprint.dropped.insert(keys_[id]);
      }
    }
  }

  std::vector<StoredValue> run() && {
    find_outside_results();
    find_wanted();
    find_what_later_plans_need();
    run_steps(choose_steps());
    for (BufferId id = 0; id < values_.size(); ++id) {
      if (roles_[id].is_wanted && values_[id] == nullptr) values_[id] = store_.find(keys_[id]);
    }
    if (!store_.device().is_cpu()) upload();
    return std::move(values_);
  }

 private:
  struct Roles {
    /// A step of the run reads it.
    bool is_wanted = false;
    /// It must be worked out now.
    bool is_needed = false;
    /// A plan for other shapes would work something out from it that the store does not keep.
    bool serves_later_plans = false;
    /// A constant step reads it.
    bool is_read = false;
    /// An outside operator has a part in it, and may compute otherwise in another process.
    bool is_private = false;
    size_t writer_count = 0;
    const Step* last_writer = nullptr;
    /// Of the steps that run now.
    const Step* last_user = nullptr;
  };

  const Buffer& buffer(BufferId id) const { return trace_.buffers[id]; }
  bool is_weight(BufferId id) const { return buffer(id).role == Buffer::Role::Weight; }
  bool is_lasting(BufferId id) const { return roles_[id].is_wanted && !buffer(id).is_transient; }

  bool must_stay(BufferId id) const {
    return roles_[id].serves_later_plans || buffer(id).is_read_elsewhere;
  }

  void find_outside_results() {
    for (const Step& step : steps_) {
      const bool is_private =
          step.is(OpId::Other) ||
          std::ranges::any_of(step.reads, [&](BufferId id) { return roles_[id].is_private; });
      for (const BufferId id : step.writes) roles_[id].is_private |= is_private;
    }
  }

  StoredValue find_folded(BufferId id) {
    StoredValue value = store_.find(keys_[id]);
    if (value != nullptr || roles_[id].is_private) return value;
    return store_.find_on_disk(keys_[id], buffer(id).storage.nbytes(), is_lasting(id));
  }

  /// The host keeps only what a plan for other shapes may work something out from.
  void upload() {
    for (BufferId id = 0; id < values_.size(); ++id) {
      if (values_[id] == nullptr || !values_[id]->device().is_cpu()) continue;
      const StoredValue known = store_.find_uploaded(keys_[id]);
      values_[id] =
          known != nullptr ? known : store_.upload(keys_[id], *values_[id], is_lasting(id));
      if (!is_weight(id) || must_stay(id)) continue;
      const Weight& weight = graph_.weights[buffer(id).index];
      if (weight.tensor.is_floating_point()) store_.let_go(weight);
    }
  }

  /// What is new lies in the order of its use, so that a kernel can prefetch the next one's
  /// weights.
  void find_wanted() {
    std::set<Key> missing_keys;
    std::vector<BufferId> missing;
    std::vector<size_t> sizes;
    for (const Step& step : trace_.steps) {
      for (const BufferId id : step.reads) {
        if (!is_weight(id) && buffer(id).role != Buffer::Role::Folded) continue;
        if (std::exchange(roles_[id].is_wanted, true)) continue;
        if (!store_.device().is_cpu()) values_[id] = store_.find_uploaded(keys_[id]);
        if (values_[id] != nullptr) continue;
        values_[id] =
            is_weight(id) ? store_.shared(graph_.weights[buffer(id).index]) : find_folded(id);
        if (values_[id] != nullptr || !missing_keys.insert(keys_[id]).second) continue;
        missing.push_back(id);
        sizes.push_back(buffer(id).storage.nbytes());
      }
    }
    const std::vector<Storage> storages = allocate_in_a_row(sizes);
    for (size_t i = 0; i < missing.size(); ++i) {
      const StoredValue& value = unfinished_[missing[i]] =
          std::make_shared<const Storage>(storages[i]);
      evaluator_.place(missing[i], value);
      roles_[missing[i]].is_needed = true;
    }
  }

  void find_what_later_plans_need() {
    for (size_t i = steps_.size(); i-- > 0;) {
      bool runs_again = false;
      for (const BufferId id : steps_[i].writes) {
        if (roles_[id].writer_count++ == 0) roles_[id].last_writer = &steps_[i];
        runs_again |= buffer(id).is_transient || (roles_[id].serves_later_plans && !is_lasting(id));
      }
      for (const BufferId id : steps_[i].reads) {
        roles_[id].serves_later_plans |= runs_again;
        roles_[id].is_read = true;
      }
    }
  }

  /// Last first.
  std::vector<const Step*> choose_steps() {
    std::vector<const Step*> chosen;
    for (size_t i = steps_.size(); i-- > 0;) {
      const Step& step = steps_[i];
      if (std::none_of(step.writes.begin(), step.writes.end(),
                       [&](BufferId id) { return roles_[id].is_needed; })) {
        continue;
      }
      chosen.push_back(&step);
      for (const auto* ids : {&step.writes, &step.reads}) {
        for (const BufferId id : *ids) {
          if (roles_[id].last_user != nullptr) continue;
          roles_[id].last_user = &step;
          if (ids == &step.writes || !is_stored(id)) roles_[id].is_needed = true;
        }
      }
    }
    return chosen;
  }

  /// Whether the store has what every reader of the buffer reads. If so, the evaluator gets it.
  bool is_stored(BufferId id) {
    const Roles& roles = roles_[id];
    if (roles.is_needed || roles.writer_count != 1 || roles.last_writer->writes.size() != 1) {
      return false;
    }
    StoredValue value = store_.find(keys_[id]);
    if (value == nullptr) return false;
    evaluator_.place(id, std::move(value));
    return true;
  }

  void run_steps(const std::vector<const Step*>& last_first) {
    size_t leftover_bytes = 0;
    for (auto next = last_first.rbegin(); next != last_first.rend(); ++next) {
      const Step& step = **next;
      evaluator_.run(step);
      for (const BufferId id : step.writes) {
        if (roles_[id].last_writer != &step || !unfinished_.contains(id)) continue;
        StoredValue value = std::move(unfinished_.extract(id).mapped());
        if (!roles_[id].is_private) value = store_.move_to_disk(keys_[id], std::move(value));
        values_[id] = store_.add(
            keys_[id], value,
            is_lasting(id) && (store_.device().is_cpu() || roles_[id].serves_later_plans));
      }
      for (const auto* ids : {&step.writes, &step.reads}) {
        for (const BufferId id : *ids) {
          const Roles& roles = roles_[id];
          if (roles.last_user != &step) continue;
          evaluator_.release(id);
          if (roles.is_wanted) continue;
          if (!is_weight(id)) {
            leftover_bytes += buffer(id).storage.nbytes();
          } else if (!must_stay(id)) {
            store_.let_go(graph_.weights[buffer(id).index]);
          }
        }
      }
    }
    if (leftover_bytes > at::detail::kNotableBytes) at::detail::free_cached_blocks();
  }

  const Graph& graph_;
  WeightStore& store_;
  const Trace& trace_;
  ArrayRef<Step> steps_;
  /// These three are by BufferId.
  std::vector<Key> keys_;
  std::vector<Roles> roles_;
  std::vector<StoredValue> values_;
  /// The memory of the wanted buffers that the store lacks.
  std::unordered_map<BufferId, StoredValue> unfinished_;
  Evaluator evaluator_;
};

}  // namespace

void add_footprint(Footprint& footprint, const Graph& graph, WeightStore& store, const Trace& trace,
                   ArrayRef<Step> constant_steps) {
  Folder(graph, store, trace, constant_steps).add_footprint(footprint);
}

std::vector<StoredValue> fold(const Graph& graph, WeightStore& store, const Trace& trace,
                              ArrayRef<Step> constant_steps) {
  return Folder(graph, store, trace, constant_steps).run();
}

}  // namespace at::inline mini::runtime::detail
