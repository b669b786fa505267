#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/stencil/stencil.h>
#include <aten_mini/native/upsample_bicubic2d.h>
#include <aten_mini/native/upsample_bilinear2d.h>
#include <aten_mini/native/upsample_linear1d.h>
#include <aten_mini/ops/upsample/source_index.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

enum class Method : uint8_t { Linear, Cubic };

class InterpolationTaps : public Taps {
 public:
  InterpolationTaps(Method method, int64_t inputs, int64_t outputs, bool align_corners,
                    std::optional<double> scale, ScalarType dtype)
      : Taps(outputs, checked_mul(outputs, 4)), last_(inputs - 1) {
    const double step = !align_corners ? upsample_step(inputs, outputs, scale, dtype)
                        : outputs > 1  ? upsample_step(inputs - 1, outputs - 1, std::nullopt, dtype)
                                       : 0;
    for (int64_t i = 0; i < outputs; ++i) {
      // Positions are rounded as in PyTorch, where they have the compute dtype.
      const double position = dtype == kDouble ? source<double>(i, step, align_corners)
                                               : source<float>(i, step, align_corners);
      if (method == Method::Cubic) {
        add_cubic(position);
      } else if (inputs == outputs) {
        add(i, 1);
      } else {
        add_linear(position > 0 ? position : 0);
      }
      finish();
    }
  }

 private:
  template <class T>
  static T source(int64_t i, double step, bool align_corners) {
    const T half = align_corners ? 0 : 0.5;
    return static_cast<T>(step) * (static_cast<T>(i) + half) - half;
  }

  /// The input at or before `position`, and how far past it that is, up to 1.
  std::pair<int64_t, double> split(double position) const {
    const double whole = __builtin_fmin(__builtin_floor(position), static_cast<double>(last_));
    return {static_cast<int64_t>(whole), __builtin_fmin(position - whole, 1)};
  }

  void add_clamped(int64_t input, double weight) {
    add(input < 0 ? 0 : input > last_ ? last_ : input, weight);
  }

  void add_linear(double position) {
    const auto [input, fraction] = split(position);
    add_clamped(input, 1 - fraction);
    add_clamped(input + 1, fraction);
  }

  /// Keys's cubic convolution.
  void add_cubic(double position) {
    constexpr double kA = -0.75;
    const auto [input, fraction] = split(position);
    for (int i = -1; i <= 2; ++i) {
      const double x = __builtin_fabs(fraction - i);
      add_clamped(input + i, x <= 1 ? ((kA + 2) * x - (kA + 3)) * x * x + 1
                                    : kA * (((x - 5) * x + 8) * x - 4));
    }
  }

  int64_t last_;
};

/// PyTorch resamples uint8 in fixed point: the taps of one input are merged, and the weights
/// rounded to as many bits as leave the largest inside an int16.
class FixedPointTaps : public Taps {
 public:
  FixedPointTaps(const Taps& exact, int64_t outputs) : Taps(outputs, checked_mul(outputs, 4)) {
    const auto for_each_merged = [&](int64_t output, auto use) {
      const TapRange range = exact.ranges()[output];
      double weight = 0;
      for (const Tap* tap = range.begin; tap != range.end; ++tap) {
        weight += tap->weight;
        if (tap + 1 == range.end || tap[1].input != tap->input)
          use(tap->input, std::exchange(weight, 0));
      }
    };
    double largest = 0;
    for (int64_t i = 0; i < outputs; ++i) {
      for_each_merged(i,
                      [&](int64_t, double weight) { largest = __builtin_fmax(largest, weight); });
    }
    double unit = 1;
    while (unit < 0x1p22 && __builtin_round(largest * 2 * unit) <= INT16_MAX) unit *= 2;
    for (int64_t i = 0; i < outputs; ++i) {
      for_each_merged(i, [&](int64_t input, double weight) {
        add(input, __builtin_round(weight * unit) / unit);
      });
      finish();
    }
  }
};

/// Along the width and then the height, with a rounding after each.
void interpolate_bytes(Method method, const TensorBase& self, bool align_corners,
                       std::optional<double> scales_h, std::optional<double> scales_w,
                       const TensorBase& out) {
  const auto taps = [&](int64_t inputs, int64_t outputs, std::optional<double> scale) {
    return FixedPointTaps(InterpolationTaps(inputs == outputs ? Method::Linear : method, inputs,
                                            outputs, align_corners, scale, kDouble),
                          outputs);
  };
  const int64_t height = self.size(2);
  const int64_t width = out.size(3);
  const TensorBase wide = scratch_tensor({self.size(0), self.size(1), height, width}, kByte);
  run_stencil({StencilKind::ByteSum, self, wide, taps(height, height, {}),
               taps(self.size(3), width, scales_w)});
  run_stencil({StencilKind::ByteSum, wide, out, taps(height, out.size(2), scales_h),
               taps(width, width, {})});
}

void interpolate(Method method, const TensorBase& self, bool align_corners,
                 std::optional<double> scales_h, std::optional<double> scales_w,
                 const TensorBase& out) {
  if (out.numel() == 0) return;
  if (self.dtype() == kByte) {
    return interpolate_bytes(method, self, align_corners, scales_h, scales_w, out);
  }
  const auto taps = [&](int64_t dim, std::optional<double> scale) {
    return InterpolationTaps(method, self.size(dim), out.size(dim), align_corners, scale,
                             self.dtype());
  };
  run_stencil({StencilKind::WeightedSum, self, out, taps(2, scales_h), taps(3, scales_w)});
}

}  // namespace

void upsample_linear1d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                 bool align_corners, std::optional<double> scales,
                                 const TensorBase& out) const {
  interpolate(Method::Linear, with_height(self), align_corners, std::nullopt, scales,
              with_height(out));
}

void upsample_bilinear2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   bool align_corners, std::optional<double> scales_h,
                                   std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Method::Linear, self, align_corners, scales_h, scales_w, out);
}

void upsample_bicubic2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                  bool align_corners, std::optional<double> scales_h,
                                  std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Method::Cubic, self, align_corners, scales_h, scales_w, out);
}

}  // namespace at::inline mini::native
