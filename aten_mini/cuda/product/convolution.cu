// A convolution is a product of the weight and the input's patches, which a kernel gathers for some
// pixels at a time. Where that product would be thin, or without cuBLAS, each output is summed by a
// thread.

#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/product/cublas.h>
#include <aten_mini/cuda/product/product.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/convolution.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini {
namespace detail::gpu {

/// Takes the coordinates off a position, the innermost first.
template <int N>
struct Radices {
  explicit Radices(std::initializer_list<int64_t> list) {
    for (int i = 0; const int64_t size : list) {
      sizes[i] = size;
      divisors.set(i++, size > 0 ? size : 1);
    }
  }

  AT_HOST_DEVICE int64_t take(int64_t& position, int i) const {
    const int64_t rest = divisors.divide(position, i);
    const int64_t coordinate = position - rest * sizes[i];
    position = rest;
    return coordinate;
  }

  int64_t sizes[N];
  Divisors<N> divisors;
};

/// The input as a volume, with its axes innermost first. Those that it lacks have a size of 1.
struct Source {
  struct Axis {
    int64_t input_size = 1;
    int64_t output_size = 1;
    int64_t input_stride = 0;
    int64_t weight_stride = 0;
    native::Window window;
  };

  /// Adds the bytes to what a tap reads for an output's coordinate. False if it reads nothing.
  AT_HOST_DEVICE bool reach(int d, int64_t coordinate, int64_t tap, int64_t& offset) const {
    const native::Window& window = axes[d].window;
    int64_t place = coordinate * window.stride - window.padding + tap * window.dilation;
    if (is_transposed) {
      const int64_t spread = coordinate + window.padding - tap * window.dilation;
      if (spread < 0) return false;
      place = strides.divide(spread, d);
      if (place * window.stride != spread) return false;
    }
    offset += place * axes[d].input_stride;
    return place >= 0 && place < axes[d].input_size;
  }

  Axis axes[3];
  Divisors<3> strides;
  int64_t image_stride;
  int64_t channel_stride;
  bool is_transposed;
};

/// Writes, for each image, a row for each channel and tap, with a column for each pixel.
template <class Bits>
struct GatherTaps {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    int64_t rest = i;
    int64_t pixel = first_pixel + shape.take(rest, 0);
    int64_t offset = 0;
    bool is_inside = true;
    AT_UNROLL
    for (int d = 0; d < 3; ++d)
      is_inside &= source.reach(d, pixels.take(pixel, d), shape.take(rest, 1 + d), offset);
    offset += shape.take(rest, 4) * source.channel_stride;
    patches[i] = is_inside ? read<Bits>(input + offset + rest * source.image_stride) : 0;
  }

  Source source;
  Radices<3> pixels;
  /// The pixels, the three sizes of the kernel, and the channels.
  Radices<5> shape;
  int64_t first_pixel;
  const char* input;
  Bits* patches;
};

template <class T>
struct SumDirectly {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    int64_t at[5];
    int64_t target = 0;
    AT_UNROLL
    for (int d = 0; d < 5; ++d) target += (at[d] = shape.take(i, d)) * out_strides[d];
    const int64_t filter = at[3];
    const int64_t group = at[4];
    const int64_t start = i * source.image_stride + group * channels * source.channel_stride;
    const Source::Axis* axes = source.axes;
    T sum = 0;
    for (int64_t z = 0; z < axes[2].window.size; ++z) {
      for (int64_t y = 0; y < axes[1].window.size; ++y) {
        int64_t row = start;
        const bool has_row = source.reach(2, at[2], z, row) && source.reach(1, at[1], y, row);
        for (int64_t x = 0; x < axes[0].window.size; ++x) {
          int64_t from = row;
          const bool is_inside = has_row && source.reach(0, at[0], x, from);
          // Padding is zeros, which an infinite weight makes NaN.
          if (!is_inside && source.is_transposed) continue;
          const int64_t tap = group * weight_strides[0] + filter * weight_strides[1] +
                              z * axes[2].weight_stride + y * axes[1].weight_stride +
                              x * axes[0].weight_stride;
          for (int64_t c = 0; c < channels; ++c) {
            sum = formula::fma(is_inside ? load<T>(input, from + c * source.channel_stride) : T(0),
                               load<T>(weight, tap + c * weight_strides[2]), sum);
          }
        }
      }
    }
    const T added = load<T>(bias, (group * shape.sizes[3] + filter) * bias_stride);
    store(out, target + i * out_strides[5], formula::fma(added, T(1), sum));
  }

  Source source;
  /// The three sizes of the output, the filters of a group, and the groups.
  Radices<5> shape;
  /// For those, and the image.
  int64_t out_strides[6];
  /// For the group, the filter and the channel.
  int64_t weight_strides[3];
  int64_t bias_stride;
  /// Of a group.
  int64_t channels;
  Operand input;
  Operand weight;
  Operand bias;
  Operand out;
};

