#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/stencil/stencil.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/ops/convolution/pooled_inputs.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kPixelBytes = 64;
constexpr int64_t kLongestSingleSum = 128;
constexpr int64_t kBandBytes = 128 << 10;

/// Images with strides in bytes.
struct Images {
  explicit Images(const TensorBase& tensor)
      : data(tensor.raw_data()),
        dtype(tensor.dtype()),
        width(tensor.size(-1)),
        batch_stride(tensor.dim() == 4 ? byte_stride(tensor, 0) : 0),
        channel_stride(byte_stride(tensor, -3)),
        row_stride(byte_stride(tensor, -2)),
        column_stride(byte_stride(tensor, -1)) {}

  /// Calls `move(tile, first_pixel, pixels)` over some rows; a tile's columns are channels.
  template <class F>
  void for_rows(int64_t image, int64_t channel, int64_t first, int64_t count, F move) const {
    char* start = data + image * batch_stride + channel * channel_stride + first * row_stride;
    if (width == 1) return move(Tile{start, channel_stride, row_stride}, 0, count);
    if (row_stride == width * column_stride)
      return move(Tile{start, channel_stride, column_stride}, 0, count * width);
    for (int64_t y = 0; y < count; ++y)
      move(Tile{start + y * row_stride, channel_stride, column_stride}, y * width, width);
  }

  char* data;
  ScalarType dtype;
  int64_t width, batch_stride, channel_stride, row_stride, column_stride;
};

ScalarType staged_dtype(const Stencil& stencil) {
  const ScalarType dtype = stencil.input.dtype();
  if (!isFloatingType(dtype)) return stencil.kind == StencilKind::Maximum ? kLong : kDouble;
  // Positions have as many bits as the elements.
  const bool is_vast =
      stencil.positions != nullptr && stencil.input.size(-2) * stencil.input.size(-1) > INT32_MAX;
  // A window is one running sum along each dimension, which float32 keeps only if it is short.
  const auto is_long = [](const Taps& taps, int64_t outputs) {
    const TapRange& middle = taps.ranges()[outputs / 2];
    return middle.end - middle.begin > kLongestSingleSum;
  };
  const bool is_long_sum = stencil.kind == StencilKind::WeightedSum &&
                           (is_long(stencil.rows, stencil.output.size(-2)) ||
                            is_long(stencil.columns, stencil.output.size(-1)));
  return is_vast || is_long_sum ? kDouble : compute_dtype(dtype);
}

/// The first input row that some output rows read, and the one after their last.
std::pair<int64_t, int64_t> rows_read(const TapRange* rows, int64_t count) {
  int64_t first = INT64_MAX;
  int64_t end = 0;
  for (const Tap* tap = rows[0].begin; tap != rows[count - 1].end; ++tap) {
    first = tap->input < first ? tap->input : first;
    end = tap->input < end ? end : tap->input + 1;
  }
  return {first < end ? first : 0, end};
}

/// One band of rows of one block of channels at a time.
class Bands {
 public:
  explicit Bands(const Stencil& stencil)
      : stencil_(stencil),
        dtype_(staged_dtype(stencil)),
        size_(elementSize(dtype_)),
        input_(stencil.input),
        output_(stencil.output),
        channels_(stencil.input.size(-3)),
        height_(stencil.output.size(-2)) {
    // An expanded tensor can be of any size. With this much room, no count of bytes overflows.
    for (const TensorBase* tensor : {&stencil.input, &stencil.output}) {
      checked_mul(tensor->size(-2) * tensor->size(-1), 8 * kPixelBytes);
    }
    const StencilLoops& loops = active_loops(kLoopsByTarget<StencilKernel>);
    loop_ = loops.by_kind[static_cast<int>(stencil.kind)][dtype_ == kFloat    ? 0
                                                          : dtype_ == kDouble ? 1
                                                                              : 2];
    const auto fits = [&](const Images& images) {
      return images.dtype == dtype_ && images.channel_stride == size_;
    };
    fits_in_place_ = fits(input_) && fits(output_) && stencil.positions == nullptr &&
                     channels_ * size_ % loops.vector_bytes == 0;
    pixel_bytes_ = channels_ * size_ <= loops.vector_bytes ? loops.vector_bytes : kPixelBytes;
    const int64_t row_bytes =
        (divide_up(stencil.input.size(-2), height_) * input_.width + output_.width) * pixel_bytes_;
    band_ = divide_up(height_, divide_up(height_, divide_up(kBandBytes, row_bytes)));
  }

