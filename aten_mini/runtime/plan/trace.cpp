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

/// Null unless just one input of a `cat` has elements, as when a cache starts empty.
const Tensor* only_part_of(const Step& cat) {
  const TensorList parts = cat["tensors"].toTensorList();
  const auto has_elements = [](const Tensor& part) { return part.numel() > 0; };
  const Tensor* first = std::ranges::find_if(parts, has_elements);
  const bool is_alone = first != parts.end() && std::none_of(first + 1, parts.end(), has_elements);
  return is_alone && first->dtype() == cat.output().dtype() ? first : nullptr;
}

/// Models pad to a multiple of some size, and mostly there is nothing to add.
bool pads_nothing(SizeTape& sizes, const Step& step) {
  if (!step.is(OpId::pad_out) && !step.is(OpId::constant_pad_nd_out)) return false;
  for (int64_t d = 0; d < step.output().dim(); ++d) {
    if (!sizes.are_equal(sizes.size(step["self"].toTensor(), d), sizes.size(step.output(), d)))
      return false;
  }
  return std::ranges::all_of(step["pad"].toIntList(), [](int64_t width) { return width == 0; });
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
  return tensor.is_meta() && buffer_of(tensor).role == Buffer::Role::Temporary &&
         sizes.fills_storage(tensor);
}

bool Trace::can_write_at(const Step& step, const Tensor& place) {
  bool can = true;
  step.for_each_input([&](const Tensor& input, size_t position) {
    const bool may_be_it = step.is_elementwise || (step.updates_first_input && position == 0);
    can = can && (!input.is_alias_of(place) || (may_be_it && sizes.are_same_view(input, place)));
  });
  return can;
}

/// A header of its own, since an operator such as `resize_` may change the one that it was given.
Tensor Trace::snapshot(const Tensor& tensor) {
  return tensor.is_meta() ? sizes.view_like(tensor, tensor) : tensor;
}

/// Each element of `tensor` once, though it may be expanded.
Tensor Trace::unexpanded(const Tensor& tensor) {
  Geometry geometry = sizes.geometry_of(tensor);
  for (size_t d = 0; d < geometry.sizes.size(); ++d) {
    geometry.sizes[d] = sizes.apply(
        [](IntArrayRef dim) { return dim[1] == 0 ? std::min<int64_t>(dim[0], 1) : dim[0]; },
        {geometry.sizes[d], geometry.strides[d]});
  }
  return sizes.view(tensor, geometry.sizes, geometry.strides);
}

/// See Note [Copies and fills].
void Trace::add_copy_of(const Step& step, const Tensor& source) {
  bool is_argument = false;
  step.for_each_input([&](const Tensor& input, size_t) { is_argument |= input.is_same(source); });
  if (!is_argument && sizes.find(step.output()) != nullptr) sizes.give_up();
  add_copy(step.output(), source, step.node);
}

void Trace::add_fill_of(const Step& step, const Scalar& value) {
  const Tensor& out = step.output();
  Step fill =
      make_step(OpId::fill_Scalar_out, {{"self", out}, {"value", value}, {"out", out}}, step.node);
  for (size_t i = 0; i < step.numbers.size(); ++i) {
    if (step.numbers[i] == nullptr || !step.arguments[i].isScalar()) continue;
    step.numbers[i]->are_fixed |= !are_identical(step.arguments[i].toScalar(), value);
    fill.numbers = {nullptr, step.numbers[i], nullptr};
  }
  add(std::move(fill));
}

BufferId Trace::note_use(const Tensor& tensor) {
  const BufferId id = id_of(tensor);
  buffers[id].alignment = std::max(buffers[id].alignment, tensor.element_size());
  return id;
}

