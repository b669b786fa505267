#include "from_data.h"

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/structured/type_promotion.h>

#include "buffer.h"
#include "default_device.h"
#include "elements.h"
#include "foreign_objects.h"
#include "module.h"
#include "numbers.h"
#include "options.h"
#include "tensor_object.h"

// `aten_mini.tensor`.

namespace at::inline mini::python {
namespace {

using namespace nb::literals;

bool is_text(PyObject* object) { return PyUnicode_Check(object) || PyBytes_Check(object); }

/// A copy of an array that offers no buffer, through the other protocols.
AT_COLD Tensor copy_foreign_array(PyObject* object, std::optional<ScalarType> dtype,
                                  Device device) {
  const nb::object readable =
      nb::module_::import_("aten_mini._exchange").attr("readable")(nb::handle(object));
  if (is_tensor(readable.ptr())) return tensor_from_data(readable.ptr(), dtype, device);
  const auto buffer = Buffer::of(readable.ptr());
  if (!buffer || buffer->dtype() == ScalarType::Undefined) refuse_array("tensor", object);
  const ForeignArray array = buffer->array("tensor");
  return array.copy(dtype.value_or(array.dtype), device);
}

/// Reads numbers, tensors and arrays, and sequences of them to any depth, in row-major order. The
/// first branch sets the shape, and every other must agree with it.
class NestedReader {
 public:
  NestedReader(PyObject* data, std::optional<ScalarType> dtype) : requested_(dtype) {
    read(data, 0);
  }

  Tensor to_tensor() const {
    const ScalarType dtype = requested_.value_or(inferred_.value_or(kDefaultFloat));
    Tensor result(at::detail::allocate_contiguous(shape_, dtype, kCPU));
    // As in PyTorch, a value too large for a float becomes infinite, and for an integer an error.
    const bool checks_range = isIntegralType(dtype, /*include_bool=*/false);
    check<TypeError>(!isComplexType(inferred_.value_or(dtype)) || isComplexType(dtype),
                     "tensor: the data is complex, so dtype must be too, got ", dtype);
    visit_dtype<Dtypes::Any>(dtype, [&]<class T>() {
      T* element = reinterpret_cast<T*>(result.raw_data());
      for (const Scalar& value : values_) {
        if (checks_range) value.check_fits(dtype, "tensor: an element");
        *element++ = value.cast<T>();
      }
    });
    return result;
  }

 private:
  void read(PyObject* object, size_t depth) {
    if (PyFloat_CheckExact(object)) return add_number(float_value(object), kDefaultFloat, depth);
    if (PyBool_Check(object)) return add_number(object == Py_True, kBool, depth);
    if (PyLong_Check(object)) return add_number(integer(object), kLong, depth);
    if (is_tensor(object)) return add_tensor(on_host(unwrap(object), "tensor"), depth);
    if (!is_text(object)) {
      if (const auto scalar = read_array_scalar(object)) {
        return add_number(scalar->value, scalar->dtype, depth);
      }
      if (const auto buffer = Buffer::of(object); buffer && buffer->rank() > 0) {
        const ForeignArray array = buffer->array("tensor");
        return add_tensor(array.copy(array.dtype, kCPU), depth);
      }
      // NumPy's integers of the widths that there is no dtype for are read as numbers.
      const bool is_numpy_integer = !has_heap_type(object) && PyIndex_Check(object) != 0;
      if (!is_numpy_integer && is_foreign_array(object)) {
        return add_tensor(copy_foreign_array(object, std::nullopt, kCPU), depth);
      }
      if (const auto number = read_number(object, Match::Loose)) {
        return add_number(*number, number->isBoolean() ? kLong : dtype_of_number(number->type()),
                          depth);
      }
      if (is_foreign_array(object)) refuse_array("tensor", object);
      if (PySequence_Check(object) != 0) return add_sequence(object, depth);
    }
    fail<TypeError>("tensor: expected a number, a sequence, an array or a Tensor, got ",
                    type_name(object));
  }

  Scalar integer(PyObject* object) const {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow == 0) return value;
    if (isIntegralType(requested_.value_or(kLong), true)) detail::fail_integer_overflow();
    const double real = PyLong_AsDouble(object);
    if (PyErr_Occurred() != nullptr) throw_pending();
    return real;
  }

