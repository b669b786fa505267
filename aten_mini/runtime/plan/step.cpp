#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/plan/step.h>

namespace at::inline mini::runtime::detail {
namespace {

using OptionalTensors = std::vector<std::optional<Tensor>>;

}  // namespace

Step::Step(const Operator& call, size_t origin)
    : kind(Kind::Call),
      op(&call),
      arguments(call.schema().arguments.size()),
      first_output(arguments.size()),
      node(origin) {
  while (first_output > 0 && call.schema().arguments[first_output - 1].is_out()) --first_output;
}

Step::Step(const Tensor& condition, std::string_view message, size_t origin)
    : kind(Kind::Check), arguments{condition, message}, first_output(2), node(origin) {}

size_t Step::position(std::string_view name) const {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (op->schema().arguments[i].name == name) return i;
  }
  fail(op->schema().text, " has no argument ", name);
}

void Step::for_each_input(FunctionRef<void(const Tensor&, size_t)> visit) const {
  // The `self` of a copy or a fill is its output. See Note [Copies and fills].
  const size_t first = is_copy_or_fill() ? 1 : 0;
  for (size_t i = first; i < first_output; ++i) {
    for_each_tensor(arguments[i], [&](const Tensor& tensor) { visit(tensor, i); });
  }
}

bool Step::can_write_at(const Tensor& place) const {
  bool can = true;
  for_each_input([&](const Tensor& input, size_t position) {
    const bool may_be_it = is_elementwise || (updates_first_input && position == 0);
    can &= !input.is_alias_of(place) || (may_be_it && are_same_view(input, place));
  });
  return can;
}

void for_each_tensor(const IValue& value, FunctionRef<void(const Tensor&)> visit) {
  if (value.isTensor()) {
    if (value.toTensor().defined()) visit(value.toTensor());
  } else if (value.isTensorList()) {
    for (const Tensor& tensor : value.toTensorList()) for_each_tensor(tensor, visit);
  } else if (const auto* list = value.get_if<OptionalTensors>()) {
    for (const std::optional<Tensor>& tensor : *list) for_each_tensor(tensor, visit);
  }
}

void map_tensors(Stack& values, FunctionRef<Tensor(const Tensor&)> map) {
  const auto mapped = [&](const Tensor& tensor) { return tensor.defined() ? map(tensor) : tensor; };
  for (IValue& value : values) {
    if (value.isTensor()) {
      value = mapped(value.toTensor());
    } else if (value.isTensorList()) {
      std::vector<Tensor> tensors = value.toTensorList().vec();
      for (Tensor& tensor : tensors) tensor = mapped(tensor);
      value = std::move(tensors);
    } else if (const auto* list = value.get_if<OptionalTensors>()) {
      OptionalTensors tensors = *list;
      for (std::optional<Tensor>& tensor : tensors) {
        if (tensor) tensor = mapped(*tensor);
      }
      value = std::move(tensors);
    }
  }
}

bool have_same_layout(const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype() || a.sizes() != b.sizes()) return false;
  for (int64_t d = 0; d < a.dim(); ++d) {
    if (a.size(d) > 1 && a.stride(d) != b.stride(d)) return false;
  }
  return true;
}

bool are_same_view(const Tensor& a, const Tensor& b) {
  return a.is_alias_of(b) && a.storage_offset() == b.storage_offset() && have_same_layout(a, b);
}

Tensor viewed_as(const Tensor& tensor, IntArrayRef sizes, IntArrayRef strides) {
  return Tensor(at::detail::make_view(tensor, sizes, strides, tensor.storage_offset()));
}

}  // namespace at::inline mini::runtime::detail
