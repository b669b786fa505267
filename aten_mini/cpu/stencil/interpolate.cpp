#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/stencil/stencil.h>
#include <aten_mini/native/_upsample_bicubic2d_aa.h>
#include <aten_mini/native/_upsample_bilinear2d_aa.h>
#include <aten_mini/native/upsample_bicubic2d.h>
#include <aten_mini/native/upsample_bilinear2d.h>
#include <aten_mini/native/upsample_linear1d.h>
#include <aten_mini/native/upsample_trilinear3d.h>
#include <aten_mini/ops/upsample/tap_rule.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

struct ExactTaps : Taps {
  explicit ExactTaps(const TapRule& rule)
      : Taps(rule.outputs(), checked_mul(rule.outputs(), rule.most_each())) {
    for (int64_t i = 0; i < rule.outputs(); ++i) {
      rule.for_each_tap(i, [this](int64_t input, double weight) { add(input, weight); });
      finish();
    }
  }
};

struct FixedPointTaps : Taps {
  FixedPointTaps(const Taps& exact, int64_t outputs)
      : Taps(outputs, exact.ranges()[outputs - 1].end - exact.ranges()[0].begin) {
    const auto for_each_merged = [&](int64_t output, auto use) {
      FixedPointWeights::merge(exact.ranges()[output].begin, exact.ranges()[output].end, use);
    };
    double largest = 0;
    for (int64_t i = 0; i < outputs; ++i) {
      for_each_merged(i,
                      [&](int64_t, double weight) { largest = __builtin_fmax(largest, weight); });
    }
    const FixedPointWeights weights(largest);
    for (int64_t i = 0; i < outputs; ++i) {
      for_each_merged(i,
                      [&](int64_t input, double weight) { add(input, weights.rounded(weight)); });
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

void interpolate(Filter filter, const TensorBase& self, bool align_corners,
                 std::optional<double> scales_h, std::optional<double> scales_w,
                 const TensorBase& out) {
  if (out.numel() == 0) return;
  const auto taps = [&](int64_t inputs, int64_t outputs, std::optional<double> scale) {
    return ExactTaps(TapRule(filter, inputs, outputs, align_corners, scale, self.dtype()));
  };
  if (self.dtype() == kByte) {
    return resample_apart(self, scales_h, scales_w, out,
                          [&](int64_t inputs, int64_t outputs, std::optional<double> scale) {
                            return FixedPointTaps(taps(inputs, outputs, scale), outputs);
                          });
  }
  if (filter >= Filter::AntialiasedLinear)
    return resample_apart(self, scales_h, scales_w, out, taps);
  run_stencil({StencilKind::WeightedSum, self, out, taps(self.size(2), out.size(2), scales_h),
               taps(self.size(3), out.size(3), scales_w)});
}

}  // namespace

void upsample_linear1d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                 bool align_corners, std::optional<double> scales,
                                 const TensorBase& out) const {
  interpolate(Filter::Linear, with_height(self), align_corners, std::nullopt, scales,
              with_height(out));
}

void upsample_bilinear2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   bool align_corners, std::optional<double> scales_h,
                                   std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Filter::Linear, self, align_corners, scales_h, scales_w, out);
}

void upsample_bicubic2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                  bool align_corners, std::optional<double> scales_h,
                                  std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Filter::Cubic, self, align_corners, scales_h, scales_w, out);
}

void upsample_bilinear2d_aa_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                      bool align_corners, std::optional<double> scales_h,
                                      std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Filter::AntialiasedLinear, self, align_corners, scales_h, scales_w, out);
}

void upsample_bicubic2d_aa_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                     bool align_corners, std::optional<double> scales_h,
                                     std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Filter::AntialiasedCubic, self, align_corners, scales_h, scales_w, out);
}

void upsample_trilinear3d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                    bool align_corners, std::optional<double> scales_d,
                                    std::optional<double> scales_h, std::optional<double> scales_w,
                                    const TensorBase& out) const {
  if (out.numel() == 0) return;
  const auto taps = [&](int64_t dim, std::optional<double> scale) {
    return ExactTaps(
        TapRule(Filter::Linear, self.size(dim), out.size(dim), align_corners, scale, self.dtype()));
  };
  run_stencil({StencilKind::WeightedSum, self, out, taps(3, scales_h), taps(4, scales_w)},
              taps(2, scales_d));
}

}  // namespace at::inline mini::native
