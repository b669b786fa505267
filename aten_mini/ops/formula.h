#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <aten_mini/core/macros.h>
#include <aten_mini/core/scalar_type.h>

// See Note [Exact floating point].
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
#error "Formulas give wrong results under -ffast-math and its parts: add -fno-fast-math after them"
#endif

// Note [Formulas]
// A formula is an empty struct whose call operator is a template over T: a number on a CUDA device,
// and a vector of numbers on the host. Its arguments are the operator's inputs and then its
// constants, all in the compute dtype. It returns a T or, if it is a predicate, a comparison
// or, where the answer is the same for every value of the dtype, a bool.
// If it says with `kConstants` how many constants it has, the host keeps them in registers.
//
// So a formula cannot branch on a value. It spells literals `T(3)`, and uses arithmetic,
// comparisons, `&&`, `||`, `!` and the functions below, unqualified, so that the vector layer's
// overloads are found. Integers wrap.

#ifdef __CUDACC__
#define AT_MATH(name) ::name
#else
#define AT_MATH(name) __builtin_##name  // spares every loop file <cmath>
#endif

namespace at::inline mini {
namespace detail {

[[noreturn]] AT_API void fail_division_by_zero();

#ifdef __CUDACC__
/// This thread's own flag, which its kernel clears first and reads last. See Note [Faults].
__device__ __forceinline__ bool& divided_by_zero() {
  __shared__ bool flags[1024];
  return flags[threadIdx.x];
}
#endif

template <class T>
struct ElementOf {
  using type = T;
};
template <class T>
  requires std::is_class_v<T>
struct ElementOf<T> {
  using type = typename T::Element;
};

template <size_t, class T>
using Repeat = T;

/// The number of Ts with which F can be called.
template <class F, class T, class... Arguments>
constexpr int count_arguments() {
  if constexpr (requires(const F& f, Arguments... arguments) { f(arguments...); }) {
    return sizeof...(Arguments);
  } else {
    static_assert(sizeof...(Arguments) < 8, "a formula must take only arguments of type T");
    if constexpr (sizeof...(Arguments) < 8) return count_arguments<F, T, T, Arguments...>();
  }
}

}  // namespace detail

namespace formula {

/// An optional base for a formula that uses nothing of elementary.h. Its results are the same at
/// every vector width, so tiny calls of it may use a narrower one. It is also taken to be cheap:
/// see Note [Loops on 16-bit floats].
struct Algebraic {};

/// The base of a formula that changes no bit of a float but its sign, and reads no other.
struct OnSignAlone : Algebraic {};

/// An optional base for a formula whose code is long. The host keeps one copy of it, and calls
/// that.
struct Lengthy {};

template <class T>
concept Number = std::is_arithmetic_v<T>;

/// The type of one lane of T.
template <class T>
using element_t = typename detail::ElementOf<T>::type;

template <class T>
inline constexpr bool is_floating = std::is_floating_point_v<element_t<T>>;

template <class T>
inline constexpr bool is_single = std::is_same_v<element_t<T>, float>;

/// How many arguments a formula takes.
template <class Formula, class T>
inline constexpr int arity = detail::count_arguments<Formula, T>();

/// The dtype in which a formula sees values of the common dtype. See Note [Reduction formulas].
template <class Formula>
AT_HOST_DEVICE constexpr ScalarType compute_dtype_for(ScalarType common) {
  if constexpr (requires { requires Formula::kCountsBools; }) {
    if (common == ScalarType::Bool) return ScalarType::Long;
  }
  return compute_dtype(common);
}

template <Number T>
AT_HOST_DEVICE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// Whether a comparison holds in some lane. It may spare work, but must not change a lane's result.
AT_HOST_DEVICE bool any(bool condition) { return condition; }

/// Applies a function of numbers to each lane, for what has no vector form.
template <class F, Number T, class... Rest>
AT_HOST_DEVICE T map_lanes(F function, T first, Rest... rest) {
  return function(first, rest...);
}

/// a * b + c, rounded once where the hardware can.
template <Number T>
AT_HOST_DEVICE T fma(T a, T b, T c) {
  if constexpr (std::is_same_v<T, float>) {
    return AT_MATH(fmaf)(a, b, c);
  } else if constexpr (std::is_same_v<T, double>) {
    return AT_MATH(fma)(a, b, c);
  } else {
    using Bits = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Bits>(a) * static_cast<Bits>(b) + static_cast<Bits>(c));
  }
}

template <Number T>
AT_HOST_DEVICE bool is_nan(T x) {
  return x != x;
}

/// NaN if either is.
template <Number T>
AT_HOST_DEVICE T minimum(T a, T b) {
  return b < a || is_nan(b) ? b : a;
}
template <Number T>
AT_HOST_DEVICE T maximum(T a, T b) {
  return b > a || is_nan(b) ? b : a;
}

/// NaN if x is. Cheaper than `minimum` and `maximum`, because a NaN bound is ignored.
template <Number T>
AT_HOST_DEVICE T clamp(T x, T low, T high) {
  const T raised = low > x ? low : x;
  return high < raised ? high : raised;
}

template <Number T>
AT_HOST_DEVICE T abs(T x) {
  if constexpr (std::is_same_v<T, float>) {
    return AT_MATH(fabsf)(x);
  } else if constexpr (std::is_same_v<T, double>) {
    return AT_MATH(fabs)(x);
  } else {
    return x > 0 ? x : static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(x));
  }
}

