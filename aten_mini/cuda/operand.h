#pragma once

#include <aten_mini/core/scalar.h>
#include <aten_mini/cuda/launch.h>

// Reading and writing elements whose dtype is known only at run time, as values of a compute type
// T. See Note [Dtypes of an iterator].

#ifdef __CUDACC__
#define AT_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define AT_OUT_OF_LINE
#endif

namespace at::inline mini::detail::gpu {

/// A tensor in device memory, or one number.
struct Operand {
  static Operand tensor(char* data, ScalarType dtype, ScalarType via, ScalarType compute) {
    return {data, 0, dtype, via, dtype == compute && via == compute};
  }
  /// `value` rounded to `via`, and then in the dtype `compute`.
  static Operand number(const Scalar& value, ScalarType via, ScalarType compute) {
    uint64_t rounded = 0;
    value.store(&rounded, via);
    Operand result = {nullptr, rounded, compute, compute, true};
    if (via != compute) Scalar::load(&rounded, via).store(&result.bits, compute);
    return result;
  }

  /// Null for a number.
  char* data;
  /// A number, in the low bytes.
  uint64_t bits;
  ScalarType dtype;
  /// The dtype through which a value passes between `dtype` and the compute dtype.
  ScalarType via;
  /// Whether there is nothing to convert.
  bool is_plain;
};

template <class T>
AT_HOST_DEVICE T from_bits(uint64_t bits) {
  if constexpr (std::is_same_v<T, float>) {
    return float_of(static_cast<uint32_t>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return __builtin_bit_cast(double, bits);
  } else {
    return static_cast<T>(bits);
  }
}

/// With zeros above the value's own bits.
template <class T>
AT_HOST_DEVICE uint64_t to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return bits_of(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return __builtin_bit_cast(uint64_t, value);
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

/// The value of a float16 or a bfloat16.
AT_HOST_DEVICE float widen(uint16_t bits, ScalarType dtype) {
  if (dtype == ScalarType::BFloat16) return float_of(uint32_t{bits} << 16);
#ifdef __CUDA_ARCH__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  return half_to_float(bits);
#endif
}

/// The nearest float16 or bfloat16.
AT_HOST_DEVICE uint16_t narrow(float value, ScalarType dtype) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  uint16_t half;
  uint16_t brain;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(brain) : "f"(value));
  return dtype == ScalarType::BFloat16 ? brain : half;
#else
  return dtype == ScalarType::BFloat16 ? float_to_bfloat16(value) : float_to_half(value);
#endif
}

/// `value` after a trip through `via`, which is bool or has the compute type T.
template <class T>
AT_HOST_DEVICE T round_to(T value, ScalarType via) {
  if (via == ScalarType::Bool) return static_cast<T>(value != T(0));
  if constexpr (std::is_same_v<T, float>) {
    if (isReducedFloatingType(via)) return widen(narrow(value, via), via);
  } else if constexpr (std::is_same_v<T, int32_t>) {
    if (via == ScalarType::Char) return static_cast<int8_t>(value);
    if (via == ScalarType::Short) return static_cast<int16_t>(value);
  }
  return value;
}

template <class T>
AT_HOST_DEVICE T read(const char* address) {
  return *reinterpret_cast<const T*>(address);
}

template <class T>
AT_HOST_DEVICE void write(char* address, T value) {
  *reinterpret_cast<T*>(address) = value;
}

template <class T, class From>
AT_HOST_DEVICE T convert_via(From value, ScalarType via) {
  if (via == ScalarType::Bool) return static_cast<T>(value != From(0));
  return round_to(convert<T>(value), via);
}

template <class T>
AT_OUT_OF_LINE T load_converted(const char* address, ScalarType dtype, ScalarType via) {
  if (dtype == ScalarType::Double) return convert_via<T>(read<double>(address), via);
  if (isFloatingType(dtype)) {
    const bool is_wide = dtype == ScalarType::Float;
    return convert_via<T>(is_wide ? read<float>(address) : widen(read<uint16_t>(address), dtype),
                          via);
  }
  const int64_t integer = dtype == ScalarType::Long    ? read<int64_t>(address)
                          : dtype == ScalarType::Int   ? read<int32_t>(address)
                          : dtype == ScalarType::Short ? read<int16_t>(address)
                          : dtype == ScalarType::Char  ? read<int8_t>(address)
                                                       : read<uint8_t>(address);
  return convert_via<T>(integer, via);
}

template <class T>
AT_OUT_OF_LINE void store_converted(char* address, T value, ScalarType via, ScalarType dtype) {
  value = round_to(value, via);
  uint64_t bits = 0;
  if (dtype == ScalarType::Double) {
    bits = to_bits(static_cast<double>(value));
  } else if (isFloatingType(dtype)) {
    const auto single = static_cast<float>(value);
    bits = dtype == ScalarType::Float ? to_bits(single) : narrow(single, dtype);
  } else {
    bits = to_bits(dtype == ScalarType::Bool ? value != T(0) : static_cast<int64_t>(value));
  }
  const size_t size = elementSize(dtype);
  if (size == 8) return write(address, bits);
  if (size == 4) return write(address, static_cast<uint32_t>(bits));
  if (size == 2) return write(address, static_cast<uint16_t>(bits));
  write(address, static_cast<uint8_t>(bits));
}

/// The element that lies `offset` bytes into a tensor, or the number.
template <class T>
AT_HOST_DEVICE T load(const Operand& operand, int64_t offset) {
  if (operand.data == nullptr) return from_bits<T>(operand.bits);
  if (operand.is_plain) return read<T>(operand.data + offset);
  return load_converted<T>(operand.data + offset, operand.dtype, operand.via);
}

template <class T>
AT_HOST_DEVICE void store(const Operand& operand, int64_t offset, T value) {
  if (operand.is_plain) return write(operand.data + offset, value);
  store_converted(operand.data + offset, value, operand.via, operand.dtype);
}

}  // namespace at::inline mini::detail::gpu

#undef AT_OUT_OF_LINE
