#pragma once

#include <aten_mini/core/scalar_type.h>

namespace at::inline mini {

/// A number that keeps its kind: bool, 64-bit integer, double, or complex with double parts.
class AT_API Scalar {
 public:
  constexpr Scalar() : Scalar(0) {}
  template <class T>
    requires std::is_integral_v<T>
  constexpr Scalar(T value)
      : integer_(static_cast<int64_t>(value)), type_(std::is_same_v<T, bool> ? kBool : kLong) {}
  constexpr Scalar(double value) : real_(value), type_(kDouble) {}
  template <class Z>
    requires std::is_floating_point_v<decltype(Z().imag())>
  constexpr Scalar(const Z& value)
      : real_(value.real()), imag_(value.imag()), type_(kComplexDouble) {}
  Scalar(Half value) : Scalar(static_cast<double>(value)) {}
  Scalar(BFloat16 value) : Scalar(static_cast<double>(value)) {}

  /// kBool, kLong, kDouble or kComplexDouble.
  constexpr ScalarType type() const { return type_; }
  constexpr bool isFloatingPoint() const { return type_ == kDouble; }
  constexpr bool isComplex() const { return type_ == kComplexDouble; }
  constexpr bool isBoolean() const { return type_ == kBool; }
  constexpr bool isIntegral(bool include_bool) const {
    return type_ == kLong || (include_bool && type_ == kBool);
  }

  /// Whether `dtype` holds the value without overflow. As in PyTorch, infinities and NaN fit any
  /// floating dtype, and a negative integer fits uint8 if its magnitude does. A complex
  /// number fits a real dtype only without an imaginary part.
  bool fits(ScalarType dtype) const;
  /// Raises unless the value fits `dtype`; `argument` names the value in the message.
  void check_fits(ScalarType dtype, const char* argument = "the value") const;

  /// The value converted as a tensor's element would be, without a check of its range.
  template <class T>
  T cast() const {
    if constexpr (is_complex_v<T> || std::is_same_v<T, bool>) {
      if (isComplex()) return convert<T>(Complex<double>(real_, imag_));
    }
    return type_ > kLong ? convert<T>(real_) : convert<T>(integer_);
  }
  /// The value as a T. Overflow is an error.
  template <class T>
  T to() const {
    if (dtype_of<T> == kDouble ? isComplex() : dtype_of<T> != type_) check_fits(dtype_of<T>);
    return cast<T>();
  }
  double toDouble() const { return to<double>(); }
  float toFloat() const { return to<float>(); }
  Complex<double> toComplexDouble() const { return cast<Complex<double>>(); }
  int64_t toLong() const { return to<int64_t>(); }
  int32_t toInt() const { return to<int32_t>(); }
  bool toBool() const { return cast<bool>(); }

  /// Reads or writes one element of `dtype` in host memory. Writing does not check the range.
  static Scalar load(const void* element, ScalarType dtype);
  void store(void* element, ScalarType dtype) const;

  /// The negated number. A bool counts as 0 or 1.
  constexpr Scalar operator-() const {
    if (isFloatingPoint()) return -real_;
    if (isComplex()) return Complex<double>(-real_, -imag_);
    return static_cast<int64_t>(0 - static_cast<uint64_t>(integer_));
  }

 private:
  union {
    int64_t integer_;
    double real_;
  };
  double imag_ = 0;
  ScalarType type_;
};

}  // namespace at::inline mini
