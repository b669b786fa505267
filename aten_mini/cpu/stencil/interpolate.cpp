#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/stencil/cubic.h>
#include <aten_mini/cpu/stencil/stencil.h>
#include <aten_mini/native/_upsample_bicubic2d_aa.h>
#include <aten_mini/native/_upsample_bilinear2d_aa.h>
#include <aten_mini/native/upsample_bicubic2d.h>
#include <aten_mini/native/upsample_bilinear2d.h>
#include <aten_mini/native/upsample_linear1d.h>
#include <aten_mini/native/upsample_trilinear3d.h>
#include <aten_mini/ops/upsample/source_index.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

enum class Method : uint8_t { Linear, Cubic };

double step_between(int64_t inputs, int64_t outputs, bool align_corners,
                    std::optional<double> scale, ScalarType dtype) {
  if (!align_corners) return upsample_step(inputs, outputs, scale, dtype);
  return outputs > 1 ? upsample_step(inputs - 1, outputs - 1, std::nullopt, dtype) : 0;
}

class InterpolationTaps : public Taps {
 public:
  InterpolationTaps(Method method, int64_t inputs, int64_t outputs, bool align_corners,
                    std::optional<double> scale, ScalarType dtype)
      : Taps(outputs, checked_mul(outputs, 4)), last_(inputs - 1) {
    const double step = step_between(inputs, outputs, align_corners, scale, dtype);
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

  void add_cubic(double position) {
    const auto [input, fraction] = split(position);
    for (int i = -1; i <= 2; ++i)
      add_clamped(input + i, cubic_weight(__builtin_fabs(fraction - i)));
  }

  int64_t last_;
};

/// Where the image shrinks, the filter is widened by as much, so that every input counts.
class AntialiasTaps : public Taps {
 public:
  AntialiasTaps(Method method, int64_t inputs, int64_t outputs, double step, ScalarType dtype)
      : Taps(outputs, checked_mul(outputs, most_each(method, inputs, step))) {
    for (int64_t i = 0; i < outputs; ++i) {
      if (inputs == outputs) {
        add(i, 1);
      } else {
        visit_real(dtype, [&]<class T>() { add_filter(method, inputs, static_cast<T>(step), i); });
      }
      finish();
    }
  }

 private:
  static double radius(Method method, double step) {
    return (method == Method::Cubic ? 2 : 1) * __builtin_fmax(step, 1);
  }
  static int64_t at_most(double position, int64_t limit) {
    return position < static_cast<double>(limit) ? static_cast<int64_t>(__builtin_fmax(position, 0))
                                                 : limit;
  }
  static int64_t most_each(Method method, int64_t inputs, double step) {
    // The centre's rounding moves both ends alike, but theirs do not.
    return at_most(2 * radius(method, step) + 3 + static_cast<double>(inputs) * 0x1p-22, inputs);
  }

  /// Positions are rounded as in PyTorch, where they have the compute dtype T.
  template <class T>
  void add_filter(Method method, int64_t inputs, T step, int64_t output) {
    const auto centre = static_cast<T>(step * (static_cast<double>(output) + 0.5));
    const auto reach = static_cast<T>(radius(method, step));
    const int64_t first = at_most(centre - reach + 0.5, inputs);
    const int64_t end = at_most(centre + reach + 0.5, inputs);
    const auto weight = [&](int64_t input) {
      const double x =
          __builtin_fabs(static_cast<T>(input) - centre + 0.5) / __builtin_fmax(step, 1);
      if (method == Method::Linear) return __builtin_fmax(1 - x, 0);
      return x < 2 ? cubic_weight(x, -0.5) : 0;
    };
    double total = 0;
    for (int64_t input = first; input < end; ++input) total += weight(input);
    for (int64_t input = first; input < end; ++input)
      add(input, total == 0 ? 0 : weight(input) / total);
  }
};

/// PyTorch resamples uint8 in fixed point: the taps of one input are merged, and the weights
/// rounded to as many bits as leave the largest inside an int16.
class FixedPointTaps : public Taps {
 public:
  FixedPointTaps(const Taps& exact, int64_t outputs)
      : Taps(outputs, exact.ranges()[outputs - 1].end - exact.ranges()[0].begin) {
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

/// Along the width and then the height; for uint8 with a rounding after each. `taps(inputs,
/// outputs, scale)` gives those along one dimension.
void resample_apart(const TensorBase& self, std::optional<double> scales_h,
                    std::optional<double> scales_w, const TensorBase& out, const auto& taps) {
  const int64_t height = self.size(2);
  const int64_t width = out.size(3);
  const bool is_bytes = self.dtype() == kByte;
  const StencilKind kind = is_bytes ? StencilKind::ByteSum : StencilKind::WeightedSum;
  const int64_t shape[] = {self.size(0), self.size(1), height, width};
  const TensorBase wide = scratch_tensor(shape, compute_dtype(self.dtype()),
                                         strides_for(shape, out.suggest_memory_format()));
  run_stencil(
      {kind, self, wide, taps(height, height, std::nullopt), taps(self.size(3), width, scales_w)});
  run_stencil(
      {kind, wide, out, taps(height, out.size(2), scales_h), taps(width, width, std::nullopt)});
}

void interpolate_bytes(Method method, const TensorBase& self, bool align_corners,
                       std::optional<double> scales_h, std::optional<double> scales_w,
                       const TensorBase& out) {
  resample_apart(self, scales_h, scales_w, out,
                 [&](int64_t inputs, int64_t outputs, std::optional<double> scale) {
                   return FixedPointTaps(
                       InterpolationTaps(inputs == outputs ? Method::Linear : method, inputs,
                                         outputs, align_corners, scale, kDouble),
                       outputs);
                 });
}

void antialias(Method method, const TensorBase& self, bool align_corners,
               std::optional<double> scales_h, std::optional<double> scales_w,
               const TensorBase& out) {
  if (out.numel() == 0) return;
  const ScalarType dtype = self.dtype() == kByte ? kDouble : self.dtype();
  const auto taps = [&](int64_t inputs, int64_t outputs, std::optional<double> scale) {
    return AntialiasTaps(method, inputs, outputs,
                         step_between(inputs, outputs, align_corners, scale, dtype), dtype);
  };
  if (self.dtype() != kByte) return resample_apart(self, scales_h, scales_w, out, taps);
  resample_apart(self, scales_h, scales_w, out,
                 [&](int64_t inputs, int64_t outputs, std::optional<double> scale) {
                   return FixedPointTaps(taps(inputs, outputs, scale), outputs);
                 });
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

void upsample_bilinear2d_aa_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                      bool align_corners, std::optional<double> scales_h,
                                      std::optional<double> scales_w, const TensorBase& out) const {
  antialias(Method::Linear, self, align_corners, scales_h, scales_w, out);
}

void upsample_bicubic2d_aa_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                     bool align_corners, std::optional<double> scales_h,
                                     std::optional<double> scales_w, const TensorBase& out) const {
  antialias(Method::Cubic, self, align_corners, scales_h, scales_w, out);
}

void upsample_trilinear3d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                    bool align_corners, std::optional<double> scales_d,
                                    std::optional<double> scales_h, std::optional<double> scales_w,
                                    const TensorBase& out) const {
  if (out.numel() == 0) return;
  const auto taps = [&](int64_t dim, std::optional<double> scale) {
    return InterpolationTaps(Method::Linear, self.size(dim), out.size(dim), align_corners, scale,
                             self.dtype());
  };
  run_stencil({StencilKind::WeightedSum, self, out, taps(3, scales_h), taps(4, scales_w)},
              taps(2, scales_d));
}

}  // namespace at::inline mini::native
