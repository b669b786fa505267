#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/scalar.h>
#include <aten_mini/core/tensor_options.h>

// Note [Naming the operator]
// A check says what is wrong with which argument, and does not name its operator. The generated
// kernel of each operator catches an Error on its way out and puts its own name in front. The
// outermost wins, so the message names what the user called even when a composite's helper failed.

namespace at::inline mini {

class AT_API Error;
class AT_API IndexError;
class AT_API ValueError;
class AT_API TypeError;
class AT_API NotImplementedError;
class AT_API OutOfMemoryError;
class AT_API LinAlgError;

namespace detail {

/// One borrowed piece of a message. All formatting happens out of line.
struct MessagePart {
  enum class Kind : uint8_t { Text, Integer, Real, Complex, List, Device };

  MessagePart(const char* text) : MessagePart(std::string_view(text)) {}
  template <class T>
    requires std::is_convertible_v<const T&, std::string_view>
  MessagePart(const T& value) : kind(Kind::Text), text(value) {}
  template <class T>
    requires std::is_integral_v<T>
  MessagePart(T value) : kind(Kind::Integer), integer(static_cast<int64_t>(value)) {}
  MessagePart(double value) : kind(Kind::Real), real(value) {}
  template <class T>
    requires(std::is_class_v<T> && std::is_convertible_v<const T&, IntArrayRef>)
  MessagePart(const T& value) : kind(Kind::List), list(value) {}
  MessagePart(Complex<double> value) : kind(Kind::Complex), complex(value) {}
  MessagePart(Device value) : kind(Kind::Device), device(value) {}
  MessagePart(DeviceType value) : MessagePart(toString(value)) {}
  MessagePart(ScalarType value) : MessagePart(toString(value)) {}
  MessagePart(MemoryFormat value) : MessagePart(toString(value)) {}
  MessagePart(const Scalar& value)
      : MessagePart(value.isComplex()         ? MessagePart(value.toComplexDouble())
                    : value.isFloatingPoint() ? MessagePart(value.cast<double>())
                                              : MessagePart(value.cast<int64_t>())) {}

  Kind kind;
  union {
    std::string_view text;
    int64_t integer;
    double real;
    Complex<double> complex;
    IntArrayRef list;
    Device device;
  };
};

template <class E>
[[noreturn]] AT_API void throw_error(std::initializer_list<MessagePart> parts);

AT_API void emit_warning(std::initializer_list<MessagePart> parts);

[[noreturn]] AT_API void fail_complex_number(const char* argument);

/// Rethrows the exception being handled, as one raised by the operator `name`.
[[noreturn]] AT_API void rethrow_from(const char* name);

}  // namespace detail

/// Throws an E whose message joins the parts: text, numbers, shapes, dtypes and devices.
template <class E = Error, class... Parts>
[[noreturn]] AT_INLINE void fail(const Parts&... parts) {
  detail::throw_error<E>({detail::MessagePart(parts)...});
}

/// Fails unless `condition` holds. The parts are evaluated either way, so keep them cheap.
template <class E = Error, class... Parts>
AT_INLINE void check(bool condition, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    fail<E>(parts...);
  }
}

namespace detail {

/// For the Scalars of an operator that takes no complex numbers.
AT_INLINE void check_real(const Scalar& value, const char* argument) {
  if (value.isComplex()) [[unlikely]]
    fail_complex_number(argument);
}
AT_INLINE void check_real(const std::optional<Scalar>& value, const char* argument) {
  if (value) check_real(*value, argument);
}

}  // namespace detail

/// Hands a message to the warning handler.
template <class... Parts>
void warn(const Parts&... parts) {
  detail::emit_warning({detail::MessagePart(parts)...});
}

}  // namespace at::inline mini
