#pragma once

#include <aten_mini/Functions.h>
#include <aten_mini/core/make_tensor.h>

// C++'s operators, between tensors and between a tensor and a number.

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

#define AT_BINARY_OPERATOR(symbol, function)                     \
  template <class A, class B>                                    \
    requires detail::Operands<A, B>                              \
  Tensor operator symbol(const A& a, const B& b) {               \
    return function(detail::as_tensor(a), detail::as_tensor(b)); \
  }

AT_BINARY_OPERATOR(+, add)
AT_BINARY_OPERATOR(-, sub)
AT_BINARY_OPERATOR(*, mul)
AT_BINARY_OPERATOR(/, div)
AT_BINARY_OPERATOR(%, remainder)
AT_BINARY_OPERATOR(&, bitwise_and)
AT_BINARY_OPERATOR(|, bitwise_or)
AT_BINARY_OPERATOR(^, bitwise_xor)
AT_BINARY_OPERATOR(==, eq)
AT_BINARY_OPERATOR(!=, ne)
AT_BINARY_OPERATOR(<, lt)
AT_BINARY_OPERATOR(<=, le)
AT_BINARY_OPERATOR(>, gt)
AT_BINARY_OPERATOR(>=, ge)

#undef AT_BINARY_OPERATOR

inline Tensor operator-(const Tensor& a) { return neg(a); }
inline Tensor operator~(const Tensor& a) { return bitwise_not(a); }

inline Tensor& operator+=(const Tensor& a, const detail::Operand auto& b) { return a.add_(b); }
inline Tensor& operator-=(const Tensor& a, const detail::Operand auto& b) { return a.sub_(b); }
inline Tensor& operator*=(const Tensor& a, const detail::Operand auto& b) { return a.mul_(b); }
inline Tensor& operator/=(const Tensor& a, const detail::Operand auto& b) { return a.div_(b); }
inline Tensor& operator&=(const Tensor& a, const detail::Operand auto& b) {
  return a.bitwise_and_(b);
}
inline Tensor& operator|=(const Tensor& a, const detail::Operand auto& b) {
  return a.bitwise_or_(b);
}
inline Tensor& operator^=(const Tensor& a, const detail::Operand auto& b) {
  return a.bitwise_xor_(b);
}

}  // namespace at::inline mini
