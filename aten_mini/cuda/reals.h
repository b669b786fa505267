#pragma once

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cuda/operand.h>

// Quicker than an Operand, for kernels on floating-point tensors alone.

namespace at::inline mini::detail::gpu {

/// What the elements of a tensor with this storage type are computed in.
template <class Stored>
using Real = std::conditional_t<std::is_same_v<Stored, double>, double, float>;

/// A tensor of doubles, of floats, or of either of the 16-bit floats as `uint16_t`.
template <class Stored>
struct Reals {
  Reals(const TensorBase& tensor)
      : data(tensor.defined() ? tensor.raw_data() : nullptr),
        dtype(tensor.defined() ? tensor.dtype() : kFloat) {}

  /// Offsets are in bytes.
  AT_HOST_DEVICE Real<Stored> operator[](int64_t offset) const {
    if constexpr (sizeof(Stored) == 2) {
      return widen(read<uint16_t>(data + offset), dtype);
    } else {
      return read<Stored>(data + offset);
    }
  }

  AT_HOST_DEVICE void set(int64_t offset, Real<Stored> value) const {
    if constexpr (sizeof(Stored) == 2) {
      write(data + offset, narrow(value, dtype));
    } else {
      write(data + offset, value);
    }
  }

  /// For a tensor that may be absent, and that may have floats beside 16-bit ones.
  AT_HOST_DEVICE Real<Stored> parameter(int64_t offset, Real<Stored> absent) const {
    if (data == nullptr) return absent;
    return sizeof(Stored) == 2 && dtype == kFloat ? read<float>(data + offset) : (*this)[offset];
  }

  char* data;
  ScalarType dtype;
};

/// Calls a template lambda with the storage type of a floating dtype.
template <class Visitor>
void visit_stored(ScalarType dtype, const Visitor& visitor) {
  if (dtype == kDouble) return visitor.template operator()<double>();
  if (dtype == kFloat) return visitor.template operator()<float>();
  visitor.template operator()<uint16_t>();
}

}  // namespace at::inline mini::detail::gpu
