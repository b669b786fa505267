#include "function.h"

#include <algorithm>

#include <aten_mini/dispatch/registry.h>

#include "arguments.h"

namespace at::inline mini::python {
namespace {

/// Calls `visit` with each piece of `text` between separators.
template <class F>
void for_each_piece(std::string_view text, char separator, F visit) {
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    visit(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

std::unique_ptr<const OverloadSet> overloads_named(const char* names, Style style) {
  std::vector<const Operator*> operators;
  for_each_piece(names, ' ', [&](auto name) { operators.push_back(&get_operator(name)); });
  return std::make_unique<const OverloadSet>(operators, style);
}

/// An argument's type, such as "float" or "tuple[int, str]".
std::string describe(PyObject* object) {
  if (object == Py_None) return "None";
  std::string text = type_name(object);
  if (!is_list_or_tuple(object)) return text;
  constexpr Py_ssize_t kShown = 6;
  const nb::object items = owned(PySequence_Tuple(object));
  text += '[';
  for (Py_ssize_t i = 0; i < std::min(tuple_size(items.ptr()), kShown + 1); ++i) {
    text += str(i > 0 ? ", " : "", i < kShown ? type_name(tuple_item(items.ptr(), i)) : "...");
  }
  return text + ']';
}

std::string describe(const Call& call, size_t first) {
  std::string text;
  for (size_t i = first; i < call.positional_count + call.keyword_count(); ++i) {
    if (i > first) text += ", ";
    if (i >= call.positional_count) {
      PyObject* keyword = call.keyword(i - call.positional_count);
      const nb::object bytes = owned(PyUnicode_AsEncodedString(keyword, "utf-8", "replace"));
      text += str(PyBytes_AsString(bytes.ptr()), "=");
    }
    text += describe(call.arguments[i]);
  }
  return text;
}

}  // namespace

void Function::prepare() {
  if (entry_ == nullptr) {
    overloads_ = std::make_unique<const OverloadSet>(operators_, Style::Schema);
    return;
  }
  const Style style = entry_->place == Place::Method ? Style::Method : Style::Function;
  auto inplace_overloads = overloads_named(entry_->inplace_overloads, style);
  auto overloads = overloads_named(entry_->overloads, style);
  if (overloads_) return;  // making them runs Python code, in which another thread got here first
  inplace_overloads_ = std::move(inplace_overloads);
  overloads_ = std::move(overloads);
}

/// Takes the `inplace` argument out of the call, be it a keyword or the last positional one.
PyObject* Function::try_call_with_inplace(const Call& call) const {
  std::vector<PyObject*> arguments(call.arguments, call.arguments + call.positional_count);
  size_t positional_count = call.positional_count;
  nb::list keywords;
  PyObject* inplace = nullptr;
  for (size_t i = 0; i < call.keyword_count(); ++i) {
    if (PyUnicode_CompareWithASCIIString(call.keyword(i), "inplace") == 0) {
      inplace = call.keyword_value(i);
    } else {
      keywords.append(nb::handle(call.keyword(i)));
      arguments.push_back(call.keyword_value(i));
    }
  }
  if (inplace == nullptr && positional_count > 0) {
    inplace = arguments[--positional_count];
    arguments.erase(arguments.begin() + static_cast<ptrdiff_t>(positional_count));
  }
  if (inplace == nullptr || !PyBool_Check(inplace)) return nullptr;
  const OverloadSet& overloads = inplace == Py_True ? *inplace_overloads_ : *overloads_;
  return overloads.try_call({arguments.data(), positional_count, nb::tuple(keywords).ptr()});
}

PyObject* Function::call_unmatched(const Call& call) const {
  if (inplace_overloads_ && !inplace_overloads_->empty()) {
    if (PyObject* result = try_call_with_inplace(call)) return result;
  }
  const bool hides_self = entry_ != nullptr && entry_->place == Place::Method &&
                          call.positional_count > 0 && is_tensor(call.arguments[0]);
  const std::string prefix =
      entry_ == nullptr ? str(operators_.front()->schema().name_space, ".") : "";
  std::string message = str(prefix, qualified_name(), ": cannot be called with (",
                            describe(call, hides_self ? 1 : 0), "). It accepts:");
  for_each_piece(doc(), '\n', [&](auto line) { message += str("\n  ", line); });
  // The classes are PyTorch's.
  throw_python(entry_ != nullptr ? PyExc_TypeError : PyExc_RuntimeError, message);
}

std::string Function::module() const {
  if (entry_ == nullptr) return str("aten_mini.ops.", operators_.front()->schema().name_space);
  if (entry_->place == Place::Linalg) return "aten_mini.linalg";
  if (entry_->place == Place::FFT) return "aten_mini.fft";
  if (entry_->place == Place::Special) return "aten_mini.special";
  return entry_->place == Place::NN ? "aten_mini.nn.functional" : "aten_mini";
}

std::string Function::name() const {
  if (entry_ != nullptr) return entry_->name;
  const Schema& schema = operators_.front()->schema();
  return is_overload_ ? str(schema.name, ".", overload_name(schema)) : schema.name;
}

std::string Function::qualified_name() const {
  return entry_ != nullptr && entry_->place == Place::Method ? str("Tensor.", name()) : name();
}

std::string Function::doc() const {
  if (entry_ != nullptr) return entry_->doc;
  std::string text;
  for (const Operator* op : operators_) text += str(text.empty() ? "" : "\n", op->schema().text);
  return text;
}

}  // namespace at::inline mini::python