  void run() const {
    if (fits_in_place_) return run_in_place();
    const int64_t lanes = pixel_bytes_ / size_;
    const int64_t blocks = divide_up(channels_, lanes);
    const int64_t bands = divide_up(height_, band_);
    const int64_t images = stencil_.input.dim() == 4 ? stencil_.input.size(0) : 1;
    const int64_t elements = stencil_.input.numel() + stencil_.output.numel();
    const int64_t count = images * bands * blocks;
    parallel_for(0, count, divide_up(kGrainElements, divide_up(elements, count)),
                 [&](int64_t begin, int64_t end) {
                   for (int64_t task = begin; task < end; ++task) {
                     const int64_t channel = task % blocks * lanes;
                     const int64_t row = task / blocks % bands * band_;
                     run_band(task / blocks / bands, channel,
                              channels_ - channel < lanes ? channels_ - channel : lanes, row,
                              height_ - row < band_ ? height_ - row : band_);
                   }
                 });
  }

 private:
  /// The pixels are whole vectors as they lie.
  void run_in_place() const {
    const int64_t count = (stencil_.input.dim() == 4 ? stencil_.input.size(0) : 1) * height_;
    const int64_t elements = stencil_.input.numel() + stencil_.output.numel();
    parallel_for(0, count, divide_up(kGrainElements, divide_up(elements, count)),
                 [&](int64_t begin, int64_t end) {
                   for (int64_t task = begin; task < end; ++task) {
                     const int64_t image = task / height_;
                     const int64_t y = task % height_;
                     loop_({output_.data + image * output_.batch_stride + y * output_.row_stride,
                            nullptr, input_.data + image * input_.batch_stride, 0, input_.width,
                            output_.width, channels_, stencil_.rows.ranges()[y],
                            stencil_.columns.ranges(), output_.column_stride / size_,
                            input_.column_stride / size_, input_.row_stride / size_});
                   }
                 });
  }

  Tile staged(char* pixels, int64_t first) const {
    return {pixels + first * pixel_bytes_, size_, pixel_bytes_};
  }

  void run_band(int64_t image, int64_t channel, int64_t lanes, int64_t first_row,
                int64_t rows) const {
    const TapRange* taps = stencil_.rows.ranges() + first_row;
    const auto [first_read, end_read] = rows_read(taps, rows);
    const int64_t input_bytes = (end_read - first_read) * input_.width * pixel_bytes_;
    const int64_t row_bytes = output_.width * pixel_bytes_;
    const bool has_positions = stencil_.positions != nullptr;
    const Scratch<char> scratch(input_bytes + rows * row_bytes * (has_positions ? 2 : 1));
    char* const input = scratch.data();
    char* const output = input + input_bytes;
    char* const positions = output + rows * row_bytes;

    if (lanes * size_ < pixel_bytes_) std::memset(input, 0, input_bytes);
    if (input_bytes > 0) {
      input_.for_rows(image, channel, first_read, end_read - first_read,
                      [&](const Tile& tile, int64_t first, int64_t pixels) {
                        Conversion(input_.dtype, dtype_, dtype_)(staged(input, first), tile,
                                                                 {lanes, pixels});
                      });
    }
    for (int64_t y = 0; y < rows; ++y) {
      loop_({output + y * row_bytes, has_positions ? positions + y * row_bytes : nullptr, input,
             first_read, input_.width, output_.width, pixel_bytes_ / size_, taps[y],
             stencil_.columns.ranges()});
    }
    const auto write = [&](const Images& images, char* from, ScalarType dtype) {
      images.for_rows(
          image, channel, first_row, rows, [&](const Tile& tile, int64_t first, int64_t pixels) {
            Conversion(dtype, dtype, images.dtype)(tile, staged(from, first), {lanes, pixels});
          });
    };
    write(output_, output, dtype_);
    if (has_positions)
      write(Images(*stencil_.positions), positions, dtype_ == kFloat ? kInt : kLong);
  }

  const Stencil& stencil_;
  ScalarType dtype_;
  int64_t size_;
  Images input_;
  Images output_;
  int64_t channels_;
  int64_t height_;
  StencilLoop loop_;
  bool fits_in_place_;
  int64_t pixel_bytes_;
  int64_t band_;
};

}  // namespace

Taps::Taps(const native::Window& window, int64_t inputs, int64_t outputs)
    : Taps(outputs, checked_mul(outputs, window.size < inputs ? window.size : inputs)) {
  for (int64_t output = 0; output < outputs; ++output) {
    const PooledInputs read = sliding_inputs(window, inputs, output);
    for (int64_t input = read.begin; input < read.end; input += read.step) add(input, 1);
    finish();
  }
}

void run_stencil(const Stencil& stencil) { Bands(stencil).run(); }

TensorBase with_height(const TensorBase& tensor) {
  if (tensor.dim() == 4) return tensor;
  DimVector sizes(tensor.sizes());
  DimVector strides(tensor.strides());
  sizes.insert(2, 1);
  strides.insert(2, 0);
  return make_view(tensor, sizes, strides, tensor.storage_offset());
}

}  // namespace at::inline mini::detail
