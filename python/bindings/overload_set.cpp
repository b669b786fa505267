#include "overload_set.h"

#include "arguments.h"
#include "options.h"

namespace at::inline mini::python {
namespace {

/// The objects of a call, sorted to the arguments of one overload.
struct Binding {
  bool give(size_t index, PyObject* object) {
    const bool is_new = !has(index);
    given |= 1U << index;
    objects[index] = object;
    return is_new;
  }
  bool has(size_t index) const { return ((given >> index) & 1U) != 0; }

  uint32_t given = 0;
  /// Whether some keyword is no argument of the schema, and is left for `check_options`.
  bool has_options = false;
  PyObject* objects[kMaxArguments];
};

bool give_outputs(const Signature& signature, PyObject* out, Binding& binding) {
  if (signature.output_count == 1) return binding.give(signature.first_output, out);
  if (!PyTuple_Check(out) || tuple_size(out) != signature.output_count) return false;
  for (uint8_t i = 0; i < signature.output_count; ++i) {
    if (!binding.give(signature.first_output + i, tuple_item(out, i))) return false;
  }
  return true;
}

AT_INLINE bool give_keyword(const Signature& signature, int target, PyObject* value,
                            Binding& binding) {
  if (target >= 0) return binding.give(static_cast<size_t>(target), value);
  switch (target) {
    case kNotTaken: return false;
    case kOutputs: return give_outputs(signature, value, binding);
    case kNoOutputs: return value == Py_None;
    default: binding.has_options = true; return true;
  }
}

AT_COLD void check_options(const Signature& signature, const Call& call, const int* keywords,
                           const Binding& binding) {
  for (size_t i = 0; i < call.keyword_count(); ++i) {
    PyObject* value = call.keyword_value(i);
    const int target = signature.targets[keywords[i]];
    if (target == kRequiresGrad) check_no_gradient(value);
    if (target > kDtypeOfOutput || value == Py_None) continue;
    const Tensor out = tensor_argument(binding.objects[signature.first_output]);
    if (target == kDtypeOfOutput) {
      const ScalarType dtype = dtype_argument(value);
      check(dtype == out.dtype(), "dtype is ", dtype, ", but out has ", out.dtype());
    } else if (target == kDeviceOfOutput) {
      const Device device = device_argument(value);
      check(device == out.device() || device == out.device().type(), "device is ", device,
            ", but out is on ", out.device());
    } else {
      check<TypeError>(read_layout(value).has_value(), "layout must be an aten_mini.layout");
    }
  }
}

/// Fills `frame` if the overload takes the call. `keywords` has the numbers of the call's keywords.
AT_INLINE bool bind(const Signature& signature, const Call& call, ArrayRef<int> keywords,
                    Match match, Frame& frame) {
  size_t positional_count = call.positional_count;
  size_t spread_argument = kMaxArguments;
  if (const size_t first = signature.varargs; positional_count > first) {
    if (positional_count > first + 1 ||
        (!is_list_or_tuple(call.arguments[first]) && call.arguments[first] != Py_None)) {
      spread_argument = signature.positions[first];
      positional_count = first + 1;
    }
  }
  if (positional_count > signature.position_count) return false;

  Binding binding;
  for (size_t i = 0; i < positional_count; ++i) {
    binding.give(signature.positions[i], call.arguments[i]);
  }
  for (size_t i = 0; i < keywords.size(); ++i) {
    const int target = signature.targets[keywords[i]];
    if (!give_keyword(signature, target, call.keyword_value(i), binding)) return false;
  }
  if ((signature.required & ~binding.given) != 0) return false;

  frame.clear();
  const auto arguments = signature.op->schema().arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const SchemaArgument& argument = arguments[i];
    if (!binding.has(i)) {
      frame.set_default(i, argument.default_value);
    } else if (argument.type == SchemaType::Tensor) {
      const bool takes_number = ((signature.takes_number >> i) & 1U) != 0;
      if (!bind_tensor(frame, i, argument, binding.objects[i], takes_number, match)) return false;
    } else if (i == spread_argument) {
      const ArrayRef<PyObject*> positional(call.arguments, call.positional_count);
      if (!bind_varargs(frame, i, argument, positional.slice(signature.varargs), match)) {
        return false;
      }
    } else if (!bind_value(frame, i, argument, binding.objects[i], match)) {
      return false;
    }
  }
  if (binding.has_options) check_options(signature, call, keywords.data(), binding);
  return true;
}

AT_INLINE const Signature* resolve(const std::vector<Signature>& signatures, const Call& call,
                                   ArrayRef<int> keywords, Frame& frame) {
  try {
    for (Match match = Match::Exact;; match = Match::Loose) {
      for (const Signature& signature : signatures) {
        if (bind(signature, call, keywords, match, frame)) return &signature;
      }
      if (match == Match::Loose) return nullptr;
    }
  } catch (const Error&) {
    at::detail::rethrow_from(signatures.front().op->schema().name);
  }
}

/// Functions and methods return a tuple where the schema has a list.
PyObject* list_to_python(std::vector<Tensor>& tensors, Style style) {
  const auto item = [&](size_t i) { return wrap(std::move(tensors[i])); };
  PyObject* tuple = build_tuple(tensors.size(), item);
  return style == Style::Schema ? checked(PySequence_List(nb::steal(tuple).ptr())) : tuple;
}

AT_INLINE PyObject* result_to_python(const Schema& schema, size_t index, const Frame& frame,
                                     UntypedResults& results, Style style) {
  const SchemaResult& result = schema.results[index];
  if (result.type == SchemaType::Tensor) [[likely]] {
    Tensor& tensor = results.tensors[index];
    PyObject* passed = result.argument >= 0 ? frame.object_at(static_cast<size_t>(result.argument))
                                            : frame.object_of(tensor);
    return passed != nullptr ? Py_NewRef(passed) : wrap(std::move(tensor));
  }
  if (result.type == SchemaType::TensorList) return list_to_python(results.list, style);
  return number_to_python(results.number);
}

AT_COLD PyObject* results_to_python(const Schema& schema, Frame& frame, UntypedResults& results,
                                    Style style) {
  if (schema.results.empty()) Py_RETURN_NONE;
  // Allocating the tuple can run Python code, after which the frame's borrowed handles are stale.
  nb::object objects[kMaxResults];
  for (size_t i = 0; i < schema.results.size(); ++i) {
    objects[i] = nb::steal(result_to_python(schema, i, frame, results, style));
  }
  return build_tuple(schema.results.size(), [&](size_t i) { return objects[i].release().ptr(); });
}

}  // namespace

OverloadSet::OverloadSet(ArrayRef<const Operator*> overloads, Style style)
    : style_(style), signatures_(make_signatures(overloads, style, keywords_)) {}

PyObject* OverloadSet::try_call(const Call& call) const {
  int keywords[Keywords::kCapacity];
  const size_t keyword_count = call.keyword_count();
  if (keyword_count > Keywords::kCapacity) return nullptr;
  for (size_t i = 0; i < keyword_count; ++i) {
    keywords[i] = keywords_.find(call.keyword(i));
    if (keywords[i] == Keywords::kUnknown) return nullptr;
  }

  Frame frame;
  const Signature* signature = resolve(signatures_, call, {keywords, keyword_count}, frame);
  if (signature == nullptr) return nullptr;

  UntypedResults results;
  frame.call(*signature->op, results);
  const Schema& schema = signature->op->schema();
  if (schema.results.size() != 1) return results_to_python(schema, frame, results, style_);
  return result_to_python(schema, 0, frame, results, style_);
}

}  // namespace at::inline mini::python
