#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_pack_convolution.h>
#include <aten_mini/native/_pack_linear.h>
#include <aten_mini/native/_packed_convolution.h>
#include <aten_mini/native/_packed_linear.h>
#include <aten_mini/ops/packed.h>
#include <aten_mini/ops/window.h>

namespace at::inline mini {
namespace native {
namespace {

using Algorithm = ConvolutionAlgorithm;

/// `channels` are those of one group.
bool allows_winograd(const Windows& windows, int64_t channels, int64_t groups) {
  const auto fits = [](const Window& window) {
    return window.size == 3 && window.stride == 1 && window.dilation == 1;
  };
  return fits(windows.y) && fits(windows.x) && groups == 1 && channels >= 16;
}

void check_operand(const TensorBase& tensor, int64_t rank, const char* name) {
  check(tensor.dim() == rank, name, " must have ", rank, " dimensions, got shape ", tensor.sizes());
  check(tensor.dtype() == kFloat, name, " must have dtype float32, got ", tensor.dtype());
}

void check_optional(const TensorBase& tensor, IntArrayRef shape, const char* name) {
  if (!tensor.defined()) return;
  check(tensor.sizes() == shape, name, " must have shape ", shape, ", got ", tensor.sizes());
  check(tensor.dtype() == kFloat, name, " must have dtype float32, got ", tensor.dtype());
}

int64_t packed_size(int64_t filters, int64_t channels, int64_t taps) {
  return checked_add(checked_mul(checked_mul(filters, channels), taps), kPackedSlack);
}

/// How many numbers the algorithm keeps for each filter and channel.
int64_t packed_taps(const Windows& windows, int64_t channels, int64_t groups, int64_t algorithm) {
  check(algorithm >= 0 && algorithm <= static_cast<int64_t>(Algorithm::Winograd4),
        "algorithm must be from 0 to 2, got ", algorithm);
  if (static_cast<Algorithm>(algorithm) == Algorithm::Direct)
    return windows.y.size * windows.x.size;
  check(allows_winograd(windows, channels, groups), "algorithm ", algorithm,
        " needs a 3x3 kernel, a stride and a dilation of 1, one group and at least 16 channels; "
        "use algorithm 0");
  return static_cast<Algorithm>(algorithm) == Algorithm::Winograd2 ? 16 : 36;
}

void check_layer(const TensorBase& packed, int64_t size, const TensorBase& bias,
                 const TensorBase& residual, IntArrayRef shape, int64_t activation) {
  check_operand(packed, 1, "packed");
  check(packed.numel() == size && packed.is_contiguous(), "packed must be ", size,
        " contiguous elements, got ", packed.numel(), " with strides ", packed.strides(),
        "; pack the weight with the same settings");
  check_optional(bias, shape[1], "bias");
  check_optional(residual, shape, "residual");
  constexpr auto kLast = static_cast<int64_t>(Activation::LeakyRelu);
  check(activation >= 0 && activation <= kLast, "activation must be from 0 to ", kLast, ", got ",
        activation);
}

}  // namespace

void _pack_linear_meta::meta(const TensorBase& weight) {
  check_operand(weight, 2, "weight");
  set_output_contiguous(0, packed_size(weight.size(0), weight.size(1), 1), weight.options());
}

void _packed_linear_meta::meta(const TensorBase& residual, const TensorBase& input,
                               const TensorBase& packed, const TensorBase& bias, int64_t features,
                               int64_t activation, double /*low*/, double /*high*/) {
  check_operand(input, 2, "input");
  check(features >= 0, "features cannot be negative, got ", features);
  const DimVector shape = {input.size(0), features};
  check_layer(packed, packed_size(features, input.size(1), 1), bias, residual, shape, activation);
  set_output_raw_strided(0, shape, {}, input.options());
  declare(kUpdatesFirstInput);
}

void _pack_convolution_meta::meta(const TensorBase& weight, IntArrayRef stride,
                                  IntArrayRef dilation, int64_t groups, int64_t algorithm) {
  check_operand(weight, 4, "weight");
  check(groups > 0 && weight.size(0) >= groups && weight.size(0) % groups == 0,
        "groups must divide the first size of weight, got ", groups, " and shape ", weight.sizes());
  const Windows windows = convolution_windows(weight.sizes().slice(2), stride, {0}, dilation);
  const int64_t taps = packed_taps(windows, weight.size(1), groups, algorithm);
  set_output_contiguous(0, packed_size(weight.size(0), weight.size(1), taps), weight.options());
}

void _packed_convolution_meta::meta(const TensorBase& residual, const TensorBase& input,
                                    const TensorBase& packed, const TensorBase& bias,
                                    int64_t channels, IntArrayRef kernel, IntArrayRef stride,
                                    IntArrayRef padding, IntArrayRef dilation, int64_t groups,
                                    int64_t algorithm, int64_t activation, double /*low*/,
                                    double /*high*/) {
  check_operand(input, 4, "input");
  check(input.size(1) > 0 && input.size(2) > 0 && input.size(3) > 0,
        "input may be empty only in its batch, got shape ", input.sizes());
  check(kernel.size() == 2, "kernel must have 2 entries (height, width), got ", kernel);
  check(groups > 0 && channels >= groups && channels % groups == 0 && input.size(1) % groups == 0,
        "groups must divide the channels of the input and of the result, got ", groups, ", ",
        input.size(1), " and ", channels);
  const Windows windows = convolution_windows(kernel, stride, padding, dilation);
  const int64_t depth = input.size(1) / groups;
  const DimVector shape = {input.size(0), channels, count_places(input.size(2), windows.y, false),
                           count_places(input.size(3), windows.x, false)};
  check_layer(packed, packed_size(channels, depth, packed_taps(windows, depth, groups, algorithm)),
              bias, residual, shape, activation);
  set_output_strided(0, shape, strides_for(shape, MemoryFormat::ChannelsLast), input.options());
  declare(kUpdatesFirstInput);
}

}  // namespace native

int64_t choose_convolution_algorithm(IntArrayRef input_sizes, IntArrayRef weight_sizes,
                                     IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation,
                                     int64_t groups) {
  check(input_sizes.size() == 4 && weight_sizes.size() == 4,
        "choose_convolution_algorithm: input and weight must have 4 dimensions, got shapes ",
        input_sizes, " and ", weight_sizes);
  const native::Windows windows =
      native::convolution_windows(weight_sizes.slice(2), stride, padding, dilation);
  if (!native::allows_winograd(windows, weight_sizes[1], groups)) return 0;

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
  const double times[] = {time_with_tiles_of(1), time_with_tiles_of(2), time_with_tiles_of(4)};
  int64_t best = 0;
  for (const int64_t algorithm : {1, 2}) {
    if (times[algorithm] * kLeastGain < times[best]) best = algorithm;
  }
  return best;
}

}  // namespace at::inline mini
