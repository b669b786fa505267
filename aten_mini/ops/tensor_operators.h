#pragma once

#include <aten_mini/Functions.h>
#include <aten_mini/core/make_tensor.h>

// C++'s arithmetic operators, between tensors and between a tensor and a number.

namespace at::inline mini {
namespace detail {

template <class T>
concept TensorLike = std::is_same_v<T, Tensor>;

template <class T>
concept Operand = TensorLike<T> || std::is_convertible_v<T, Scalar>;

template <class A, class B>
concept Operands = Operand<A> && Operand<B> && (TensorLike<A> || TensorLike<B>);

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): used within one expression
inline const Tensor& as_tensor(const Tensor& tensor) { return tensor; }
inline Tensor as_tensor(const Scalar& number) { return Tensor(wrapped_number(number)); }

}  // namespace detail

template <class A, class B>
  requires detail::Operands<A, B>
Tensor operator+(const A& a, const B& b) {
  return add(detail::as_tensor(a), detail::as_tensor(b));
}
template <class A, class B>
  requires detail::Operands<A, B>
Tensor operator-(const A& a, const B& b) {
  return sub(detail::as_tensor(a), detail::as_tensor(b));
}
template <class A, class B>
  requires detail::Operands<A, B>
Tensor operator*(const A& a, const B& b) {
  return mul(detail::as_tensor(a), detail::as_tensor(b));
}
template <class A, class B>
  requires detail::Operands<A, B>
Tensor operator/(const A& a, const B& b) {
  return div(detail::as_tensor(a), detail::as_tensor(b));
}

inline Tensor& operator+=(const Tensor& a, const detail::Operand auto& b) { return a.add_(b); }
inline Tensor& operator-=(const Tensor& a, const detail::Operand auto& b) { return a.sub_(b); }
inline Tensor& operator*=(const Tensor& a, const detail::Operand auto& b) { return a.mul_(b); }
inline Tensor& operator/=(const Tensor& a, const detail::Operand auto& b) { return a.div_(b); }

}  // namespace at::inline mini
