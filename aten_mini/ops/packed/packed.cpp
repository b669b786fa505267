#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_pack_convolution.h>
#include <aten_mini/native/_pack_linear.h>
#include <aten_mini/native/_pack_winograd.h>
#include <aten_mini/native/_packed_convolution.h>
#include <aten_mini/native/_packed_experts.h>
#include <aten_mini/native/_packed_linear.h>
#include <aten_mini/native/_packed_rows.h>
#include <aten_mini/ops/packed/checks.h>
#include <aten_mini/ops/packed/packed.h>
#include <aten_mini/ops/product/grouped.h>

namespace at::inline mini {
namespace native {
namespace {

/// `channels` are those of one group.
bool allows_winograd(const Windows& windows, int64_t channels, int64_t groups) {
  const auto fits = [](const Window& window) {
    return window.size == 3 && window.stride == 1 && window.dilation == 1;
  };
  return fits(windows.y) && fits(windows.x) && groups == 1 && channels >= 16;
}

void check_operand(const TensorBase& tensor, int64_t rank, const char* name) {
  check_rank(tensor, rank, name);
  check(tensor.dtype() == kFloat, name, " must have dtype float32, got ", tensor.dtype());
}

void check_optional(const TensorBase& tensor, IntArrayRef shape, const char* name) {
  if (!tensor.defined()) return;
  check(tensor.sizes() == shape, name, " must have shape ", shape, ", got ", tensor.sizes());
  check(tensor.dtype() == kFloat, name, " must have dtype float32, got ", tensor.dtype());
}

int64_t packed_size(IntArrayRef weight_shape) {
  return checked_add(checked_numel(weight_shape), kPackedSlack);
}

void check_packed(const TensorBase& packed, IntArrayRef weight_shape, size_t rank) {
  check(weight_shape.size() == rank, "weight_shape must have ", rank, " entries, got ",
        weight_shape);
  check_operand(packed, 1, "packed");
  const int64_t size = packed_size(weight_shape);
  check(packed.numel() == size && packed.is_contiguous(), "packed must be ", size,
        " contiguous elements, got ", packed.numel(), " with strides ", packed.strides(),
        "; pack the weight with the same settings");
}

void check_winograd(const Windows& windows, int64_t channels, int64_t groups) {
  check(allows_winograd(windows, channels, groups),
        "Winograd's algorithm needs a 3x3 kernel, a stride and a dilation of 1, one group and at "
        "least 16 channels");
}

}  // namespace

void check_rank(const TensorBase& tensor, int64_t rank, const char* name) {
  check(tensor.dim() == rank, name, " must have ", rank, " dimensions, got shape ", tensor.sizes());
}

void check_epilogue(IntArrayRef shape, const TensorBase& bias, const TensorBase& scale,
                    const TensorBase& shift, const TensorBase& residual, int64_t activation) {
  check_optional(bias, shape[1], "bias");
  check_optional(scale, shape[1], "scale");
  check_optional(shift, shape[1], "shift");
  if (residual.defined()) {
    check(residual.sizes() == shape, "residual must have shape ", shape, ", got ",
          residual.sizes());
  }
  constexpr auto kLast = static_cast<int64_t>(Activation::LeakyRelu);
  check(activation >= 0 && activation <= kLast, "activation must be from 0 to ", kLast, ", got ",
        activation);
}

void check_row_index(const TensorBase& index) {
  check(index.dim() <= 1 && (index.dtype() == kLong || index.dtype() == kInt),
        "index must be a vector of int64 or int32, got shape ", index.sizes(), " and dtype ",
        index.dtype());
}

DimVector convolved_shape(const TensorBase& input, IntArrayRef weight_shape, const Windows& windows,
                          int64_t groups) {
  check_rank(input, 4, "input");
  check(input.size(1) > 0 && input.size(2) > 0 && input.size(3) > 0,
        "input may be empty only in its batch, got shape ", input.sizes());
  const int64_t filters = weight_shape[0];
  check(groups > 0 && filters >= groups && filters % groups == 0 && input.size(1) % groups == 0,
        "groups must divide the channels of the input and of the result, got ", groups, ", ",
        input.size(1), " and ", filters);
  check(input.size(1) / groups == weight_shape[1], "input must have ", weight_shape[1],
        " channels in each group, got ", input.size(1) / groups);
  return {input.size(0), filters, count_places(input.size(2), windows.y, false),
          count_places(input.size(3), windows.x, false)};
}

void _pack_linear_meta::meta(const TensorBase& weight) {
  check_operand(weight, weight.dim() == 3 ? 3 : 2, "weight");
  DimVector shape(weight.sizes().slice(0, weight.dim() - 2));
  shape.push_back(packed_size(weight.sizes().slice(weight.dim() - 2)));
  set_output_contiguous(0, shape, weight.options());
}

void _packed_linear_meta::meta(const TensorBase& residual, const TensorBase& input,
                               const TensorBase& packed, const TensorBase& bias,
                               const TensorBase& scale, const TensorBase& shift, int64_t features,
                               int64_t activation, double /*low*/, double /*high*/) {
  check_operand(input, 2, "input");
  check(features >= 0, "features cannot be negative, got ", features);
  const DimVector shape = {input.size(0), features};
  check_packed(packed, {features, input.size(1)}, 2);
  check_epilogue(shape, bias, scale, shift, residual, activation);
  check_optional(residual, shape, "residual");
  set_output_raw_strided(0, shape, {}, input.options());
  declare(kUpdatesFirstInput);
}

void _packed_rows_meta::meta(const TensorBase& packed, const TensorBase& index,
                             IntArrayRef weight_shape) {
  check_packed(packed, weight_shape, 2);
  check_row_index(index);
  set_output_contiguous(0, {index.numel(), weight_shape[1]}, packed.options());
}

void _packed_experts_meta::meta(const TensorBase& input, const TensorBase& packed,
                                const TensorBase& offs, int64_t features) {
  check_operand(input, 2, "input");
  check_operand(packed, 2, "packed");
  const int64_t size = packed_size({features, input.size(1)});
  check(packed.size(1) == size && packed.is_contiguous(), "packed must be contiguous rows of ",
        size, " elements, got shape ", packed.sizes());
  check_group_ends(offs, packed.size(0));
  set_output_contiguous(0, {input.size(0), features}, input.options());
}

void _pack_convolution_meta::meta(const TensorBase& weight, int64_t groups) {
  check_rank(weight, 4, "weight");
  check(is_float32_or_less(weight.dtype()),
        "weight must have dtype float32 or a 16-bit float, got ", weight.dtype());
  check(groups > 0 && weight.size(0) >= groups && weight.size(0) % groups == 0,
        "groups must divide the first size of weight, got ", groups, " and shape ", weight.sizes());
  set_output_contiguous(0, packed_size(weight.sizes()), weight.options().dtype(kFloat));
}

void _pack_winograd_meta::meta(const TensorBase& packed, IntArrayRef weight_shape, int64_t side) {
  check_packed(packed, weight_shape, 4);
  check_winograd(convolution_windows(weight_shape.slice(2), {1}, {0}, {1}), weight_shape[1], 1);
  check(side == 2 || side == 4, "side must be 2 or 4, got ", side);
  set_output_contiguous(0, winograd_size(weight_shape, side), packed.options());
}

void _packed_convolution_meta::meta(const TensorBase& residual, const TensorBase& input,
                                    const TensorBase& packed, const TensorBase& winograd,
                                    const TensorBase& bias, const TensorBase& scale,
                                    const TensorBase& shift, IntArrayRef weight_shape,
                                    IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation,
                                    int64_t groups, int64_t activation, double /*low*/,
                                    double /*high*/) {
  if (!is_float32_or_less(input.dtype()) || winograd.defined() || residual.defined())
    check_operand(input, 4, "input");
  check_packed(packed, weight_shape, 4);
  const Windows windows = uneven_windows(weight_shape.slice(2), stride, padding, dilation);
  const DimVector shape = convolved_shape(input, weight_shape, windows, groups);
  if (winograd.defined()) {
    check_winograd(windows, weight_shape[1], groups);
    check_operand(winograd, 1, "winograd");
    check(winograd.is_contiguous() && (winograd.numel() == winograd_size(weight_shape, 2) ||
                                       winograd.numel() == winograd_size(weight_shape, 4)),
          "winograd must be what _pack_winograd makes of packed, got ", winograd.numel(),
          " elements with strides ", winograd.strides());
  }
  check_optional(residual, shape, "residual");
  check_epilogue(shape, bias, scale, shift, residual, activation);
  set_output_strided(0, shape, strides_for(shape, MemoryFormat::ChannelsLast), input.options());
  declare(kUpdatesFirstInput);
}

}  // namespace native

int64_t winograd_size(IntArrayRef weight_shape, int64_t side) {
  return native::packed_size({weight_shape[0], weight_shape[1], side + 2, side + 2});
}

bool allows_winograd(IntArrayRef weight_sizes, IntArrayRef stride, IntArrayRef dilation,
                     int64_t groups) {
  return native::allows_winograd(
      native::convolution_windows(weight_sizes.slice(2), stride, 0, dilation), weight_sizes[1],
      groups);
}

int64_t choose_tile_side(IntArrayRef input_sizes, IntArrayRef weight_sizes, IntArrayRef stride,
                         IntArrayRef padding, IntArrayRef dilation, int64_t groups, int64_t only) {
  check(input_sizes.size() == 4 && weight_sizes.size() == 4,
        "choose_tile_side: input and weight must have 4 dimensions, got shapes ", input_sizes,
        " and ", weight_sizes);
  const native::Windows windows =
      native::convolution_windows(weight_sizes.slice(2), stride, padding, dilation);
  if (!native::allows_winograd(windows, weight_sizes[1], groups)) return 1;

  // Times count multiplications. Reading a weight from memory, which overlaps with the arithmetic,
  // and transforming an element each take as long as a number of them.
  constexpr double kReadCost = 20;
  constexpr double kTransformCost = 16;
  // More memory must buy a clear gain.
  constexpr double kLeastGain = 1.15;
  const auto channels = static_cast<double>(weight_sizes[1]);
  const auto filters = static_cast<double>(weight_sizes[0]);
  const auto time_with_tiles_of = [&](int64_t side) {
    const auto tiles_along = [&](int64_t size, const native::Window& window) {
      const int64_t count = (native::count_places(size, window, false) + side - 1) / side;
      return static_cast<double>(count);
    };
    const double tiles = static_cast<double>(input_sizes[0]) *
                         tiles_along(input_sizes[2], windows.y) *
                         tiles_along(input_sizes[3], windows.x);
    const double products = channels * filters * (tiles > kReadCost ? tiles : kReadCost);
    const double transforms = side == 1 ? 0 : kTransformCost * tiles * (channels + filters);
    return static_cast<double>((side + 2) * (side + 2)) * (products + transforms);
  };
  int64_t best = 1;
  for (const int64_t side : {2, 4}) {
    if (only != 0 && side != only) continue;
    if (time_with_tiles_of(side) * kLeastGain < time_with_tiles_of(best)) best = side;
  }
  return best;
}

}  // namespace at::inline mini