namespace {

constexpr int64_t kMostPatchBytes = 128 << 20;
/// A group with fewer filters would use each element of its patches too seldom.
constexpr int64_t kLeastFilters = 8;

int64_t byte_stride(const TensorBase& tensor, int64_t d) {
  return d < tensor.dim() ? tensor.stride(d) * tensor.element_size() : 0;
}

class Convolution {
 public:
  Convolution(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
              const native::Windows& windows, bool is_transposed, int64_t groups,
              const TensorBase& out)
      : input_(input),
        bias_(bias),
        out_(out),
        groups_(groups),
        channels_(input.size(1) / groups),
        filters_(out.size(1) / groups) {
    const int64_t count = input.dim() - 2;
    for (int64_t d = 0; d < 3; ++d) {
      const int64_t own = input.dim() - 1 - d;
      if (d < count) {
        source_.axes[d] = {input.size(own), out.size(own), byte_stride(input, own),
                           byte_stride(weight, own), windows.along(own - 2, count)};
      }
      source_.strides.set(d, source_.axes[d].window.stride);
    }
    source_.image_stride = byte_stride(input, 0);
    source_.channel_stride = byte_stride(input, 1);
    source_.is_transposed = is_transposed;
    DimVector sizes = {groups, filters_, channels_};
    DimVector strides = {(is_transposed ? channels_ : filters_) * weight.stride(0),
                         weight.stride(is_transposed ? 1 : 0),
                         weight.stride(is_transposed ? 0 : 1)};
    sizes.append(weight.sizes().slice(2));
    strides.append(weight.strides().slice(2));
    weight_ = view_of(weight, sizes, strides);
  }

  void run() const {
    const bool is_thin = channels_ == 0 || (groups_ > 1 && filters_ < kLeastFilters);
    is_thin || !out_.is_floating_point() || !has_cublas() ? sum_directly() : multiply_patches();
  }

 private:
  int64_t pixels_along(int d) const { return source_.axes[d].output_size; }
  int64_t taps_along(int d) const { return source_.axes[d].window.size; }

  void sum_directly() const {
    const auto spatial = [&](int64_t d) {
      return d < out_.dim() - 2 ? byte_stride(out_, out_.dim() - 1 - d) : 0;
    };
    visit_wide(out_.dtype(), [&]<class T>() {
      constexpr ScalarType kT = dtype_of<T>;
      launch_each(
          SumDirectly<T>{
              source_,
              Radices<5>({pixels_along(0), pixels_along(1), pixels_along(2), filters_, groups_}),
              {spatial(0), spatial(1), spatial(2), byte_stride(out_, 1),
               filters_ * byte_stride(out_, 1), byte_stride(out_, 0)},
              {byte_stride(weight_, 0), byte_stride(weight_, 1), byte_stride(weight_, 2)},
              bias_.defined() ? byte_stride(bias_, 0) : 0,
              channels_,
              operand_of(input_, kT),
              operand_of(weight_, kT),
              operand_of(bias_, kT),
              operand_of(out_, kT)},
          out_.numel(), out_.device());
    });
  }

  /// Whether each pixel is its own patch.
  bool is_pointwise() const {
    for (const Source::Axis& axis : source_.axes) {
      if (axis.window.size > 1 || axis.window.stride > 1 || axis.window.padding > 0 ||
          axis.input_size != axis.output_size)
        return false;
    }
    return stride_from(input_, 2).has_value();
  }

