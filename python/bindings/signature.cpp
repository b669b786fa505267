#include "signature.h"

#include <algorithm>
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
  if (argument.name == "src"sv) return std::string_view(op->schema().name).starts_with("copy");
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
  if (name == "split_size") return "split_size_or_sections";
  return nullptr;
}

bool defaults_to_empty_list(const SchemaArgument& argument) {
  return argument.type == SchemaType::IntList && !argument.is_optional() &&
         argument.default_value != nullptr &&
         static_cast<const IntArrayRef*>(argument.default_value)->empty();
}

Signature schema_signature(const Operator* op, Keywords& keywords) {
  Signature signature;
  signature.op = op;
  signature.targets.fill(kNotTaken);
  const auto arguments = op->schema().arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const SchemaArgument& argument = arguments[i];
    const Parameter parameter = {static_cast<uint8_t>(i), argument.type,
                                 argument.list_size,      argument.is_optional(),
                                 argument.is_written(),   takes_number(op, argument)};
    signature.parameters[i] = parameter;
    signature.defaults[i] = argument.default_value;
    signature.targets[keywords.add(argument.name)] = static_cast<int8_t>(i);
    if (argument.default_value == nullptr) signature.required |= 1U << i;
    if (!argument.is_keyword_only()) signature.positional[signature.position_count++] = parameter;
    if (argument.is_out()) {
      signature.outputs |= 1U << i;
      ++signature.output_count;
    }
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
    signature.parameters[i].takes_none = defaults_to_empty_list(arguments[i]);
  }
  for (size_t i = 0; i < signature.position_count; ++i) {
    signature.positional[i] = signature.parameters[signature.positional[i].index];
  }
  if (std::string_view(signature.op->schema().name).starts_with("linalg_")) {
    for (const char* name : {"x", "A", "input"}) offer(name, 0);
  }

  const size_t first_given = style == Style::Method ? 1 : 0;
  if (style == Style::Method) {
    for (size_t i = signature.position_count; i-- > 1;) {
      if (arguments[signature.positional[i].index].name != "self"sv) continue;
      std::swap(signature.positional[i], signature.positional[i - 1]);
    }
  } else {
    signature.targets[keywords.add("out")] = signature.output_count > 0 ? kOutputs : kNoOutputs;
  }
  if (signature.position_count == first_given + 1 &&
      signature.positional[first_given].type == SchemaType::IntList) {
    signature.varargs = first_given;
  }

  if (is_factory(signature.op) && !has_argument(signature.op, "self", SchemaType::Tensor))
    signature.open_device = signature.targets[keywords.add("device")];
  if (factory) offer("requires_grad", kRequiresGrad);
  if (factory && signature.output_count == 1) {
    offer("dtype", kDtypeOfOutput);
    offer("device", kDeviceOfOutput);
    offer("layout", kLayoutOfOutput);
  }
}

/// The higher goes first. Overloads on tensors do, so that a 0-dim tensor becomes a number only as
/// a last resort; and those with `out=` go last, as they are the rarer.
int priority(const Signature& signature) {
  int priority = signature.output_count == 0 ? kMaxArguments : 0;
  for (const SchemaArgument& argument : signature.op->schema().arguments) {
    if (argument.type == SchemaType::Tensor && !argument.is_out()) ++priority;
  }
  return priority;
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
    for (size_t i = 0; i < signature.position_count; ++i) {
      const uint32_t given = signature.given_by_position[i] | 1U << signature.positional[i].index;
      signature.given_by_position[i + 1] = given;
    }
    auto place = signatures.begin();
    while (place != signatures.end() && priority(*place) >= priority(signature)) ++place;
    signatures.insert(place, signature);
  }
  return signatures;
}

}  // namespace at::inline mini::python
