#pragma once

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cuda/moves.h>

namespace at::inline mini::detail::gpu {

/// Reads the elements of a tensor of any dtype as integers in the same order. An integer is its own
/// key, both zeros of a float have the key 0, and NaN comes last. But for NaN, the key of an
/// element of up to four bytes fits in an int32.
class Keys {
 public:
  static constexpr int64_t kLast = INT64_MAX;

  explicit Keys(const TensorBase& tensor)
      : data_(tensor.raw_data()),
        size_(tensor.element_size()),
        is_bool_(tensor.dtype() == kBool),
        sign_(is_bool_ || tensor.dtype() == kByte ? 0 : uint64_t{1} << (8 * size_ - 1)) {
    if (tensor.is_floating_point()) Scalar(__builtin_huge_val()).store(&infinity_, tensor.dtype());
  }

  /// Of the element that lies `offset` bytes into the tensor.
  AT_HOST_DEVICE int64_t at(int64_t offset) const {
    const uint64_t bits = read_bits(data_ + offset, size_);
    if (is_bool_) return bits != 0 ? 1 : 0;
    if (infinity_ == 0) return static_cast<int64_t>((bits ^ sign_) - sign_);
    const uint64_t magnitude = bits & ~sign_;
    if (magnitude > infinity_) return kLast;
    return static_cast<int64_t>(magnitude == bits ? magnitude : 0 - magnitude);
  }

  /// Of element i of a contiguous tensor.
  AT_HOST_DEVICE int64_t operator[](int64_t i) const { return at(i * size_); }

  AT_HOST_DEVICE bool is_nan(int64_t key) const { return infinity_ != 0 && key == kLast; }

  /// Copies the element itself.
  AT_HOST_DEVICE void move_to(char* to, int64_t offset) const {
    move_bits(to, data_ + offset, size_);
  }

  AT_HOST_DEVICE int64_t element_size() const { return size_; }

 private:
  const char* data_;
  int64_t size_;
  bool is_bool_;
  uint64_t sign_;
  /// 0 unless the dtype is floating.
  uint64_t infinity_ = 0;
};

/// The number of i below `count` for which `holds(i)`, if those come first. It takes the steps of
/// the CPU's search, so that the two agree on any sequence.
template <class Test>
AT_HOST_DEVICE int64_t count_while(int64_t count, const Test& holds) {
  int64_t found = 0;
  while (count > 0) {
    const int64_t step = (count + 1) / 2;
    if (holds(found + step - 1)) found += step;
    count -= step;
  }
  return found;
}

}  // namespace at::inline mini::detail::gpu
