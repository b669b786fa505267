// Transposed convolution. For a rectangle of outputs, the inputs that reach it are multiplied by
// one row of the kernel at a time, and the products are added where they belong.

#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// A rectangle is reached from about this many inputs.
constexpr int64_t kPixels = 256;

class TransposedConvolution {
 public:
  TransposedConvolution(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                        const native::Windows& windows, int64_t groups, const TensorBase& out)
      : input_(Images::of(input).pixel_stride() ? input : dense_as(input, input.dtype())),
        weight_(by_rows(weight)),
        bias_(bias),
        out_(out),
        y_(windows.y),
        x_(windows.x),
        groups_(groups),
        channels_(input.size(1) / groups),
        filters_(out.size(1) / groups),
        width_(input.size(3) > 2 * kPixels ? kPixels * x_.stride : out.size(3)),
        height_(input.size(3) > 2 * kPixels
                    ? 1
                    : divide_up(kPixels, std::max<int64_t>(input.size(3), 1)) * y_.stride) {}

  /// T is the type of the sums. Integers are unsigned so that they wrap.
  template <class T>
  void run(ScalarType dtype) const {
    const int64_t across = divide_up(out_.size(3), width_);
    const int64_t each = across * divide_up(out_.size(2), height_);
    const int64_t tasks = out_.size(0) * groups_ * each;
    const int64_t grain = divide_up(kGrainElements / (channels_ + 1), out_.numel() / tasks + 1);
    parallel_for(0, tasks, grain, [&](int64_t begin, int64_t end) {
      for (int64_t task = begin; task < end; ++task) {
        run_rectangle<T>(dtype, task / each / groups_, task / each % groups_,
                         task % each / across * height_, task % across * width_);
      }
    });
  }

 private:
  /// The weight as [height, channel, width, filter].
  static TensorBase by_rows(const TensorBase& weight) {
    const IntArrayRef sizes = weight.sizes();
    const IntArrayRef strides = weight.strides();
    return dense_as(
        make_view(weight, {sizes[2], sizes[0], sizes[3], sizes[1]},
                  {strides[2], strides[0], strides[3], strides[1]}, weight.storage_offset()),
        weight.dtype());
  }

  template <class T>
  void run_rectangle(ScalarType dtype, int64_t image, int64_t group, int64_t top,
                     int64_t left) const {
    const int64_t height = std::min(height_, out_.size(2) - top);
    const int64_t width = std::min(width_, out_.size(3) - left);
    const int64_t filters = filters_;
    const Scratch<T> sums(height * width * filters);
    const Tile all_sums = Tile::packed(sums.data(), filters, sizeof(T));
    if (bias_.defined()) {
      Conversion(bias_.dtype(), dtype, dtype)(
          all_sums, Matrix::of(bias_).from(0, group * filters).tile, {filters, height * width});
    } else {
      std::fill_n(sums.data(), height * width * filters, T(0));
    }

    // The inputs are whole rows, or a piece of one.
    const int64_t inputs = input_.size(3);
    const bool is_piece = inputs > 2 * kPixels;
    const int64_t first =
        is_piece ? Reach(x_, x_.size - 1, 0, inputs, left, left + width).place : 0;
    const int64_t last =
        is_piece ? std::min(inputs, quotient_up(left + width + x_.padding, x_.stride)) : inputs;
    const int64_t line = x_.size * filters;
    const Matrix pixels = Images::of(input_).pixels_from(image, group * channels_);
    const Matrix kernel = {Tile::packed(weight_.raw_data(), line, weight_.element_size()),
                           weight_.dtype()};
    for (int64_t i = 0; i < y_.size && first < last; ++i) {
      const Reach down(y_, i, 0, input_.size(2), top, top + height);
      if (down.count <= 0) continue;
      const int64_t count = down.count * (last - first);
      const Scratch<T> products(count * line);
      multiply({count, line, channels_}, 1, [&](int64_t) -> Product {
        return {{Tile::packed(products.data(), line, sizeof(T)), dtype},
                pixels.from(down.place * inputs + first, 0),
                kernel.from((i * groups_ + group) * channels_, 0)};
      });
      for (int64_t j = 0; j < x_.size; ++j) {
        const Reach across(x_, j, first, last, left, left + width);
        for (int64_t row = 0; row < down.count && across.count > 0; ++row) {
          const int64_t y = down.position + row * y_.stride - top;
          add(sums.data() + (y * width + across.position - left) * filters, x_.stride * filters,
              products.data() + (row * (last - first) + across.place - first) * line + j * filters,
              line, across.count, filters);
        }
      }
    }
    const Tile to = Images::of(out_).pixels_from(image, group * filters).tile;
    Conversion(dtype, dtype, out_.dtype())(to.from(0, top * out_.size(3) + left), all_sums,
                                           {filters, height * width});
  }

  template <class T>
  static void add(T* __restrict to, int64_t to_stride, const T* __restrict from,
                  int64_t from_stride, int64_t rows, int64_t width) {
    for (; rows > 0; --rows, to += to_stride, from += from_stride) {
      for (int64_t i = 0; i < width; ++i) to[i] += from[i];
    }
  }

  TensorBase input_;
  TensorBase weight_;
  const TensorBase& bias_;
  const TensorBase& out_;
  native::Window y_;
  native::Window x_;
  int64_t groups_;
  /// In each group.
  int64_t channels_;
  int64_t filters_;
  /// Of a rectangle.
  int64_t width_;
  int64_t height_;
};

}  // namespace

void convolve_transposed(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                         const native::Windows& windows, int64_t groups, const TensorBase& out) {
  const TransposedConvolution convolution(input, weight, bias, windows, groups, out);
  if (!out.is_floating_point()) return convolution.run<uint64_t>(kLong);
  visit_real(out.dtype(), [&]<class T>() { convolution.run<T>(dtype_of<T>); });
}

}  // namespace at::inline mini::detail
