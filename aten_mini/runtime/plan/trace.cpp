#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/plan/trace.h>
#include <aten_mini/structured/prepared_call.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini::runtime::detail {
namespace {

using at::detail::PreparedCall;

/// A header of its own, since an operator such as `resize_` may change the one that it was given.
Tensor snapshot(const Tensor& tensor) {
  return tensor.is_meta() ? viewed_as(tensor, tensor.sizes(), tensor.strides()) : tensor;
}

/// Each element of `tensor` once, though it may be expanded.
Tensor unexpanded(const Tensor& tensor) {
  DimVector sizes(tensor.sizes());
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (sizes[d] > 1 && tensor.strides()[d] == 0) sizes[d] = 1;
  }
  return viewed_as(tensor, sizes, tensor.strides());
}

bool can_fail(const Step& step) {
  if (step.kind == Step::Kind::Check) return true;
  const CanFail when = step.op->traits().can_fail;
  bool has_floats = false;
  bool has_operands = step.is(OpId::Other) || step.output().numel() > 0;
  step.for_each_input([&](const Tensor& input, size_t position) {
    has_floats |= input.is_floating_point();
    has_operands |= position > 0 && input.numel() > 0;
  });
  // Without a result or an index, ours have nothing to check.
  if (!has_operands) return false;
  return when == CanFail::OnValues || (when == CanFail::OnIntegers && !has_floats);
}

bool has_any_between(const std::vector<size_t>& sorted, size_t after, size_t before) {
  const auto next = std::upper_bound(sorted.begin(), sorted.end(), after);
  return next != sorted.end() && *next < before;
}

}  // namespace

BufferId Trace::id_of(const Storage& storage) {
  const auto [entry, is_new] = ids_.emplace(storage.identity(), buffers.size());
  if (is_new) buffers.push_back({.storage = storage, .is_constant = true});
  return entry->second;
}

bool Trace::is_whole_temporary(const Tensor& tensor) {
  return tensor.is_meta() && tensor.numel() > 0 && tensor.is_non_overlapping_and_dense() &&
         tensor.nbytes() == tensor.storage().nbytes() &&
         buffer_of(tensor).role == Buffer::Role::Temporary;
}

BufferId Trace::note_use(const Tensor& tensor) {
  const BufferId id = id_of(tensor);
  buffers[id].alignment = std::max(buffers[id].alignment, tensor.element_size());
  return id;
}

void Trace::add(Step step) {
  if (step.kind == Step::Kind::Call) {
    const Schema& schema = step.op->schema();
    const at::detail::UnboxedArguments arguments(schema, step.arguments);
    const PreparedCall call(*step.op, arguments.get());
    if (call.impl() == PreparedCall::Impl::None) return;
    if (call.impl() == PreparedCall::Impl::Copy || call.impl() == PreparedCall::Impl::Fill) {
      const Tensor& out = step.output();
      const bool is_copy = call.impl() == PreparedCall::Impl::Copy;
      if (!step.is_copy_or_fill() || !are_same_view(step["self"].toTensor(), out)) {
        if (is_copy) return add_copy(out, Tensor(call.iterator().operand(1)), step.node);
        const Scalar& value = call.iterator().constants()[0];
        return add(make_step(OpId::fill_Scalar_out, {{"self", out}, {"value", value}, {"out", out}},
                             step.node));
      }
      if (is_copy && are_same_view(step["src"].toTensor(), out)) return;
    }
    step.is_elementwise = call.has(MetaBase::kElementwise);
    step.updates_first_input = call.has(MetaBase::kUpdatesFirstInput);
    step.needs_temporary = false;
    for (size_t i = 0; i < step.output_count(); ++i)
      step.needs_temporary |= call.temporary(i).defined();
    step.is_random = step.op->traits().is_random;
  }

  step.can_fail = can_fail(step);
  if (!step.can_fail &&
      std::all_of(step.arguments.begin() + step.first_output, step.arguments.end(),
                  [](const IValue& out) { return out.toTensor().numel() == 0; })) {
    return;
  }

  step.reads.clear();
  step.writes.clear();
  bool is_constant = !step.is_random;
  bool depends_on_shapes = false;
  step.for_each_input([&](const Tensor& tensor, size_t /*position*/) {
    if (!tensor.is_meta()) return;
    step.reads.push_back(note_use(tensor));
    is_constant &= buffers[step.reads.back()].is_constant;
    depends_on_shapes |= buffers[step.reads.back()].depends_on_shapes;
  });
  for (size_t i = 0; i < step.output_count(); ++i) {
    step.writes.push_back(note_use(step.output(i)));
    buffers[step.writes.back()].is_constant &= is_constant;
    buffers[step.writes.back()].depends_on_shapes |= depends_on_shapes;
  }
  steps.push_back(std::move(step));
}

