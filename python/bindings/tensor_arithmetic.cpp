#include <algorithm>

#include "foreign_objects.h"
#include "from_data.h"
#include "named_operator.h"
#include "tensor_object.h"

// Python's operators on tensors. Each stands for the operator of a name.

namespace at::inline mini::python {
namespace {

/// A string as a template argument.
template <size_t N>
struct Name {
  constexpr Name(const char (&literal)[N]) { std::copy_n(literal, N, text); }
  char text[N];
};

template <Name Qualified>
constinit NamedOperator named{Qualified.text};

template <Name Qualified>
PyObject* unary(PyObject* self) {
  return named<Qualified>.try_call({self});
}

/// Leaves operands of other kinds to their own classes.
template <Name Qualified>
PyObject* binary(PyObject* left, PyObject* right) {
  PyObject* result = named<Qualified>.try_call({left, right});
  return result != nullptr ? result : Py_NewRef(Py_NotImplemented);
}

/// Puts the tensor first, so that `2 * a` finds the overload with a Scalar.
template <Name Qualified>
PyObject* commutative(PyObject* left, PyObject* right) {
  if (!is_tensor(left)) std::swap(left, right);
  return binary<Qualified>(left, right);
}

template <Name Qualified>
PyObject* power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  if (modulus != Py_None) Py_RETURN_NOTIMPLEMENTED;
  return binary<Qualified>(base, exponent);
}

PyObject* positive(PyObject* self) {
  check(unwrap(self).dtype() != kBool, "unary + does not take a bool tensor");
  return Py_NewRef(self);
}

PyObject* compare_operands(PyObject* self, PyObject* other, int comparison) {
  switch (comparison) {
    case Py_LT: return binary<"aten::lt">(self, other);
    case Py_LE: return binary<"aten::le">(self, other);
    case Py_GT: return binary<"aten::gt">(self, other);
    case Py_GE: return binary<"aten::ge">(self, other);
    case Py_EQ: return binary<"aten::eq">(self, other);
    default: return binary<"aten::ne">(self, other);
  }
}

PyObject* compare(PyObject* self, PyObject* other, int comparison) {
  nb::object result = nb::steal(compare_operands(self, other, comparison));
  if (result.ptr() != Py_NotImplemented || !is_foreign_array(other)) {
    return result.release().ptr();
  }
  // The other library leaves a comparison to the tensor, and Python would then compare identities.
  const nb::object array = nb::steal(wrap(tensor_from_data(other)));
  return compare_operands(self, array.ptr(), comparison);
}

}  // namespace

void add_arithmetic_slots(TypeSlots& slots) {
  const PyType_Slot arithmetic[] = {
      slot<commutative<"aten::add">>(Py_nb_add),
      slot<binary<"aten::sub">>(Py_nb_subtract),
      slot<commutative<"aten::mul">>(Py_nb_multiply),
      slot<binary<"aten::div">>(Py_nb_true_divide),
      slot<binary<"aten::floor_divide">>(Py_nb_floor_divide),
      slot<binary<"aten::remainder">>(Py_nb_remainder),
      slot<power<"aten::pow">>(Py_nb_power),
      slot<binary<"aten::matmul">>(Py_nb_matrix_multiply),
      slot<commutative<"aten::bitwise_and">>(Py_nb_and),
      slot<commutative<"aten::bitwise_or">>(Py_nb_or),
      slot<commutative<"aten::bitwise_xor">>(Py_nb_xor),

      slot<binary<"aten::add_">>(Py_nb_inplace_add),
      slot<binary<"aten::sub_">>(Py_nb_inplace_subtract),
      slot<binary<"aten::mul_">>(Py_nb_inplace_multiply),
      slot<binary<"aten::div_">>(Py_nb_inplace_true_divide),
      slot<binary<"aten::floor_divide_">>(Py_nb_inplace_floor_divide),
      slot<binary<"aten::remainder_">>(Py_nb_inplace_remainder),
      slot<power<"aten::pow_">>(Py_nb_inplace_power),
      slot<binary<"aten::bitwise_and_">>(Py_nb_inplace_and),
      slot<binary<"aten::bitwise_or_">>(Py_nb_inplace_or),
      slot<binary<"aten::bitwise_xor_">>(Py_nb_inplace_xor),

      slot<unary<"aten::neg">>(Py_nb_negative),
      slot<positive>(Py_nb_positive),
      slot<unary<"aten::abs">>(Py_nb_absolute),
      slot<unary<"aten::bitwise_not">>(Py_nb_invert),
      slot<compare>(Py_tp_richcompare),
  };
  slots.insert(slots.end(), std::begin(arithmetic), std::end(arithmetic));
}

}  // namespace at::inline mini::python
