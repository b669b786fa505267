// Convolution as a matrix product: filters times patches, of which only the block that the product
// is working on is ever gathered.

#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/gemm.h>
#include <aten_mini/cpu/stencil.h>
#include <aten_mini/native/convolution.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// For a positive divisor and a dividend of either sign.
int64_t quotient_up(int64_t a, int64_t b) { return b == 1 ? a : a / b + (a % b > 0 ? 1 : 0); }

/// Evenly spaced output positions, and the evenly spaced inputs that one tap gives them.
struct Reach {
  Reach(const Window& window, bool transposed, int64_t tap, int64_t inputs, int64_t begin,
        int64_t end) {
    // Each position `dense` of one side meets position `dense * stride + shift` of the other.
    const int64_t shift = tap * window.dilation - window.padding;
    const int64_t dense_begin = transposed ? 0 : begin;
    const int64_t dense_end = transposed ? inputs : end;
    const int64_t low = quotient_up((transposed ? begin : 0) - shift, window.stride);
    const int64_t high = quotient_up((transposed ? end : inputs) - shift, window.stride);
    const int64_t first = low > dense_begin ? low : dense_begin;
    count = (high < dense_end ? high : dense_end) - first;
    output = transposed ? first * window.stride + shift : first;
    input = transposed ? first : first * window.stride + shift;
    output_step = transposed ? window.stride : 1;
    input_step = transposed ? 1 : window.stride;
  }

  int64_t count, output, input, output_step, input_step;
};

int64_t byte_stride(const TensorBase& tensor, int64_t dim) {
  return tensor.size(dim) > 1 ? tensor.stride(dim) * tensor.element_size() : 0;
}

/// The pixels of [batch, channel, height, width] as columns, if they are evenly spaced.
Matrix channels_by_pixels(const TensorBase& images) {
  return {
      {images.raw_data(), byte_stride(images, images.size(3) > 1 ? 3 : 2), byte_stride(images, 1)},
      images.dtype()};
}

class Convolution {
 public:
  Convolution(const TensorBase& input, const TensorBase& weight, const Windows& windows,
              bool transposed, int64_t groups, const TensorBase& out)
      : input_(input),
        out_(out),
        windows_(windows),
        transposed_(transposed),
        groups_(groups),
        channels_(input.size(1) / groups),
        filters_(out.size(1) / groups),
        taps_(windows.y.size * windows.x.size),
        weight_(transposed ? by_filter(weight)
                : weight.is_contiguous(MemoryFormat::ChannelsLast)
                    ? weight
                    : dense_as(weight, weight.dtype())),
        is_channel_major_(weight_.is_contiguous()) {}

  void run(const TensorBase& bias) const {
    const auto gather = [this](int64_t index, int64_t row, int64_t column, Extent extent,
                               const Tile& to) { gather_patches(index, row, column, extent, to); };
    const MatrixSource source = gather;
    const int64_t depth = channels_ * taps_;
    const ProductShape shape = {filters_, out_.size(2) * out_.size(3),           depth, 1,
                                1,        is_plain_product() ? nullptr : &source};
    const Matrix filters = {Tile::packed(weight_.raw_data(), depth, weight_.element_size()),
                            weight_.dtype()};
    multiply(shape, out_.size(0) * groups_, [&](int64_t index) -> Product {
      const int64_t first = index % groups_ * filters_;
      return {
          channels_by_pixels(out_).advanced(index / groups_ * byte_stride(out_, 0)).from(first, 0),
          filters.from(first, 0), group_of_input(index),
          bias.defined() ? Matrix::of(bias).transposed().from(first, 0) : Matrix()};
    });
  }

 private:
  /// The weight of a transposed convolution as [group, filter, channel, height, width].
  TensorBase by_filter(const TensorBase& weight) const {
    const IntArrayRef strides = weight.strides();
    return dense_as(
        make_view(weight, {groups_, filters_, channels_, weight.size(2), weight.size(3)},
                  {channels_ * strides[0], strides[1], strides[0], strides[2], strides[3]},
                  weight.storage_offset()),
        weight.dtype());
  }

  /// Whether the patches are the input as it lies.
  bool is_plain_product() const {
    const bool is_even = input_.size(2) == 1 || input_.size(3) == 1 ||
                         input_.stride(2) == input_.size(3) * input_.stride(3);
    const auto is_idle = [](const Window& window) {
      return window.stride == 1 && window.padding == 0;
    };
    return taps_ == 1 && is_idle(windows_.y) && is_idle(windows_.x) && is_even &&
           input_.sizes().slice(2) == out_.sizes().slice(2);
  }

  Matrix group_of_input(int64_t index) const {
    return channels_by_pixels(input_)
        .advanced(index / groups_ * byte_stride(input_, 0))
        .from(index % groups_ * channels_, 0);
  }

  /// A patch is a column, whose rows are in the order in which a filter lies in memory.
  void gather_patches(int64_t index, int64_t row, int64_t column, Extent extent,
                      const Tile& to) const {
    const ScalarType dtype = input_.is_floating_point() ? compute_dtype(input_.dtype()) : kLong;
    const Conversion convert(input_.dtype(), dtype, dtype);
    if (transposed_ || windows_.y.padding > 0 || windows_.x.padding > 0) {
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
      const Reach down(windows_.y, transposed_, tap / windows_.x.size, input_.size(2),
                       column / width, (end - 1) / width + 1);
      for (int64_t i = 0; i < down.count; ++i) {
        const int64_t start = (down.output + i * down.output_step) * width;
        const Reach across(windows_.x, transposed_, tap % windows_.x.size, input_.size(3),
                           column > start ? column - start : 0,
                           end - start < width ? end - start : width);
        if (across.count <= 0) continue;
        char* from = source.at(0, first) + (down.input + i * down.input_step) * y_stride +
                     across.input * x_stride;
        convert({to.at(start + across.output - column, tap_row + first * channel_rows),
                 to.column_stride * across.output_step, to.row_stride * channel_rows},
                {from, x_stride * across.input_step, source.row_stride}, {across.count, count});
      }
    }
  }

  const TensorBase& input_;
  const TensorBase& out_;
  Windows windows_;
  bool transposed_;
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
  if (groups > 1 && groups == input.size(1) && groups == out.size(1) && !transposed &&
      out.is_floating_point()) {
    const Taps rows(windows.y, images.size(2), results.size(2), windows.x.size);
    const Taps columns(windows.x, images.size(3), results.size(3), 1);
    run_stencil({StencilKind::Depthwise, images, results, rows, columns, nullptr, &filters, &bias});
  } else {
    Convolution(images, filters, windows, transposed, groups, results).run(bias);
  }
}

}  // namespace at::inline mini::native
