// Plans share a packed weight only if they merge the same products. So products merge whether or
// not their input had to be copied, and where a reader cannot take its part as it lies, it is
// copied out.

#include <algorithm>

#include <aten_mini/runtime/passes/history.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

class ProjectionMerger {
 public:
  explicit ProjectionMerger(Trace& trace) : trace_(trace), sizes_(trace.sizes), history_(trace) {}

  void run() {
    find_groups();
    if (groups_.empty()) return;
    steps_ = trace_.take_steps();
    for (size_t index = 0; index < steps_.size(); ++index) {
      if (const auto group = groups_.find(index); group != groups_.end()) {
        merge(group->second);
      } else if (!is_merged_[index]) {
        is_changed_[index] ? trace_.add(steps_[index]) : trace_.steps.push_back(steps_[index]);
      }
    }
    drop_dead_steps(trace_);
  }

 private:
  /// Products with no other between them, so that no result lives much longer than it did.
  void find_groups() {
    std::vector<size_t> group;
    const auto close = [&] {
      if (group.size() > 1) groups_[group[0]] = group;
      group.clear();
    };
    for (size_t index = 0; index < trace_.steps.size(); ++index) {
      const Step& step = trace_.steps[index];
      if (!step.is(OpId::_packed_linear_out) && !step.is(OpId::_narrow_linear_out)) continue;
      if (!group.empty() &&
          (format_of(step) != format_of(trace_.steps[group[0]]) || !shares_input(group[0], index)))
        close();
      if (can_merge(index)) group.push_back(index);
    }
    close();
  }

  static std::optional<Format> format_of(const Step& step) {
    if (!is_narrow_layer(step)) return {};
    return Format{step["format"].toInt()};
  }

  bool shares_input(size_t first, size_t index) {
    return history_.are_same({trace_.steps[first]["input"].toTensor(), first},
                             {trace_.steps[index]["input"].toTensor(), index});
  }

  size_t packing_of(const Step& step) const {
    return history_.uses_of(step["packed"].toTensor()).first();
  }

  bool can_merge(size_t index) {
    const Step& step = trace_.steps[index];
    // The formats of quantised files have operands that would need joining too.
    if (format_of(step) > Format::Int4Blocks) return false;
    bool has_constants = step["residual"].isNone();
    for (const std::string_view name : {"bias", "scale", "shift"}) {
      has_constants &= step[name].isNone() || trace_.is_constant(step[name].toTensor());
    }
    const Uses& uses = history_.uses_of(step.output());
    if (!has_constants || history_.uses_of(step["packed"].toTensor()).all.size() != 2 ||
        uses.first() != index || uses.all.size() < 2) {
      return false;
    }
    const size_t packing = packing_of(step);
    if (!history_.lasts_until({trace_.steps[packing]["weight"].toTensor(), packing}, index))
      return false;
    // These cost nothing in an epilogue.
    const Step& reader = trace_.steps[uses.all[1]];
    const bool would_fuse = reader.is(OpId::add_out) || reader.is(OpId::relu_out) ||
                            reader.is(OpId::hardtanh_out) || reader.is(OpId::clamp_out) ||
                            reader.is(OpId::hardswish_out);
    return !(would_fuse && uses.all.size() == 2) && trace_.is_whole_temporary(step.output());
  }

