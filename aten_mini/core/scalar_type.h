#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <aten_mini/core/dtype_table.h>
#include <aten_mini/core/macros.h>

namespace at::inline mini {

/// The type of a tensor's elements. The numbers are dense, for tables, and are not PyTorch's.
enum class ScalarType : uint8_t {
#define AT_ROW(Name, ...) Name,
  AT_FOR_EACH_DTYPE(AT_ROW)
#undef AT_ROW
      Undefined,
};

inline constexpr int kNumScalarTypes = static_cast<int>(ScalarType::Undefined);

/// The dtype whose elements are of type T.
template <class T>
inline constexpr ScalarType dtype_of = ScalarType::Undefined;

namespace detail {

template <ScalarType Dtype>
struct ElementTypeOf;

}  // namespace detail

#define AT_ROW(Name, T, ...)                              \
  inline constexpr ScalarType k##Name = ScalarType::Name; \
  template <>                                             \
  inline constexpr ScalarType dtype_of<T> = k##Name;      \
  template <>                                             \
  struct detail::ElementTypeOf<k##Name> {                 \
    using type = T;                                       \
  };
AT_FOR_EACH_DTYPE(AT_ROW)
#undef AT_ROW

/// What a Python float and the quotient of two integers become.
inline constexpr ScalarType kDefaultFloat = kFloat;

namespace detail {

template <ScalarType Dtype>
using ElementType = typename ElementTypeOf<Dtype>::type;

enum class DtypeKind : uint8_t { Bool, Unsigned, Signed, Floating, Complex };

/// See Note [The table of dtypes].
struct DtypeRow {
  const char* name;
  size_t size;
  DtypeKind kind;
  int precision;
  int exported_as;
};

inline constexpr DtypeRow kDtypeRows[] = {
#define AT_ROW(Name, T, name, Kind, Compute, ...) {name, sizeof(T), DtypeKind::Kind, __VA_ARGS__},
    AT_FOR_EACH_DTYPE(AT_ROW)
#undef AT_ROW
};

/// `dtype` must not be Undefined.
constexpr const DtypeRow& row_of(ScalarType dtype) { return kDtypeRows[static_cast<int>(dtype)]; }

/// A column of the table in one word, with `bits` for each row. Reading it touches no memory, so a
/// device can do it too.
template <class F>
constexpr uint64_t pack_column(int bits, F column) {
  uint64_t word = 0;
  for (int i = 0; i < kNumScalarTypes; ++i) word |= uint64_t(column(kDtypeRows[i])) << (bits * i);
  return word;
}

constexpr uint32_t dtypes_of_kind(DtypeKind kind) {
  return pack_column(1, [kind](const DtypeRow& row) { return row.kind == kind; });
}

static_assert(3 * (kNumScalarTypes + 1) <= 64);
inline constexpr uint64_t kSizeExponents =
    pack_column(3, [](const DtypeRow& row) { return __builtin_ctzll(row.size); });

}  // namespace detail

/// A set of dtypes, one bit each. The named sets are the values of `dtypes` in operator YAML.
enum class Dtypes : uint32_t {  // NOLINT(performance-enum-size): it has room for more rows
  Bool = detail::dtypes_of_kind(detail::DtypeKind::Bool),
  Integer = detail::dtypes_of_kind(detail::DtypeKind::Unsigned) |
      detail::dtypes_of_kind(detail::DtypeKind::Signed),
  Integral = Integer | Bool,
  Floating = detail::dtypes_of_kind(detail::DtypeKind::Floating),
  Numeric = Integer | Floating,
  /// All that are real. See Note [Complex tensors].
  All = Numeric | Bool,
  Complex = detail::dtypes_of_kind(detail::DtypeKind::Complex),
  Any = All | Complex,
};