void Trace::add_copy(const Tensor& to, const Tensor& from, size_t node) {
  add(make_step(OpId::copy_out, {{"self", to}, {"src", from}, {"non_blocking", false}, {"out", to}},
                node));
}

void Trace::add_call(const Operator& op, Stack arguments, ArrayRef<IValue> results, size_t node) {
  Step step(op.out_form() != nullptr ? *op.out_form() : op, node);
  if (step.op == &op) {
    step.arguments = std::move(arguments);
  } else {
    const ArrayRef<SchemaArgument> given = op.schema().arguments;
    // Only a fill may write to an expanded tensor, and only in place.
    if (!given.empty() && given[0].is_written()) {
      arguments[0] = unexpanded(arguments[0].toTensor());
      results = ArrayRef<IValue>(arguments).slice(0, 1);
    }
    size_t from = 0;
    for (size_t i = 0; i < step.first_output; ++i) {
      // A factory's options have no place in its `out=` form.
      while (given[from].name != std::string_view(step.op->schema().arguments[i].name)) ++from;
      step.arguments[i] = arguments[from++];
    }
    std::copy(results.begin(), results.end(), step.arguments.end() - std::ssize(results));
  }
  map_tensors(step.arguments, [](const Tensor& tensor) { return snapshot(tensor); });
  add(std::move(step));
}

Step Trace::make_step(OpId id, Named arguments, size_t node) {
  Step step(get_operator(id), node);
  for (const auto& argument : arguments) step[argument.first] = argument.second;
  return step;
}

Tensor Trace::call(OpId id, Named arguments, size_t node) {
  Step functional = make_step(id, arguments, node);
  Stack results = functional.arguments;
  functional.op->call_boxed(results);
  add_call(*functional.op, std::move(functional.arguments), results, node);
  return results[0].toTensor();
}

Tensor Trace::adopt(const Tensor& tensor, size_t node) {
  const Tensor copy(at::detail::allocate_contiguous(tensor.sizes(), tensor.dtype(), kMeta));
  // The original may be the caller's, and change.
  Tensor kept(at::detail::allocate_contiguous(tensor.sizes(), tensor.dtype(), kCPU));
  at::detail::copy_elements(kept, tensor);
  add_copy(snapshot(copy), kept, node);
  return copy;
}

bool Uses::is_touched_at(size_t step) const {
  return std::binary_search(all.begin(), all.end(), step);
}

bool Uses::is_touched_between(size_t after, size_t before) const {
  return has_any_between(all, after, before);
}

bool Uses::is_written_between(size_t after, size_t before) const {
  return has_any_between(writers, after, before);
}

std::vector<Uses> find_uses(const Trace& trace) {
  std::vector<Uses> uses(trace.buffers.size());
  for (size_t i = 0; i < trace.steps.size(); ++i) {
    const auto note = [i](std::vector<size_t>& steps) {
      if (steps.empty() || steps.back() != i) steps.push_back(i);
    };
    for (const BufferId id : trace.steps[i].reads) note(uses[id].all);
    for (const BufferId id : trace.steps[i].writes) {
      note(uses[id].all);
      note(uses[id].writers);
    }
  }
  return uses;
}

}  // namespace at::inline mini::runtime::detail