  void merge(const std::vector<size_t>& group) {
    Step merged = steps_[group[0]];
    std::vector<int64_t> starts = {0};
    for (const size_t index : group)
      starts.push_back(starts.back() + steps_[index]["features"].toInt());
    const Size rows = sizes_.size(merged.output(), 0);
    const int64_t depth = merged["input"].toTensor().size(1);

    const Tensor weight = sizes_.allocate({starts.back(), depth}, merged.output().dtype());
    for (size_t i = 0; i < group.size(); ++i) {
      const Step& packing = steps_[packing_of(steps_[group[i]])];
      trace_.add_copy(part_of(weight, 0, starts, i), packing["weight"].toTensor(), merged.node);
    }
    const std::optional<Format> format = format_of(merged);
    merged["packed"] = format ? pack_narrow(trace_, weight, *format, 1, merged.node)
                              : trace_.call(OpId::_pack_linear, {{"weight", weight}}, merged.node);
    // Adding -0 changes no number, not even the sign of a zero.
    merged["bias"] = join_vectors(group, starts, "bias", -0.0);
    merged["scale"] = join_vectors(group, starts, "scale", 1);
    merged["shift"] = join_vectors(group, starts, "shift", -0.0);
    merged["features"] = starts.back();
    const Tensor out = sizes_.allocate({rows, starts.back()}, weight.dtype());
    merged["out"] = out;
    trace_.add(merged);
    for (size_t i = 0; i < group.size(); ++i) {
      is_merged_[group[i]] = true;
      const Tensor part = part_of(out, 1, starts, i);
      const Step& own = steps_[group[i]];
      if (!redirect_readers(own.output(), part)) trace_.add_copy(own.output(), part, own.node);
    }
  }

  Tensor part_of(const Tensor& whole, int64_t dim, IntArrayRef starts, size_t index) {
    Geometry part = sizes_.geometry_of(whole);
    part.offset = sizes_.product(starts[index], part.strides[dim]);
    part.sizes[dim] = starts[index + 1] - starts[index];
    return sizes_.place(whole.storage(), whole.dtype(), std::move(part));
  }

  IValue join_vectors(const std::vector<size_t>& group, IntArrayRef starts, std::string_view name,
                      double neutral) {
    if (std::ranges::all_of(group, [&](size_t index) { return steps_[index][name].isNone(); }))
      return {};
    const Tensor joined = sizes_.allocate({starts.back()}, kFloat);
    for (size_t i = 0; i < group.size(); ++i) {
      const Step& step = steps_[group[i]];
      const Tensor part = part_of(joined, 0, starts, i);
      if (step[name].isNone()) {
        trace_.add(Trace::make_step(
            OpId::fill_Scalar_out, {{"self", part}, {"value", neutral}, {"out", part}}, step.node));
      } else {
        trace_.add_copy(part, step[name].toTensor(), step.node);
      }
    }
    trace_.buffer_of(joined).is_transient = true;
    return joined;
  }

  /// Changes all readers of `whole` or none.
  bool redirect_readers(const Tensor& whole, const Tensor& part) {
    const Uses& uses = history_.uses_of(whole);
    bool is_possible = uses.writers.size() == 1;
    std::vector<Stack> changed;
    for (size_t i = 1; is_possible && i < uses.all.size(); ++i) {
      map_tensors(changed.emplace_back(steps_[uses.all[i]].arguments), [&](const Tensor& tensor) {
        const Tensor moved =
            tensor.is_alias_of(whole) ? translate(sizes_, tensor, whole, part) : tensor;
        is_possible &= moved.defined();
        return moved;
      });
      // An outside operator may insist on the strides that it had.
      is_possible &= !steps_[uses.all[i]].is(OpId::Other);
    }
    for (size_t i = 1; is_possible && i < uses.all.size(); ++i) {
      steps_[uses.all[i]].arguments = std::move(changed[i - 1]);
      is_changed_[uses.all[i]] = true;
    }
    return is_possible;
  }

  Trace& trace_;
  SizeTape& sizes_;
  History history_;
  /// By the index of their first step.
  std::map<size_t, std::vector<size_t>> groups_;
  std::vector<Step> steps_;
  std::vector<bool> is_merged_ = std::vector<bool>(trace_.steps.size());
  std::vector<bool> is_changed_ = is_merged_;
};

}  // namespace

void merge_projections(Trace& trace) {
  find_constants(trace);
  // A merged product stands where its first part did, and needs the constants of all by then.
  std::vector<Step> steps = trace.take_steps();
  for (const bool constants : {true, false}) {
    for (const Step& step : steps) {
      if (is_constant(trace, step) == constants) trace.steps.push_back(step);
    }
  }
  ProjectionMerger(trace).run();
}

}  // namespace at::inline mini::runtime::detail
