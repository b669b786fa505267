#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <aten_mini/core/half.h>
#include <aten_mini/core/macros.h>

namespace at::inline mini {

/// The type of a tensor's elements. The numbers are dense, for tables, and are not PyTorch's.
enum class ScalarType : uint8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  Bool,
  BFloat16,
  Undefined,
};

inline constexpr int kNumScalarTypes = static_cast<int>(ScalarType::Undefined);

inline constexpr ScalarType kByte = ScalarType::Byte;
inline constexpr ScalarType kChar = ScalarType::Char;
inline constexpr ScalarType kShort = ScalarType::Short;
inline constexpr ScalarType kInt = ScalarType::Int;
inline constexpr ScalarType kLong = ScalarType::Long;
inline constexpr ScalarType kHalf = ScalarType::Half;
inline constexpr ScalarType kFloat = ScalarType::Float;
inline constexpr ScalarType kDouble = ScalarType::Double;
inline constexpr ScalarType kBool = ScalarType::Bool;
inline constexpr ScalarType kBFloat16 = ScalarType::BFloat16;

/// What a Python float and the quotient of two integers become.
inline constexpr ScalarType kDefaultFloat = kFloat;

/// A set of dtypes, one bit each. The named sets are the values of `dtypes` in operator YAML.
enum class Dtypes : uint16_t {
  Bool = 0x100,
  Integer = 0x01f,
  Integral = Integer | Bool,
  Floating = 0x2e0,
  Numeric = Integer | Floating,
  All = Numeric | Bool,
};

constexpr Dtypes operator|(Dtypes a, Dtypes b) {
  return static_cast<Dtypes>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

AT_HOST_DEVICE constexpr bool contains(Dtypes set, ScalarType dtype) {
  return ((static_cast<unsigned>(set) >> static_cast<unsigned>(dtype)) & 1U) != 0;
}

AT_HOST_DEVICE constexpr size_t elementSize(ScalarType dtype) {
  // One hexadecimal digit a dtype, the first at the right.
  return (0x12184284211ULL >> (4 * static_cast<unsigned>(dtype))) & 0xfU;
}
AT_HOST_DEVICE constexpr bool isFloatingType(ScalarType dtype) {
  return contains(Dtypes::Floating, dtype);
}
AT_HOST_DEVICE constexpr bool isReducedFloatingType(ScalarType dtype) {
  return dtype == ScalarType::Half || dtype == ScalarType::BFloat16;
}
AT_HOST_DEVICE constexpr bool isIntegralType(ScalarType dtype, bool include_bool) {
  return contains(include_bool ? Dtypes::Integral : Dtypes::Integer, dtype);
}

/// The dtype in which formulas see values of `dtype`. There are five, which bounds the number of
/// loops: uint8 (also for bool), int32 (also for int8 and int16), int64, float32 (also for the
/// 16-bit floats) and float64.
AT_HOST_DEVICE constexpr ScalarType compute_dtype(ScalarType dtype) {
  switch (dtype) {
    case ScalarType::Bool: return ScalarType::Byte;
    case ScalarType::Char:
    case ScalarType::Short: return ScalarType::Int;
    case ScalarType::Half:
    case ScalarType::BFloat16: return ScalarType::Float;
    default: return dtype;
  }
}

/// The largest finite value of a floating dtype.
AT_API double largest_finite(ScalarType dtype);

/// The dtype's name in Python, such as "float32".
AT_API const char* toString(ScalarType dtype);

/// The dtype whose elements are of type T.
template <class T>
inline constexpr ScalarType dtype_of = std::is_same_v<T, uint8_t>    ? kByte
                                       : std::is_same_v<T, int8_t>   ? kChar
                                       : std::is_same_v<T, int16_t>  ? kShort
                                       : std::is_same_v<T, int32_t>  ? kInt
                                       : std::is_same_v<T, int64_t>  ? kLong
                                       : std::is_same_v<T, Half>     ? kHalf
                                       : std::is_same_v<T, float>    ? kFloat
                                       : std::is_same_v<T, double>   ? kDouble
                                       : std::is_same_v<T, bool>     ? kBool
                                       : std::is_same_v<T, BFloat16> ? kBFloat16
                                                                     : ScalarType::Undefined;

/// Converts an element as a copy between dtypes does: the 16-bit floats pass through float, and a
/// float passes through a wide integer on its way to a narrow one, so that -1.0 is 255 in uint8.
/// A float that the wide integer cannot hold gives what the processor makes of it, as in PyTorch.
template <class To, class From>
#ifdef __clang__
[[clang::no_sanitize("float-cast-overflow")]]
#endif
AT_HOST_DEVICE To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_class_v<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (std::is_class_v<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != From(0);
  } else if constexpr (std::is_floating_point_v<From> && sizeof(To) < sizeof(int32_t)) {
    return static_cast<To>(static_cast<int32_t>(value));
  } else {
    return static_cast<To>(value);
  }
}

namespace detail {

/// The element type that stands for a compute dtype.
template <ScalarType Dtype>
using ComputeType = std::conditional_t<
    Dtype == kFloat, float,
    std::conditional_t<Dtype == kDouble, double,
                       std::conditional_t<Dtype == kLong, int64_t,
                                          std::conditional_t<Dtype == kInt, int32_t, uint8_t>>>>;

/// Raises NotImplementedError, which lists the supported dtypes.
[[noreturn]] AT_API void fail_unsupported_dtype(ScalarType dtype, Dtypes supported);

template <Dtypes Set, class F, class T, class... Rest>
AT_INLINE decltype(auto) visit_among(ScalarType dtype, F& visitor) {
  if constexpr (!contains(Set, dtype_of<T>)) {
    return visit_among<Set, F, Rest...>(dtype, visitor);
  } else if constexpr ((contains(Set, dtype_of<Rest>) || ...)) {
    if (dtype == dtype_of<T>) return visitor.template operator()<T>();
    return visit_among<Set, F, Rest...>(dtype, visitor);
  } else {
    if (dtype != dtype_of<T>) fail_unsupported_dtype(dtype, Set);
    return visitor.template operator()<T>();
  }
}

}  // namespace detail

/// Raises NotImplementedError unless `dtype` is among the `supported`.
inline void check_dtype(ScalarType dtype, Dtypes supported) {
  if (!contains(supported, dtype)) detail::fail_unsupported_dtype(dtype, supported);
}

/// Calls `visitor<T>()` with the element type of `dtype`, which must be in `Set`:
///
///     visit_dtype<Dtypes::Floating>(t.scalar_type(), [&]<class T>() { ... });
template <Dtypes Set = Dtypes::All, class F>
AT_INLINE decltype(auto) visit_dtype(ScalarType dtype, F visitor) {
  return detail::visit_among<Set, F, float, double, int64_t, int32_t, bool, uint8_t, BFloat16, Half,
                             int16_t, int8_t>(dtype, visitor);
}

}  // namespace at::inline mini
