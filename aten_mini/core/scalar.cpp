#include <cstring>
#include <limits>

#include <aten_mini/core/check.h>
#include <aten_mini/core/scalar.h>

namespace at::inline mini {

bool Scalar::fits(ScalarType dtype) const {
  if (dtype == kBool) return true;
  if (isComplex() || isComplexType(dtype)) [[unlikely]] {
    const ScalarType part = toRealValueType(dtype);
    return Scalar(cast<double>()).fits(part) &&
           (part == dtype ? imag_ == 0 : Scalar(imag_).fits(part));
  }
  if (isFloatingType(dtype)) {
    const double magnitude = __builtin_fabs(cast<double>());
    return !(magnitude > largest_finite(dtype)) || __builtin_isinf(magnitude) != 0;
  }
  return visit_dtype<Dtypes::Integer>(dtype, [&]<class T>() {
    constexpr int64_t kMin = std::numeric_limits<T>::min();
    constexpr int64_t kMax = std::numeric_limits<T>::max();
    if (!isFloatingPoint()) return integer_ <= kMax && integer_ >= (kMin == 0 ? -kMax : kMin);
    // The largest int64 rounds up to 2^63 as a double.
    return real_ >= static_cast<double>(kMin) && real_ <= static_cast<double>(kMax) &&
           real_ < 0x1p63;
  });
}

void Scalar::check_fits(ScalarType dtype, const char* argument) const {
  if (fits(dtype)) return;
  check(imag_ == 0 || isComplexType(dtype), argument, " must be real, got the complex ", *this);
  fail(argument, " must fit ", dtype, " without overflow, got ", *this);
}

Scalar Scalar::load(const void* element, ScalarType dtype) {
  // Foreign memory may hold any byte in a bool.
  if (dtype == kBool) return *static_cast<const uint8_t*>(element) != 0;
  return visit_dtype<Dtypes::Numeric | Dtypes::Complex>(dtype, [&]<class T>() {
    T value;
    std::memcpy(&value, element, sizeof(T));
    return Scalar(value);
  });
}

void Scalar::store(void* element, ScalarType dtype) const {
  visit_dtype<Dtypes::Any>(dtype, [&]<class T>() {
    const T value = cast<T>();
    std::memcpy(element, &value, sizeof(T));
  });
}

}  // namespace at::inline mini
