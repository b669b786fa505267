#include "arguments.h"

#include <algorithm>

#include "generator_object.h"
#include "options.h"

namespace at::inline mini::python {
namespace {

/// The items of a list or a tuple, safe from Python code that changes the list meanwhile.
nb::object snapshot(Frame& frame, PyObject* sequence) {
  if (PyTuple_Check(sequence)) return nb::borrow(sequence);
  frame.expect_python_code();  // of the garbage collector
  return owned(PyList_AsTuple(sequence));
}

/// Fills `values` with `read(item(i))`.
template <class T, class Item, class Read>
AT_INLINE std::optional<ArrayRef<T>> read_each(T* values, size_t count, Item item, Read read,
                                               Match match) {
  for (size_t i = 0; i < count; ++i) {
    const auto value = read(item(i), match);
    if (!value) return std::nullopt;
    values[i] = *value;
  }
  return ArrayRef<T>(values, count);
}

/// Reads a list of numbers, or one number that stands for `repeats` equal ones.
template <class T, class Allocate, class Read>
std::optional<ArrayRef<T>> read_list(Frame& frame, PyObject* object, size_t repeats,
                                     Allocate allocate, Read read, Match match) {
  if (!is_list_or_tuple(object)) {
    const auto value = repeats > 0 ? read(object, match) : std::nullopt;
    if (!value) return std::nullopt;
    T* values = allocate(repeats);
    std::fill_n(values, repeats, *value);
    return ArrayRef<T>(values, repeats);
  }
  const nb::object items = snapshot(frame, object);
  const auto count = static_cast<size_t>(tuple_size(items.ptr()));
  const auto item = [&](size_t i) { return tuple_item(items.ptr(), static_cast<Py_ssize_t>(i)); };
  return read_each(allocate(count), count, item, read, match);
}

/// `Entry` is Tensor, or an optional one.
template <class Entry>
std::optional<ArrayRef<Entry>> read_tensors(Frame& frame, size_t index, bool is_written,
                                            PyObject* object) {
  if (!is_list_or_tuple(object)) return std::nullopt;
  constexpr bool kOptional = !std::is_same_v<Entry, Tensor>;
  PyObject* items = frame.keep(snapshot(frame, object)).ptr();
  auto& entries = frame.keep(std::vector<Entry>(static_cast<size_t>(tuple_size(items))));
  for (size_t i = 0; i < entries.size(); ++i) {
    PyObject* item = tuple_item(items, static_cast<Py_ssize_t>(i));
    if (kOptional && item == Py_None) continue;
    if (!is_tensor(item)) return std::nullopt;
    entries[i] = unwrap(item);
    if constexpr (kOptional) {
      frame.add_list_entry(index, item, *entries[i], is_written);
    } else {
      frame.add_list_entry(index, item, entries[i], is_written);
    }
  }
  return ArrayRef<Entry>(entries);
}

std::optional<std::string_view> read_string(PyObject* object) {
  if (!PyUnicode_Check(object)) return std::nullopt;
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(object, &size);
  if (text == nullptr) throw_pending();
  return std::string_view(text, static_cast<size_t>(size));
}

AT_COLD bool bind_generator(Frame& frame, size_t index, bool is_optional, PyObject* object) {
  auto& generator = frame.keep(std::optional<Generator>());
  if (!is_optional || object != Py_None) {
    if (!nb::isinstance<GeneratorObject>(object) || !nb::inst_ready(object)) return false;
    generator = nb::inst_ptr<GeneratorObject>(object)->generator;
    frame.add_key(generator);
  }
  frame.point_to(index, is_optional ? static_cast<const void*>(&generator) : &*generator);
  return true;
}

template <class T>
struct OptionalOf {
  using type = std::optional<T>;
};
template <class T>
  requires std::is_arithmetic_v<T>
struct OptionalOf<ArrayRef<T>> {
  using type = OptionalArrayRef<T>;
};

/// Stores the result of `read()`, a std::optional, in the type that the argument has.
template <class Read>
AT_INLINE bool store(Frame& frame, size_t index, bool is_optional, PyObject* object, Read read) {
  using Optional = typename OptionalOf<typename decltype(read())::value_type>::type;
  if (is_optional && object == Py_None) {
    frame.set(index, Optional());
    return true;
  }
  const auto value = read();
  if (!value) return false;
  if (is_optional) {
    // NOLINTNEXTLINE(bugprone-optional-value-conversion): for a list the two types differ
    frame.set(index, Optional(*value));
  } else {
    frame.set(index, *value);
  }
  return true;
}

}  // namespace

bool bind_in_place_of_tensor(Frame& frame, const Parameter& parameter, PyObject* object,
                             Match match) {
  if (parameter.is_optional && object == Py_None) {
    frame.point_to(parameter.index, &at::detail::kNoTensor.value);
    return true;
  }
  const auto number = parameter.takes_number ? read_number(object, match) : std::nullopt;
  if (number) frame.set_wrapped_number(parameter.index, *number);
  return number.has_value();
}

bool bind_value(Frame& frame, const Parameter& parameter, PyObject* object, Match match) {
  const size_t index = parameter.index;
  const auto bind = [&](auto read) {
    return store(frame, index, parameter.is_optional, object, read);
  };
  switch (parameter.type) {
    case SchemaType::Scalar: return bind([&] { return read_number(object, match); });
    case SchemaType::Int: return bind([&] { return read_integer(object, match); });
    case SchemaType::Float: return bind([&] { return read_real(object, match); });
    case SchemaType::Bool: return bind([&] { return read_bool(object, match); });
    case SchemaType::String: return bind([&] { return read_string(object); });
    case SchemaType::ScalarType: return bind([&] { return read_dtype(object); });
    case SchemaType::Layout: return bind([&] { return read_layout(object); });
    case SchemaType::MemoryFormat: return bind([&] { return read_memory_format(object); });
    case SchemaType::Device:
      return bind([&] {
        const auto device = read_device(object);
        frame.add_key(device);
        return device;
      });
    case SchemaType::IntList:
      if (parameter.takes_none && object == Py_None) return true;  // the default stays
      return bind([&] {
        const auto allocate = [&](size_t count) { return frame.allocate_integers(count); };
        return read_list<int64_t>(frame, object, parameter.list_size, allocate, read_integer,
                                  match);
      });
    case SchemaType::FloatList:
      return bind([&] {
        const auto allocate = [&](size_t n) { return frame.keep(std::vector<double>(n)).data(); };
        return read_list<double>(frame, object, parameter.list_size, allocate, read_real, match);
      });
    case SchemaType::TensorList:
      return bind([&] { return read_tensors<Tensor>(frame, index, parameter.is_written, object); });
    case SchemaType::OptionalTensorList:
      return bind([&] { return read_tensors<std::optional<Tensor>>(frame, index, false, object); });
    case SchemaType::Generator: return bind_generator(frame, index, parameter.is_optional, object);
    case SchemaType::Tensor: break;
  }
  return false;
}

bool bind_varargs(Frame& frame, const Parameter& parameter, ArrayRef<PyObject*> objects,
                  Match match) {
  return store(frame, parameter.index, parameter.is_optional, nullptr, [&] {
    const auto item = [&](size_t i) { return objects[i]; };
    return read_each(frame.allocate_integers(objects.size()), objects.size(), item, read_integer,
                     match);
  });
}

}  // namespace at::inline mini::python
