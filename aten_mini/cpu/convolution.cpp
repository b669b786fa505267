// Convolution with a weight that is not packed. It is either packed for the call, or multiplied as
// it lies by patches, of which only the block that the product is working on is ever gathered.

#include <cstring>

#include <aten_mini/cpu/convolution.h>
#include <aten_mini/cpu/layer.h>
#include <aten_mini/cpu/stencil.h>
#include <aten_mini/native/convolution.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Whether the patches are the input as it lies.
bool is_plain_product(const TensorBase& input, const Windows& windows) {
  const auto is_idle = [](const Window& window) {
    return window.size == 1 && window.stride == 1 && window.padding == 0;
  };
  return is_idle(windows.y) && is_idle(windows.x) && has_even_pixels(input);
}

/// Packing costs in proportion to the filters, and gathering to the pixels.
bool prefers_packing(const TensorBase& input, const Windows& windows, int64_t groups,
                     const TensorBase& out) {
  if (out.dtype() != kFloat || input.numel() == 0) return false;
  const bool is_channels_last = out.is_contiguous(MemoryFormat::ChannelsLast);
  if (is_depthwise(input.size(1), out.size(1), groups)) return is_channels_last;
  if (is_plain_product(input, windows) && !is_channels_last) return false;
  const int64_t filters = out.size(1) / groups;
  const int64_t pixels = out.numel() / out.size(1);
  return is_channels_last ? 4 * pixels > filters : pixels > filters;
}

void convolve_packed(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                     const Windows& windows, int64_t groups, const TensorBase& out) {
  const Scratch<float> packed(weight.numel() + kPackedSlack);
  pack_weights(packed.data(), Images::of(weight), groups);
  const TensorBase biases = dense_as(bias, kFloat);
  const Images results = Images::of(out);
  const int64_t pixel_stride = out.is_contiguous(MemoryFormat::ChannelsLast) ? results.channels : 1;
  run_layer({Images::of(input), results, windows, groups, packed.data(),
             Epilogue{results.data, pixel_stride, elements_of<float>(biases)}});
}

class Convolution {
 public:
  Convolution(const TensorBase& input, const TensorBase& weight, const Windows& windows,
              int64_t groups, const TensorBase& out)
      : input_(input),
        out_(out),
        windows_(windows),
        groups_(groups),
        channels_(input.size(1) / groups),
        filters_(out.size(1) / groups),
        taps_(windows.y.size * windows.x.size),
        weight_(weight.is_contiguous(MemoryFormat::ChannelsLast)
                    ? weight
                    : dense_as(weight, weight.dtype())),
        is_channel_major_(weight_.is_contiguous()) {}

  void run(const TensorBase& bias) const {
    const auto gather = [this](int64_t index, int64_t row, int64_t column, Extent extent,
                               const Tile& to) { gather_patches(index, row, column, extent, to); };
    const MatrixSource source = gather;
    const int64_t depth = channels_ * taps_;
    const ProductShape shape = {filters_, out_.size(2) * out_.size(3),
                                depth,    1,
                                1,        is_plain_product(input_, windows_) ? nullptr : &source};
    const Matrix filters = {Tile::packed(weight_.raw_data(), depth, weight_.element_size()),
                            weight_.dtype()};
    multiply(shape, out_.size(0) * groups_, [&](int64_t index) -> Product {
      const int64_t first = index % groups_ * filters_;
      return {channels_by_pixels(out_, index / groups_).from(first, 0), filters.from(first, 0),
              group_of_input(index),
              bias.defined() ? Matrix::of(bias).transposed().from(first, 0) : Matrix()};
    });
  }

 private:
  Matrix group_of_input(int64_t index) const {
    return channels_by_pixels(input_, index / groups_).from(index % groups_ * channels_, 0);
  }

  /// A patch is a column, whose rows are in the order in which a filter lies in memory.
  void gather_patches(int64_t index, int64_t row, int64_t column, Extent extent,
                      const Tile& to) const {
    const ScalarType dtype = input_.is_floating_point() ? compute_dtype(input_.dtype()) : kLong;
    const Conversion convert(input_.dtype(), dtype, dtype);
    if (windows_.y.padding > 0 || windows_.x.padding > 0) {
      std::memset(to.data, 0, extent.height * to.row_stride);
    }
    const Tile source = group_of_input(index).tile;
    const int64_t width = out_.size(3);
    const int64_t y_stride = byte_stride(input_, 2);
    const int64_t x_stride = byte_stride(input_, 3);
    const int64_t channel_rows = is_channel_major_ ? taps_ : 1;
    const int64_t end = column + extent.width;
    for (int64_t tap = 0; tap < taps_; ++tap) {
      // The channels whose row for this tap is in the block.
      const int64_t tap_row = (is_channel_major_ ? tap : tap * channels_) - row;
      const int64_t first = tap_row < 0 ? quotient_up(-tap_row, channel_rows) : 0;
      const int64_t last = quotient_up(extent.height - tap_row, channel_rows);
      const int64_t count = (last < channels_ ? last : channels_) - first;
      if (count <= 0) continue;
      const Reach down(windows_.y, tap / windows_.x.size, column / width, (end - 1) / width + 1, 0,
                       input_.size(2));
      for (int64_t i = 0; i < down.count; ++i) {
        const int64_t start = (down.place + i) * width;
        const Reach across(windows_.x, tap % windows_.x.size, column > start ? column - start : 0,
                           end - start < width ? end - start : width, 0, input_.size(3));
        if (across.count <= 0) continue;
        char* from = source.at(0, first) + (down.position + i * windows_.y.stride) * y_stride +
                     across.position * x_stride;
        convert({to.at(start + across.place - column, tap_row + first * channel_rows),
                 to.column_stride, to.row_stride * channel_rows},
                {from, x_stride * windows_.x.stride, source.row_stride}, {across.count, count});
      }
    }
  }

  const TensorBase& input_;
  const TensorBase& out_;
  Windows windows_;
  int64_t groups_;
  /// In each group.
  int64_t channels_;
  int64_t filters_;
  int64_t taps_;
  TensorBase weight_;
  bool is_channel_major_;
};

}  // namespace

void convolution_cpu::impl(const TensorBase& input, const TensorBase& weight,
                           const TensorBase& bias, IntArrayRef stride, IntArrayRef padding,
                           IntArrayRef dilation, bool transposed, IntArrayRef /*output_padding*/,
                           int64_t groups, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = convolution_windows(weight.sizes().slice(2), stride, padding, dilation);
  const TensorBase images = with_height(input);
  const TensorBase filters = with_height(weight);
  const TensorBase results = with_height(out);
  if (transposed) return convolve_transposed(images, filters, bias, windows, groups, results);
  if (input.numel() > 0 && suits_planes(windows, groups, results))
    return convolve_planes(images, filters, bias, windows, groups, results);
  if (prefers_packing(images, windows, groups, results))
    return convolve_packed(images, filters, bias, windows, groups, results);
  if (groups > 1 && groups == input.size(1) && groups == out.size(1) && out.is_floating_point()) {
    const Taps rows(windows.y, images.size(2), results.size(2), windows.x.size);
    const Taps columns(windows.x, images.size(3), results.size(3), 1);
    run_stencil({StencilKind::Depthwise, images, results, rows, columns, nullptr, &filters, &bias});
  } else {
    Convolution(images, filters, windows, groups, results).run(bias);
  }
}

}  // namespace at::inline mini::native