  TensorBase gather(int64_t image, int64_t images, int64_t first_pixel, int64_t pixels,
                    int64_t depth) const {
    TensorBase patches =
        allocate_contiguous({images, groups_ * depth, pixels}, out_.dtype(), out_.device());
    visit_bits(out_.element_size(), [&]<class Bits>() {
      if constexpr (sizeof(Bits) > 1 && sizeof(Bits) <= sizeof(double)) {
        launch_each(
            GatherTaps<Bits>{
                source_, Radices<3>({pixels_along(0), pixels_along(1), pixels_along(2)}),
                Radices<5>({pixels, taps_along(0), taps_along(1), taps_along(2), input_.size(1)}),
                first_pixel, input_.raw_data() + image * source_.image_stride,
                reinterpret_cast<Bits*>(patches.raw_data())},
            patches.numel(), out_.device());
      }
    });
    return patches;
  }

  void multiply_patches() const {
    const int64_t images = out_.size(0);
    const int64_t pixels = checked_numel(out_.sizes().slice(2));
    const int64_t depth = checked_numel(weight_.sizes().slice(2));
    const TensorBase weight =
        stride_from(weight_, 2) ? weight_ : dense_as(weight_, weight_.dtype());
    const TensorBase filters =
        view_of(weight, {groups_, filters_, depth},
                {weight.stride(0), weight.stride(1), stride_from(weight, 2).value_or(1)});
    if (is_pointwise()) {
      const int64_t step = stride_from(input_, 2).value_or(1);
      return multiply_part(filters,
                           view_of(input_, {images, input_.size(1), pixels},
                                   {input_.stride(0), input_.stride(1), step}),
                           0, 0);
    }
    const int64_t most_pixels =
        std::max<int64_t>(kMostPatchBytes / (groups_ * depth * out_.element_size()), 1);
    const int64_t most_images = std::max<int64_t>(most_pixels / pixels, 1);
    for (int64_t image = 0; image < images; image += most_images) {
      for (int64_t pixel = 0; pixel < pixels; pixel += most_pixels) {
        multiply_part(filters,
                      gather(image, std::min(most_images, images - image), pixel,
                             std::min(most_pixels, pixels - pixel), depth),
                      image, pixel);
      }
    }
  }

  /// The batch of a product is the images, or if there are more of those, the groups.
  void multiply_part(const TensorBase& filters, const TensorBase& patches, int64_t first_image,
                     int64_t first_pixel) const {
    const int64_t depth = filters.size(2);
    const int64_t pixels = patches.size(2);
    const int64_t step = stride_from(out_, 2).value_or(1);
    const bool by_groups = groups_ > patches.size(0);
    const int64_t batch = by_groups ? groups_ : patches.size(0);
    for (int64_t turn = 0; turn < (by_groups ? patches.size(0) : groups_); ++turn) {
      // From the strides for an image and for a group.
      const auto part = [&](const TensorBase& tensor, int64_t image_stride, int64_t group_stride,
                            int64_t rows, int64_t columns, int64_t row_stride,
                            int64_t column_stride, int64_t offset) {
        return view_of(tensor, {batch, rows, columns},
                       {by_groups ? group_stride : image_stride, row_stride, column_stride},
                       offset + turn * (by_groups ? image_stride : group_stride));
      };
      const int64_t bias_stride = bias_.defined() ? bias_.stride(0) : 0;
      multiply(part(bias_, 0, filters_ * bias_stride, filters_, 1, bias_stride, 0, 0),
               part(filters, 0, filters.stride(0), filters_, depth, filters.stride(1),
                    filters.stride(2), 0),
               part(patches, patches.stride(0), depth * patches.stride(1), depth, pixels,
                    patches.stride(1), patches.stride(2), 0),
               1, 1,
               part(out_, out_.stride(0), filters_ * out_.stride(1), filters_, pixels,
                    out_.stride(1), step, first_image * out_.stride(0) + first_pixel * step));
    }
  }

  const TensorBase& input_;
  const TensorBase& bias_;
  const TensorBase& out_;
  /// By group, filter, channel and taps.
  TensorBase weight_;
  int64_t groups_;
  /// Of a group.
  int64_t channels_;
  int64_t filters_;
  Source source_;
};

}  // namespace
}  // namespace detail::gpu

void native::convolution_cuda::impl(const TensorBase& input, const TensorBase& weight,
                                    const TensorBase& bias, IntArrayRef stride, IntArrayRef padding,
                                    IntArrayRef dilation, bool transposed,
                                    IntArrayRef /*output_padding*/, int64_t groups,
                                    const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = convolution_windows(weight.sizes().slice(2), stride, padding, dilation);
  detail::gpu::Convolution(input, weight, bias, windows, transposed, groups, out).run();
}

}  // namespace at::inline mini