void Trace::add(Step step) {
  if (step.kind == Step::Kind::Call) {
    if (const Tensor* only = step.is(OpId::cat_out) ? only_part_of(step) : nullptr) {
      return add_copy(step.output(), *only, step.node);
    }
    if (pads_nothing(sizes, step))
      return add_copy(step.output(), step["self"].toTensor(), step.node);
    const Schema& schema = step.op->schema();
    const at::detail::UnboxedArguments arguments(schema, step.arguments);
    const PreparedCall call(*step.op, arguments.get());
    if (call.impl() == PreparedCall::Impl::None) return;
    if (call.impl() == PreparedCall::Impl::Copy || call.impl() == PreparedCall::Impl::Fill) {
      const Tensor& out = step.output();
      const bool is_copy = call.impl() == PreparedCall::Impl::Copy;
      if (!step.is_copy_or_fill() || !sizes.are_same_view(step["self"].toTensor(), out)) {
        return is_copy ? add_copy_of(step, Tensor(call.iterator().operand(1)))
                       : add_fill_of(step, call.iterator().constants()[0]);
      }
      if (is_copy && sizes.are_same_view(step["src"].toTensor(), out)) return;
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

void Trace::add_call(const Operator& op, Stack arguments, ArrayRef<Numbers*> numbers,
                     ArrayRef<IValue> results, size_t node) {
  Step step(op.out_form() != nullptr ? *op.out_form() : op, node);
  if (step.op == &op) {
    step.arguments = std::move(arguments);
    step.numbers = numbers.vec();
  } else {
    const ArrayRef<SchemaArgument> given = op.schema().arguments;
    // Only a fill may write to an expanded tensor, and only in place.
    if (!given.empty() && given[0].is_written()) {
      arguments[0] = unexpanded(arguments[0].toTensor());
      results = ArrayRef<IValue>(arguments).slice(0, 1);
    }
    size_t from = 0;
    if (!numbers.empty()) step.numbers.resize(step.arguments.size());
    for (size_t i = 0; i < step.first_output; ++i) {
      // A factory's options have no place in its `out=` form.
      while (given[from].name != std::string_view(step.op->schema().arguments[i].name)) ++from;
      if (!numbers.empty()) step.numbers[i] = numbers[from];
      step.arguments[i] = arguments[from++];
    }
    std::copy(results.begin(), results.end(), step.arguments.end() - std::ssize(results));
  }
  map_tensors(step.arguments, [this](const Tensor& tensor) { return snapshot(tensor); });
  add(std::move(step));
}

Step Trace::make_step(OpId id, Named arguments, size_t node) {
  Step step(get_operator(id), node);
  for (const auto& argument : arguments) step[argument.first] = argument.second;
  return step;
}

Tensor Trace::call(OpId id, Named arguments, size_t node) {
  Step functional = make_step(id, arguments, node);
  for (const IValue& argument : functional.arguments) {
    for_each_tensor(argument, [this](const Tensor& tensor) { sizes.fix_layout(tensor); });
  }
  Stack results = functional.arguments;
  functional.op->call_boxed(results);
  add_call(*functional.op, std::move(functional.arguments), {}, results, node);
  return results[0].toTensor();
}

Tensor Trace::adopt(const Tensor& tensor, size_t node) {
  const Tensor copy(at::detail::allocate_contiguous(tensor.sizes(), tensor.dtype(), kMeta));
  // The original may be the caller's, and change.
  Tensor kept(at::detail::allocate_contiguous(tensor.sizes(), tensor.dtype(), kCPU));
  at::detail::copy_elements(kept, tensor);
  if (const Geometry* number = sizes.find(tensor)) {
    kept = sizes.number(number_in(tensor), number->offset);
    buffer_of(copy).depends_on_shapes = true;
  }
  add_copy(snapshot(copy), kept, node);
  return copy;
}

void Trace::replace(std::map<size_t, Step> others) {
  size_t index = 0;
  for (Step& step : take_steps()) {
    const auto other = others.find(index++);
    other != others.end() ? add(std::move(other->second)) : steps.push_back(std::move(step));
  }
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
