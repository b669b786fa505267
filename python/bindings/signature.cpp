#include "signature.h"

#include <algorithm>
#include <span>
#include <string_view>

#include <aten_mini/dispatch/registry.h>

namespace at::inline mini::python {
namespace {

using namespace std::string_view_literals;

bool has_argument(const Operator* op, std::string_view name, SchemaType type) {
  return std::ranges::any_of(op->schema().arguments, [&](const SchemaArgument& argument) {
    return argument.name == name && argument.type == type;
  });
}

bool is_factory(const Operator* op) { return has_argument(op, "pin_memory", SchemaType::Bool); }

/// Whether a number may stand for this tensor: for the source of a copy, and for either operand of
/// arithmetic, which is known by an overload whose `other` is a Scalar.
bool takes_number(const Operator* op, const SchemaArgument& argument) {
  if (argument.type != SchemaType::Tensor || argument.is_written() || argument.is_optional()) {
    return false;
  }
  if (argument.name == "src"sv) return true;
  if (argument.name != "self"sv && argument.name != "other"sv) return false;
  const auto siblings = find_overloads(str(op->schema().name_space, "::", op->schema().name));
  return std::ranges::any_of(siblings, [](const Operator* sibling) {
    return has_argument(sibling, "other", SchemaType::Scalar);
  });
}

/// The second name that PyTorch's functions and methods have for an argument, or null.
const char* second_name_of(std::string_view name) {
  if (name == "self") return "input";
  if (name == "dim") return "axis";
  if (name == "keepdim") return "keepdims";
  return nullptr;
}

Signature schema_signature(const Operator* op, Keywords& keywords) {
  Signature signature;
  signature.op = op;
  signature.targets.fill(kNotTaken);
  const auto arguments = op->schema().arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const SchemaArgument& argument = arguments[i];
    const auto index = static_cast<uint8_t>(i);
    signature.targets[keywords.add(argument.name)] = static_cast<int8_t>(i);
    if (argument.default_value == nullptr) signature.required |= 1U << i;
    if (takes_number(op, argument)) signature.takes_number |= 1U << i;
    if (!argument.is_keyword_only()) signature.positions[signature.position_count++] = index;
    if (argument.is_out() && signature.output_count++ == 0) signature.first_output = index;
  }
  return signature;
}

void add_python_spellings(Signature& signature, Style style, bool factory, Keywords& keywords) {
  const auto arguments = signature.op->schema().arguments;
  const auto offer = [&](const char* keyword, int target) {
    int8_t& present = signature.targets[keywords.add(keyword)];
    if (present == kNotTaken) present = static_cast<int8_t>(target);
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (const char* alias = second_name_of(arguments[i].name)) offer(alias, static_cast<int>(i));
  }

  const auto positions = std::span(signature.positions).first(signature.position_count);
  const uint8_t first_given = style == Style::Method ? 1 : 0;
  if (style == Style::Method) {
    std::ranges::stable_partition(positions, [&](int i) { return arguments[i].name == "self"sv; });
  } else {
    signature.targets[keywords.add("out")] = signature.output_count > 0 ? kOutputs : kNoOutputs;
  }
  if (positions.size() == first_given + 1U &&
      arguments[positions.back()].type == SchemaType::IntList) {
    signature.varargs = first_given;
  }

  if (factory) offer("requires_grad", kRequiresGrad);
  if (factory && signature.output_count == 1) {
    offer("dtype", kDtypeOfOutput);
    offer("device", kDeviceOfOutput);
    offer("layout", kLayoutOfOutput);
  }
}

auto count_tensor_inputs(const Signature& signature) {
  return std::ranges::count_if(signature.op->schema().arguments, [](const SchemaArgument& a) {
    return a.type == SchemaType::Tensor && !a.is_out();
  });
}

}  // namespace

int Keywords::add(const char* name) {
  nb::object interned = owned(PyUnicode_InternFromString(name));
  if (const int found = find(interned.ptr()); found != kUnknown) return found;
  check(names_.size() < kCapacity, "its overloads have more than ", kCapacity, " argument names");
  names_.push_back(std::move(interned));
  return static_cast<int>(names_.size()) - 1;
}

int Keywords::find_by_text(PyObject* name) const {
  for (size_t i = 0; i < names_.size(); ++i) {
    if (PyUnicode_Compare(names_[i].ptr(), name) == 0) return static_cast<int>(i);
  }
  return kUnknown;
}

std::vector<Signature> make_signatures(ArrayRef<const Operator*> overloads, Style style,
                                       Keywords& keywords) {
  const bool factory = std::ranges::any_of(overloads, is_factory);
  std::vector<Signature> signatures;
  for (const Operator* op : overloads) {
    Signature signature = schema_signature(op, keywords);
    if (style != Style::Schema) add_python_spellings(signature, style, factory, keywords);
    // Overloads on tensors go first, so that a 0-dim tensor becomes a number only as a last resort.
    const auto place = std::ranges::upper_bound(signatures, count_tensor_inputs(signature),
                                                std::greater(), count_tensor_inputs);
    signatures.insert(place, signature);
  }
  return signatures;
}

}  // namespace at::inline mini::python
