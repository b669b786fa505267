// The overloads that take either the output's size or factors for it, and a grid of either rank.

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/dim_vector.h>
#include <aten_mini/native/upsample_functions.h>

namespace at::inline mini::native {
namespace {

using Factors = OptionalArrayRef<double>;

struct Target {
  Target(const Tensor& input, OptionalIntArrayRef output_size, Factors factors, size_t dims) {
    check(output_size.has_value() != factors.has_value(),
          "exactly one of output_size and scale_factors must be given, got ",
          output_size ? "both" : "neither");
    if (output_size) {
      size = *output_size;
      return;
    }
    check(input.sizes().size() == dims + 2, "input must have ", dims + 2, " dimensions, got shape ",
          input.sizes());
    check(factors->size() == dims, "scale_factors must have one entry for each of ", dims,
          " dimensions, got ", factors->size());
    for (size_t d = 0; d < dims; ++d) {
      const double scaled = static_cast<double>(input.sizes()[2 + d]) * (*factors)[d];
      check(scaled >= 1 && scaled < 0x1p63,
            "scale_factors must give sizes from 1 to 2^63 - 1, got ", (*factors)[d],
            " for a size of ", input.sizes()[2 + d]);
      size.push_back(static_cast<int64_t>(scaled));
      scales[d] = (*factors)[d];
    }
  }

  DimVector size;
  std::optional<double> scales[3];
};

}  // namespace

Tensor upsample_nearest1d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                          Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 1);
  return via::upsample_nearest1d(backend, input, target.size, target.scales[0]);
}

Tensor upsample_nearest2d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                          Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 2);
  return via::upsample_nearest2d(backend, input, target.size, target.scales[0], target.scales[1]);
}

Tensor upsample_linear1d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                         bool align_corners, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 1);
  return via::upsample_linear1d(backend, input, target.size, align_corners, target.scales[0]);
}

Tensor upsample_bilinear2d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                           bool align_corners, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 2);
  return via::upsample_bilinear2d(backend, input, target.size, align_corners, target.scales[0],
                                  target.scales[1]);
}

Tensor upsample_bicubic2d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                          bool align_corners, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 2);
  return via::upsample_bicubic2d(backend, input, target.size, align_corners, target.scales[0],
                                 target.scales[1]);
}

Tensor upsample_nearest3d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                          Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 3);
  return via::upsample_nearest3d(backend, input, target.size, target.scales[0], target.scales[1],
                                 target.scales[2]);
}

Tensor _upsample_nearest_exact1d(Backend backend, const Tensor& input,
                                 OptionalIntArrayRef output_size, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 1);
  return via::_upsample_nearest_exact1d(backend, input, target.size, target.scales[0]);
}

Tensor _upsample_nearest_exact2d(Backend backend, const Tensor& input,
                                 OptionalIntArrayRef output_size, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 2);
  return via::_upsample_nearest_exact2d(backend, input, target.size, target.scales[0],
                                        target.scales[1]);
}

Tensor _upsample_nearest_exact3d(Backend backend, const Tensor& input,
                                 OptionalIntArrayRef output_size, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 3);
  return via::_upsample_nearest_exact3d(backend, input, target.size, target.scales[0],
                                        target.scales[1], target.scales[2]);
}

Tensor upsample_trilinear3d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                            bool align_corners, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 3);
  return via::upsample_trilinear3d(backend, input, target.size, align_corners, target.scales[0],
                                   target.scales[1], target.scales[2]);
}

Tensor _upsample_bilinear2d_aa(Backend backend, const Tensor& input,
                               OptionalIntArrayRef output_size, bool align_corners,
                               Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 2);
  return via::_upsample_bilinear2d_aa(backend, input, target.size, align_corners, target.scales[0],
                                      target.scales[1]);
}

Tensor _upsample_bicubic2d_aa(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                              bool align_corners, Factors scale_factors) {
  const Target target(input, output_size, scale_factors, 2);
  return via::_upsample_bicubic2d_aa(backend, input, target.size, align_corners, target.scales[0],
                                     target.scales[1]);
}

Tensor grid_sampler(Backend backend, const Tensor& input, const Tensor& grid,
                    int64_t interpolation_mode, int64_t padding_mode, bool align_corners) {
  return input.dim() == 5 ? via::grid_sampler_3d(backend, input, grid, interpolation_mode,
                                                 padding_mode, align_corners)
                          : via::grid_sampler_2d(backend, input, grid, interpolation_mode,
                                                 padding_mode, align_corners);
}

}  // namespace at::inline mini::native