AT_HOST_DEVICE float floor(float x) { return AT_MATH(floorf)(x); }
AT_HOST_DEVICE double floor(double x) { return AT_MATH(floor)(x); }
AT_HOST_DEVICE float ceil(float x) { return AT_MATH(ceilf)(x); }
AT_HOST_DEVICE double ceil(double x) { return AT_MATH(ceil)(x); }
AT_HOST_DEVICE float trunc(float x) { return AT_MATH(truncf)(x); }
AT_HOST_DEVICE double trunc(double x) { return AT_MATH(trunc)(x); }
/// To the nearest integer, and ties to the even one.
AT_HOST_DEVICE float rint(float x) { return AT_MATH(rintf)(x); }
AT_HOST_DEVICE double rint(double x) { return AT_MATH(rint)(x); }
AT_HOST_DEVICE float sqrt(float x) { return AT_MATH(sqrtf)(x); }
AT_HOST_DEVICE double sqrt(double x) { return AT_MATH(sqrt)(x); }
AT_HOST_DEVICE float fmod(float a, float b) { return AT_MATH(fmodf)(a, b); }
AT_HOST_DEVICE double fmod(double a, double b) { return AT_MATH(fmod)(a, b); }
AT_HOST_DEVICE float copysign(float x, float sign) { return AT_MATH(copysignf)(x, sign); }
AT_HOST_DEVICE double copysign(double x, double sign) { return AT_MATH(copysign)(x, sign); }

/// The quotient of integers, rounded towards zero. The lowest value divided by -1 wraps. A zero
/// divisor raises on the host, and is reported later by a device.
template <Number T>
AT_HOST_DEVICE T quotient(T a, T b) {
  if (b == 0) {
#ifdef __CUDA_ARCH__
    detail::divided_by_zero() = true;
    return 0;
#else
    detail::fail_division_by_zero();
#endif
  }
  if constexpr (std::is_signed_v<T>) {
    if (b == -1) return static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(a));
  }
  return static_cast<T>(a / b);
}

/// By a number of bits from 0 up to the width of T.
template <Number T>
AT_HOST_DEVICE T shift_left(T x, T bits) {
  return static_cast<T>(static_cast<std::make_unsigned_t<T>>(x) << bits);
}
template <Number T>
AT_HOST_DEVICE T shift_right(T x, T bits) {
  return static_cast<T>(x >> bits);
}

/// An integer to a power that is not negative.
template <Number T>
AT_HOST_DEVICE T whole_power(T base, T exponent) {
  T power = 1;
  for (; exponent != 0; exponent >>= 1, base = fma(base, base, T(0))) {
    if ((exponent & 1) != 0) power = fma(power, base, T(0));
  }
  return power;
}

}  // namespace formula
}  // namespace at::inline mini

#undef AT_MATH
