// The interpreter's markers. See Note [Blocks].

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/graph/transfer.h>
#include <aten_mini/structured/result_strides.h>

namespace at::inline mini::runtime::detail {
namespace {

Tensor row_of(const Tensor& tensor, int64_t index) {
  return Tensor(at::detail::make_view(tensor, tensor.sizes().slice(1), tensor.strides().slice(1),
                                      tensor.storage_offset() + index * tensor.strides()[0]));
}

/// `tensor`, or a copy if anything else can reach its memory.
Tensor unshared(const Tensor& tensor) {
  const Storage& storage = tensor.storage();
  if (tensor.use_count() == 1 && storage.use_count() == 1 && !storage.is_borrowed()) return tensor;
  Tensor copy(at::detail::allocate_strided(tensor.sizes(), strides_like(tensor), tensor.dtype(),
                                           tensor.device()));
  transfer(copy, tensor);
  return copy;
}

}  // namespace

size_t Interpreter::run_marker(size_t index) {
  using enum Node::Kind;
  const Node& node = graph_.nodes[index];
  switch (node.kind) {
    case If:
    case While: {
      const bool goes_on = is_true(node.arguments[0]);
      release(node);
      return goes_on ? index + 1 : node.partner + (node.kind == If ? 1 : 0);
    }
    case Loop: begin_loop(node); return index + 1;
    case Repeat: return repeat(index);
    default: break;
  }
  const size_t last = node.kind == Else ? node.partner : index;
  const Node& end = graph_.nodes[last];
  if (node.kind == EndLoop) rounds_.pop_back();
  gather(node.arguments[0]);
  release(node);
  release(end);
  hand_over(end);
  release(end);  // the results that nothing uses
  return last + 1;
}

bool Interpreter::is_true(const Operand& condition) const {
  const IValue& value = resolve(condition, values_);
  if (!value.isTensor()) return value.toScalar().toBool();
  const Tensor& tensor = value.toTensor();
  check(tensor.numel() == 1, "a condition must have one element, got shape ", tensor.sizes());
  return is_nonzero(tensor);
}

void Interpreter::gather(const Operand& list) {
  stack_.clear();
  for (const Operand& item : list.items) stack_.push_back(resolve(item, values_));
}

/// Makes what was gathered the first results of `to`.
void Interpreter::hand_over(const Node& to) {
  for (size_t i = 0; i < stack_.size(); ++i) values_[to.results[i]] = {};
  for (size_t i = 0; i < stack_.size(); ++i) {
    const IValue value = std::exchange(stack_[i], {});
    if (value.isTensor()) {
      take_result(to, to.results[i], unshared(value.toTensor()));
    } else {
      values_[to.results[i]] = value;
    }
  }
}

void Interpreter::begin_loop(const Node& loop) {
  const std::vector<Operand>& initial = loop.arguments[0].items;
  for (size_t i = 0; i < initial.size(); ++i) {
    const IValue& value = resolve(initial[i], values_);
    value.isTensor() ? place(loop.results[i], value.toTensor()) : set(loop.results[i], value);
  }
  int64_t count = INT64_MAX;
  for (const Operand& sequence : loop.arguments[1].items) {
    const int64_t length = resolve(sequence, values_).toTensor().size(0);
    check(length > 0, "a sequence must have at least one item");
    check(count == INT64_MAX || length == count, "the sequences must have one length, got ", count,
          " and ", length);
    count = length;
  }
  rounds_.push_back({0, count});
  take_items(loop);
  release(loop);
}

void Interpreter::take_items(const Node& loop) {
  size_t result = loop.arguments[0].items.size();
  for (const Operand& sequence : loop.arguments[1].items) {
    place(loop.results[result++],
          row_of(resolve(sequence, values_).toTensor(), rounds_.back().index));
  }
}

void Interpreter::stack_rows(const Node& repeat, const Node& end) {
  const Round& round = rounds_.back();
  size_t result = repeat.arguments[0].items.size();
  for (const Operand& operand : repeat.arguments[1].items) {
    const Tensor& row = resolve(operand, values_).toTensor();
    const ValueId id = end.results[result++];
    if (round.index == 0) {
      check(row.dim() < static_cast<int64_t>(kMaxDims), "a row has too many dimensions");
      DimVector sizes(1, round.count);
      for (const int64_t size : row.sizes()) sizes.push_back(size);
      take_result(end, id, Tensor(at::detail::allocate_contiguous(sizes, row.dtype(), device_)));
    }
    const Tensor target = row_of(values_[id].toTensor(), round.index);
    check(row.sizes() == target.sizes(), "every round must give one shape, got ", target.sizes(),
          " and ", row.sizes());
    transfer(target, row);
  }
}

size_t Interpreter::repeat(size_t index) {
  const Node& node = graph_.nodes[index];
  const Node& loop = graph_.nodes[node.partner];
  stack_rows(node, graph_.nodes[index + 1]);
  gather(node.arguments[0]);
  release(node);
  hand_over(loop);
  if (++rounds_.back().index == rounds_.back().count) return index + 1;
  take_items(loop);
  return node.partner + 1;
}

}  // namespace at::inline mini::runtime::detail
