#include "overload_set.h"

#include "arguments.h"
#include "default_device.h"
#include "options.h"

namespace at::inline mini::python {
namespace {

/// Whether each required argument is given, and none twice. `keywords` has the numbers of the
/// call's keywords, and `count` says how many positions the call fills.
AT_INLINE bool has_right_names(const Signature& signature, const Call& call, size_t count,
                               ArrayRef<int> keywords) {
  uint32_t given = signature.given_by_position[count];
  for (size_t i = 0; i < keywords.size(); ++i) {
    const int target = signature.targets[keywords[i]];
    if (target == kNoOutputs && call.keyword_value(i) != Py_None) return false;
    const uint32_t gives = target >= 0 ? 1U << target : target == kOutputs ? signature.outputs : 0;
    if (target == kNotTaken || (given & gives) != 0) return false;
    given |= gives;
  }
  return (signature.required & ~given) == 0;
}

AT_INLINE bool bind_keyword(const Signature& signature, int target, PyObject* value, Match match,
                            Frame& frame) {
  if (target >= 0) return bind_argument(frame, signature.parameters[target], value, match);
  if (target != kOutputs) return true;  // it is no argument of the schema
  const Parameter* outputs = &signature.parameters[__builtin_ctz(signature.outputs)];
  if (signature.output_count == 1) return bind_argument(frame, outputs[0], value, match);
  if (!PyTuple_Check(value) || tuple_size(value) != signature.output_count) return false;
  for (uint8_t i = 0; i < signature.output_count; ++i) {
    if (!bind_argument(frame, outputs[i], tuple_item(value, i), match)) return false;
  }
  return true;
}

/// Checks a keyword of a factory that is no argument of its schema.
AT_COLD void check_option(const Signature& signature, int target, PyObject* value, Frame& frame) {
  if (target == kRequiresGrad) return check_no_gradient(value);
  if (value == Py_None) return;
  const Tensor& out =
      unwrap(frame.object_at(static_cast<size_t>(__builtin_ctz(signature.outputs))));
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

/// Fills `frame` if the overload takes the call.
AT_INLINE bool bind(const Signature& signature, const Call& call, ArrayRef<int> keywords,
                    Match match, Frame& frame) {
  const ArrayRef<PyObject*> objects(call.arguments, call.positional_count);
  const size_t varargs = signature.varargs;
  const bool spreads = objects.size() > varargs &&
                       (objects.size() > varargs + 1 ||
                        (!is_list_or_tuple(objects[varargs]) && objects[varargs] != Py_None));
  const size_t whole = spreads ? varargs : objects.size();
  if (whole > signature.position_count) return false;
  if (!has_right_names(signature, call, whole + (spreads ? 1 : 0), keywords)) return false;

  frame.reset(signature.defaults);
  for (size_t i = 0; i < whole; ++i) {
    if (!bind_argument(frame, signature.positional[i], objects[i], match)) return false;
  }
  if (spreads && !bind_varargs(frame, signature.positional[whole], objects.slice(whole), match)) {
    return false;
  }
  for (size_t i = 0; i < keywords.size(); ++i) {
    const int target = signature.targets[keywords[i]];
    if (!bind_keyword(signature, target, call.keyword_value(i), match, frame)) return false;
  }
  for (size_t i = 0; i < keywords.size(); ++i) {
    const int target = signature.targets[keywords[i]];
    if (target <= kRequiresGrad) check_option(signature, target, call.keyword_value(i), frame);
  }
  return true;
}

__attribute__((noinline)) const Signature* resolve_loosely(ArrayRef<Signature> signatures,
                                                           const Call& call, ArrayRef<int> keywords,
                                                           Frame& frame) {
  frame.expect_python_code();
  for (const Signature& signature : signatures) {
    if (bind(signature, call, keywords, Match::Loose, frame)) return &signature;
  }
  return nullptr;
}

AT_INLINE const Signature* resolve(const std::vector<Signature>& signatures, const Call& call,
                                   ArrayRef<int> keywords, Frame& frame) {
  try {
    for (const Signature& signature : signatures) {
      if (bind(signature, call, keywords, Match::Exact, frame)) return &signature;
    }
    return resolve_loosely(signatures, call, keywords, frame);
  } catch (const Error&) {
    at::detail::rethrow_from(signatures.front().op->schema().name);
  }
}

AT_COLD void apply_default_device(const Signature& signature, Frame& frame) {
  const auto index = static_cast<size_t>(static_cast<uint8_t>(signature.open_device));
  if (signature.open_device < 0 || frame.get<std::optional<Device>>(index)) return;
  const std::optional<Device> device = default_device();
  frame.set(index, device);
  frame.add_key(device);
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
                                    Style style, PyTypeObject* type) {
  if (schema.results.empty()) Py_RETURN_NONE;
  // Allocating the tuple can run Python code, after which the frame's borrowed handles are stale.
  nb::object objects[kMaxResults];
  for (size_t i = 0; i < schema.results.size(); ++i) {
    objects[i] = nb::steal(result_to_python(schema, i, frame, results, style));
  }
  return build_tuple(
      schema.results.size(), [&](size_t i) { return objects[i].release().ptr(); }, type);
}

PyTypeObject* results_type_of(ArrayRef<const Operator*> overloads, Style style) {
  if (style == Style::Schema || overloads.empty()) return nullptr;
  const nb::object type = return_types().get(overloads.front()->schema().name, nb::none());
  return type.is_none() ? nullptr : reinterpret_cast<PyTypeObject*>(type.inc_ref().ptr());
}

}  // namespace

nb::dict return_types() {
  static const nb::handle types = nb::dict().release();
  return nb::borrow<nb::dict>(types);
}

OverloadSet::OverloadSet(ArrayRef<const Operator*> overloads, Style style)
    : style_(style),
      signatures_(make_signatures(overloads, style, keywords_)),
      results_type_(results_type_of(overloads, style)) {}

PyObject* OverloadSet::try_call(const Call& call) const {
  // Most calls have no keywords, and get a copy of the code without any of their handling.
  return call.keywords == nullptr ? run(call, {}) : try_call_with_keywords(call);
}

__attribute__((noinline)) PyObject* OverloadSet::try_call_with_keywords(const Call& call) const {
  int keywords[Keywords::kCapacity];
  const size_t count = call.keyword_count();
  if (count > Keywords::kCapacity) return nullptr;
  for (size_t i = 0; i < count; ++i) {
    keywords[i] = keywords_.find(call.keyword(i));
    if (keywords[i] == Keywords::kUnknown) return nullptr;
  }
  return run(call, {keywords, count});
}

AT_INLINE PyObject* OverloadSet::run(const Call& call, ArrayRef<int> keywords) const {
  Frame frame;
  const Signature* signature = resolve(signatures_, call, keywords, frame);
  if (signature == nullptr) return nullptr;

  if (open_device_blocks != 0) [[unlikely]] {
    apply_default_device(*signature, frame);
  }

  UntypedResults results;
  frame.call(*signature->op, results);
  const Schema& schema = signature->op->schema();
  if (schema.results.size() != 1) {
    return results_to_python(schema, frame, results, style_, results_type_);
  }
  return result_to_python(schema, 0, frame, results, style_);
}

}  // namespace at::inline mini::python
