#include <utility>

#include "foreign_objects.h"
#include "from_data.h"
#include "named_operator.h"
#include "tensor_object.h"

// Python's operators on tensors. Each stands for the operator of a name.

namespace at::inline mini::python {
namespace {

template <OpId kId>
constinit NamedOperator named{kId};

template <OpId kId>
PyObject* unary(PyObject* self) {
  return named<kId>.try_call({self});
}

/// Takes a NumPy array as a tensor, and leaves operands of other kinds to their own classes.
AT_COLD PyObject* with_other_operand(NamedOperator& op, PyObject* left, PyObject* right) {
  PyObject*& other = is_tensor(left) ? right : left;
  if (!is_ndarray(other)) Py_RETURN_NOTIMPLEMENTED;
  const nb::object copy = nb::steal(wrap(tensor_from_data(other)));
  other = copy.ptr();
  PyObject* result = op.try_call({left, right});
  return result != nullptr ? result : Py_NewRef(Py_NotImplemented);
}

template <OpId kId>
PyObject* binary(PyObject* left, PyObject* right) {
  PyObject* result = named<kId>.try_call({left, right});
  return result != nullptr ? result : with_other_operand(named<kId>, left, right);
}

/// Puts the tensor first, so that `2 * a` finds the overload with a Scalar.
template <OpId kId>
PyObject* commutative(PyObject* left, PyObject* right) {
  if (!is_tensor(left)) std::swap(left, right);
  return binary<kId>(left, right);
}

template <OpId kId>
PyObject* power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  if (modulus != Py_None) Py_RETURN_NOTIMPLEMENTED;
  return binary<kId>(base, exponent);
}

PyObject* compare_operands(PyObject* self, PyObject* other, int comparison) {
  switch (comparison) {
    case Py_LT: return binary<OpId::lt_Tensor>(self, other);
    case Py_LE: return binary<OpId::le_Tensor>(self, other);
    case Py_GT: return binary<OpId::gt_Tensor>(self, other);
    case Py_GE: return binary<OpId::ge_Tensor>(self, other);
    case Py_EQ: return binary<OpId::eq_Tensor>(self, other);
    default: return binary<OpId::ne_Tensor>(self, other);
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
      slot<commutative<OpId::add_Tensor>>(Py_nb_add),
      slot<binary<OpId::sub_Tensor>>(Py_nb_subtract),
      slot<commutative<OpId::mul_Tensor>>(Py_nb_multiply),
      slot<binary<OpId::div_Tensor>>(Py_nb_true_divide),
      slot<binary<OpId::floor_divide>>(Py_nb_floor_divide),
      slot<binary<OpId::remainder_Tensor>>(Py_nb_remainder),
      slot<power<OpId::pow_Tensor_Tensor>>(Py_nb_power),
      slot<binary<OpId::matmul>>(Py_nb_matrix_multiply),
      slot<commutative<OpId::bitwise_and_Tensor>>(Py_nb_and),
      slot<commutative<OpId::bitwise_or_Tensor>>(Py_nb_or),
      slot<commutative<OpId::bitwise_xor_Tensor>>(Py_nb_xor),
      slot<binary<OpId::bitwise_left_shift_Tensor>>(Py_nb_lshift),
      slot<binary<OpId::bitwise_right_shift_Tensor>>(Py_nb_rshift),

      slot<binary<OpId::add__Tensor>>(Py_nb_inplace_add),
      slot<binary<OpId::sub__Tensor>>(Py_nb_inplace_subtract),
      slot<binary<OpId::mul__Tensor>>(Py_nb_inplace_multiply),
      slot<binary<OpId::div__Tensor>>(Py_nb_inplace_true_divide),
      slot<binary<OpId::floor_divide__Tensor>>(Py_nb_inplace_floor_divide),
      slot<binary<OpId::remainder__Tensor>>(Py_nb_inplace_remainder),
      slot<power<OpId::pow__Tensor>>(Py_nb_inplace_power),
      slot<binary<OpId::bitwise_and__Tensor>>(Py_nb_inplace_and),
      slot<binary<OpId::bitwise_or__Tensor>>(Py_nb_inplace_or),
      slot<binary<OpId::bitwise_xor__Tensor>>(Py_nb_inplace_xor),
      slot<binary<OpId::bitwise_left_shift__Tensor>>(Py_nb_inplace_lshift),
      slot<binary<OpId::bitwise_right_shift__Tensor>>(Py_nb_inplace_rshift),

      slot<unary<OpId::neg>>(Py_nb_negative),
      slot<unary<OpId::positive>>(Py_nb_positive),
      slot<unary<OpId::abs>>(Py_nb_absolute),
      slot<unary<OpId::bitwise_not>>(Py_nb_invert),
      slot<compare>(Py_tp_richcompare),
  };
  slots.insert(slots.end(), std::begin(arithmetic), std::end(arithmetic));
}

}  // namespace at::inline mini::python
