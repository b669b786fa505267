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

size_t Step::look_at(std::string_view name) const {
  const size_t index = position(name);
  if (!numbers.empty() && numbers[index] != nullptr) numbers[index]->are_fixed = true;
  return index;
}

void Step::for_each_input(FunctionRef<void(const Tensor&, size_t)> visit) const {
  // The `self` of a copy or a fill is its output. See Note [Copies and fills].
  const size_t first = is_copy_or_fill() ? 1 : 0;
  for (size_t i = first; i < first_output; ++i) {
    for_each_tensor(arguments[i], [&](const Tensor& tensor) { visit(tensor, i); });
  }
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

}  // namespace at::inline mini::runtime::detail