  void add_sequence(PyObject* sequence, size_t depth) {
    const Py_ssize_t size = PySequence_Size(sequence);
    if (size < 0) throw_pending();
    expect_size(size, depth);
    if (size == 0) expect_end(depth + 1);
    for (Py_ssize_t i = 0; i < size; ++i) {
      signals_.count_item();
      read(owned(PySequence_GetItem(sequence, i)).ptr(), depth + 1);
    }
  }

  void add_number(const Scalar& value, ScalarType dtype, size_t depth) {
    expect_end(depth);
    promote(dtype);
    values_.push_back(value);
  }

  void add_tensor(const Tensor& tensor, size_t depth) {
    for (const int64_t size : tensor.sizes()) expect_size(size, depth++);
    expect_end(depth);
    promote(tensor.dtype());
    const Tensor dense = tensor.contiguous();
    for (int64_t i = 0; i < dense.numel(); ++i) {
      values_.push_back(Scalar::load(dense.raw_data() + i * dense.element_size(), dense.dtype()));
    }
  }

  void expect_size(int64_t size, size_t depth) {
    if (!has_shape_) {
      check<ValueError>(depth < kMaxDims, "tensor: the data is nested more than ", kMaxDims,
                        " deep");
      shape_.push_back(size);
      return;
    }
    check<ValueError>(depth < shape_.size(), "tensor: expected a number at depth ", depth,
                      ", got a sequence");
    check<ValueError>(size == shape_[depth], "tensor: expected a sequence of length ",
                      shape_[depth], " at depth ", depth, ", got one of length ", size);
  }

  void expect_end(size_t depth) {
    if (!std::exchange(has_shape_, true)) {
      values_.reserve(static_cast<size_t>(checked_numel(shape_)));
    }
    if (depth == shape_.size()) return;
    fail<ValueError>("tensor: expected a sequence of length ", shape_[depth], " at depth ", depth,
                     ", got a number");
  }

  void promote(ScalarType dtype) {
    if (inferred_ != dtype) inferred_ = inferred_ ? promote_types(*inferred_, dtype) : dtype;
  }

  std::optional<ScalarType> requested_;
  std::optional<ScalarType> inferred_;
  DimVector shape_;
  bool has_shape_ = false;
  std::vector<Scalar> values_;
  SignalCheck signals_;
};

nb::object tensor(nb::handle data, nb::handle dtype, nb::handle device, nb::handle requires_grad,
                  bool pin_memory) {
  check_no_gradient(requires_grad.ptr());
  check<NotImplementedError>(!pin_memory, "tensor: pinned memory is not supported");
  const auto new_dtype = dtype.is_none() ? std::nullopt : std::optional(dtype_argument(dtype));
  const auto new_device =
      device.is_none() ? default_device() : std::optional(device_argument(device));
  return nb::steal(wrap(tensor_from_data(data.ptr(), new_dtype, new_device)));
}

}  // namespace

Tensor tensor_from_data(PyObject* data, std::optional<ScalarType> dtype,
                        std::optional<Device> device) {
  if (is_tensor(data)) {
    const Tensor& source = unwrap(data);
    return source.to(device.value_or(source.device()), dtype.value_or(source.dtype()),
                     /*non_blocking=*/false, /*copy=*/true);
  }
  const Device target = device.value_or(Device(kCPU));
  if (const auto buffer = is_text(data) ? nullptr : Buffer::of(data);
      buffer && buffer->rank() > 0) {
    const ForeignArray array = buffer->array("tensor");
    return array.copy(dtype.value_or(array.dtype), target);
  }
  if (has_heap_type(data) && is_foreign_array(data) && declared_rank(data) > 0) {
    return copy_foreign_array(data, dtype, target);
  }
  const Tensor result = NestedReader(data, dtype).to_tensor();
  return result.to(target, result.dtype());
}

void bind_from_data(nb::module_& module) {
  module.def("tensor", tensor, "data"_a.none(), nb::kw_only(), "dtype"_a = nb::none(),
             "device"_a = nb::none(), "requires_grad"_a = false, "pin_memory"_a = false,
             "A new tensor with a copy of a number, nested sequences, an array or a tensor.");
}

}  // namespace at::inline mini::python