constexpr Dtypes operator|(Dtypes a, Dtypes b) {
  return static_cast<Dtypes>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// The dtypes of transforms and factorisations.
inline constexpr auto kFloatOrDouble =
    static_cast<Dtypes>(1U << static_cast<unsigned>(kFloat) | 1U << static_cast<unsigned>(kDouble));

AT_HOST_DEVICE constexpr bool contains(Dtypes set, ScalarType dtype) {
  return ((static_cast<unsigned>(set) >> static_cast<unsigned>(dtype)) & 1U) != 0;
}

AT_HOST_DEVICE constexpr size_t elementSize(ScalarType dtype) {
  return size_t{1} << ((detail::kSizeExponents >> (3 * static_cast<unsigned>(dtype))) & 7U);
}
AT_HOST_DEVICE constexpr bool isFloatingType(ScalarType dtype) {
  return contains(Dtypes::Floating, dtype);
}
AT_HOST_DEVICE constexpr bool isReducedFloatingType(ScalarType dtype) {
  return dtype == ScalarType::Half || dtype == ScalarType::BFloat16;
}
AT_HOST_DEVICE constexpr bool isComplexType(ScalarType dtype) {
  return contains(Dtypes::Complex, dtype);
}
AT_HOST_DEVICE constexpr bool isIntegralType(ScalarType dtype, bool include_bool) {
  return contains(include_bool ? Dtypes::Integral : Dtypes::Integer, dtype);
}

/// The dtype of the parts of a complex dtype. Any other stays.
constexpr ScalarType toRealValueType(ScalarType dtype) {
  return dtype == kComplexFloat ? kFloat : dtype == kComplexDouble ? kDouble : dtype;
}
/// complex128 for itself and float64, and complex64 for any other.
constexpr ScalarType toComplexType(ScalarType dtype) {
  return toRealValueType(dtype) == kDouble ? kComplexDouble : kComplexFloat;
}

/// The size of the largest element.
inline constexpr size_t kMaxElementSize = elementSize(kComplexDouble);

/// The dtype in which formulas see values of `dtype`.
AT_HOST_DEVICE constexpr ScalarType compute_dtype(ScalarType dtype) {
#define AT_ROW(Name, T, name, Kind, Compute, ...) \
  if (dtype == ScalarType::Name) return ScalarType::Compute;
  AT_FOR_EACH_DTYPE(AT_ROW)
#undef AT_ROW
  return dtype;
}

/// The largest finite value of a floating dtype.
AT_API double largest_finite(ScalarType dtype);

/// The dtype's name in Python, such as "float32".
AT_API const char* toString(ScalarType dtype);

/// Converts an element as a copy between dtypes does: the 16-bit floats pass through float, and a
/// float passes through a wide integer on its way to a narrow one, so that -1.0 is 255 in uint8.
/// A float that the wide integer cannot hold gives what the processor makes of it, as in PyTorch.
/// Only a complex number and a bool take account of an imaginary part.
template <class To, class From>
#ifdef __clang__
[[clang::no_sanitize("float-cast-overflow")]]
#endif
AT_HOST_DEVICE To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_complex_v<To> && is_complex_v<From>) {
    return To(convert<decltype(To::re)>(value.re), convert<decltype(To::im)>(value.im));
  } else if constexpr (is_complex_v<To>) {
    return To(convert<decltype(To::re)>(value), 0);
  } else if constexpr (is_complex_v<From> && std::is_same_v<To, bool>) {
    return value.re != 0 || value.im != 0;
  } else if constexpr (is_complex_v<From>) {
    return convert<To>(value.re);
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

/// Raises NotImplementedError, which lists the supported dtypes.
[[noreturn]] AT_API void fail_unsupported_dtype(ScalarType dtype, Dtypes supported);

/// Calls `visitor<T>()` with the unsigned type of that size, for work that only moves bits.
template <class F>
void visit_bits(int64_t element_size, F visitor) {
  switch (element_size) {
    case 1: return visitor.template operator()<uint8_t>();
    case 2: return visitor.template operator()<uint16_t>();
    case 4: return visitor.template operator()<uint32_t>();
    default: return visitor.template operator()<uint64_t>();
  }
}

/// The same for an operator that takes complex128, which no integer can hold.
template <class F>
void visit_any_bits(int64_t element_size, F visitor) {
  if (element_size == kMaxElementSize) return visitor.template operator()<Complex<uint64_t>>();
  visit_bits(element_size, visitor);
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
  switch (dtype) {
#define AT_ROW(Name, T, ...)                                                       \
  case k##Name:                                                                    \
    if constexpr (contains(Set, k##Name)) return visitor.template operator()<T>(); \
    break;
    AT_FOR_EACH_DTYPE(AT_ROW)
#undef AT_ROW
    case ScalarType::Undefined: break;
  }
  detail::fail_unsupported_dtype(dtype, Set);
}

}  // namespace at::inline mini
