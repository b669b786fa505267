#pragma once

#include <cstdint>
#include <optional>

#include <aten_mini/core/scalar_type.h>

namespace at::inline mini::detail {

/// The number of input positions to each output position: from the scale if a positive one is
/// given, else from the sizes.
inline double upsample_step(int64_t input_size, int64_t output_size, std::optional<double> scale,
                            ScalarType dtype) {
  // The bound changes no index, and keeps an infinite step from meeting position 0.
  if (scale.has_value() && *scale > 0) return __builtin_fmin(1 / *scale, 0x1p64);
  if (dtype == kDouble) return static_cast<double>(input_size) / static_cast<double>(output_size);
  return static_cast<float>(input_size) / static_cast<float>(output_size);
}

/// The one rule by which nearest upsampling and its backward pick an input position, on every
/// backend. It is PyTorch's, roundings included: the product is taken in the compute dtype, and
/// rounded to float32 before its floor. It never decreases as the output position grows.
class NearestIndex {
 public:
  /// `step` is the number of input positions to each output position. The "exact" operators go by
  /// the centre of an output position, and the others by its start.
  AT_HOST_DEVICE NearestIndex(double step, int64_t input_size, ScalarType dtype,
                              bool by_centre = false)
      : step_(step),
        shift_(by_centre ? 0.5F : 0),
        last_(input_size - 1),
        in_double_(dtype == ScalarType::Double) {}

  AT_HOST_DEVICE int64_t operator()(int64_t output) const {
    const float position = in_double_
                               ? static_cast<float>((static_cast<double>(output) + shift_) * step_)
                               : (static_cast<float>(output) + shift_) * static_cast<float>(step_);
    if (position >= 0x1p63F) return last_;
    const auto input = static_cast<int64_t>(position);
    return input < last_ ? input : last_;
  }

  /// The first output position that reads `input` or beyond; `output_size` if none does.
  AT_HOST_DEVICE int64_t first_reader(int64_t input, int64_t output_size) const {
    int64_t low = 0;
    int64_t high = output_size;
    while (low < high) {
      const int64_t middle = low + (high - low) / 2;
      if ((*this)(middle) < input) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

 private:
  double step_;
  float shift_;
  int64_t last_;
  bool in_double_;
};

/// The dtypes of nearest upsampling. Its backward takes the floating ones.
inline constexpr auto kNearestDtypes = static_cast<Dtypes>(
    static_cast<unsigned>(Dtypes::Floating) | 1U << static_cast<unsigned>(ScalarType::Byte));

}  // namespace at::inline mini::detail
