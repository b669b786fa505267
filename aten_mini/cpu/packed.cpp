#include <optional>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/layer.h>
#include <aten_mini/cpu/tile_grid.h>
#include <aten_mini/native/_pack_convolution.h>
#include <aten_mini/native/_pack_linear.h>
#include <aten_mini/native/_pack_winograd.h>
#include <aten_mini/native/_packed_convolution.h>
#include <aten_mini/native/_packed_linear.h>
#include <aten_mini/native/_packed_rows.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// The elements of an optional vector, without gaps.
class DenseVector {
 public:
  explicit DenseVector(const TensorBase& vector) : data_(elements_of<float>(vector)) {
    if (data_ == nullptr || vector.is_contiguous()) return;
    float* copy = copy_.emplace(vector.numel()).data();
    for (int64_t i = 0; i < vector.numel(); ++i) copy[i] = data_[i * vector.strides()[0]];
    data_ = copy;
  }

  const float* data() const { return data_; }

 private:
  const float* data_;
  std::optional<Scratch<float>> copy_;
};

/// The distance between the pixels of the whole batch, if there is just one.
std::optional<int64_t> pixel_stride(const Images& x) {
  const int64_t stride = x.width > 1 ? x.x_stride : x.height > 1 ? x.y_stride : x.image_stride;
  const bool is_even = (x.height == 1 || x.y_stride == x.width * stride) &&
                       (x.count == 1 || x.image_stride == x.height * x.width * stride);
  return is_even ? std::optional(stride) : std::nullopt;
}

/// The operands of an epilogue that have a number for each channel.
struct ChannelOperands {
  DenseVector bias;
  DenseVector scale;
  DenseVector shift;
};

/// A residual that the loops cannot read where it lies is first copied to the output.
Epilogue epilogue_for(const Images& out, const ChannelOperands& operands,
                      const TensorBase& residual, int64_t activation, double low, double high) {
  const int64_t stride = pixel_stride(out).value_or(0);
  Epilogue epilogue = {.out = out.data,
                       .out_stride = stride,
                       .bias = operands.bias.data(),
                       .scale = operands.scale.data(),
                       .shift = operands.shift.data(),
                       .addend_stride = stride,
                       .activation = static_cast<Activation>(activation),
                       .low = static_cast<float>(low),
                       .high = static_cast<float>(high)};
  if (!residual.defined()) return epilogue;
  const Images addend = Images::of(residual);
  const std::optional<int64_t> addend_stride = pixel_stride(addend);
  if (out.has_dense_channels() && addend.has_dense_channels() && addend_stride) {
    epilogue.addend = addend.data;
    epilogue.addend_stride = *addend_stride;
  } else {
    if (addend.data != out.data) copy_images(out, addend);
    epilogue.addend = out.data;
  }
  return epilogue;
}

}  // namespace

void pack_linear_cpu::impl(const TensorBase& weight, const TensorBase& out) const {
  const Images rows = Images::of(weight);
  const Images filters = {
      rows.data, rows.width, rows.channels, 1, 1, rows.x_stride, rows.channel_stride, 0, 0};
  pack_weights(elements_of<float>(out), filters, 1);
}

void packed_linear_cpu::impl(const TensorBase& residual, const TensorBase& input,
                             const TensorBase& packed, const TensorBase& bias,
                             const TensorBase& scale, const TensorBase& shift, int64_t features,
                             int64_t activation, double low, double high,
                             const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Images rows = Images::of(input);
  const Images results = Images::of(out);
  const ChannelOperands operands = {DenseVector(bias), DenseVector(scale), DenseVector(shift)};
  const Epilogue epilogue = epilogue_for(results, operands, residual, activation, low, high);
  const float* weights = elements_of<float>(packed);
  if (rows.width == 1 && rows.has_dense_channels() && results.has_dense_channels())
    return run_row(rows.data, rows.channels, weights, features, epilogue);
  run_direct({rows, results, {}, 1, weights, epilogue});
}

void packed_rows_cpu::impl(const TensorBase& packed, const TensorBase& index,
                           IntArrayRef weight_shape, const TensorBase& out) const {
  const int64_t count = weight_shape[0];
  const int64_t depth = weight_shape[1];
  const Panels panels = product_loops().cut(count);
  const TensorBase rows = dense_as(index, kLong);
  // Each number comes from a cache line of its own.
  parallel_for(0, rows.numel(), kGrainElements / 16 / (depth + 1), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t row = elements_of<int64_t>(rows)[i];
      check<IndexError>(row >= 0 && row < count, "index ", row,
                        " is out of range for dimension 0 with size ", count);
      const int64_t panel = panels.find(row);
      const int64_t start = panels.start(panel);
      const int64_t width = panels.width(panel);
      const float* from = elements_of<float>(packed) + start * depth + (row - start);
      float* to = elements_of<float>(out) + i * depth;
      for (int64_t k = 0; k < depth; ++k) to[k] = from[k * width];
    }
  });
}

void pack_convolution_cpu::impl(const TensorBase& weight, int64_t groups,
                                const TensorBase& out) const {
  pack_weights(elements_of<float>(out), Images::of(weight), groups);
}

void pack_winograd_cpu::impl(const TensorBase& packed, IntArrayRef weight_shape, int64_t side,
                             const TensorBase& out) const {
  transform_weights(elements_of<float>(out), elements_of<float>(packed), weight_shape[0],
                    weight_shape[1], side);
}

void packed_convolution_cpu::impl(const TensorBase& residual, const TensorBase& input,
                                  const TensorBase& packed, const TensorBase& winograd,
                                  const TensorBase& bias, const TensorBase& scale,
                                  const TensorBase& shift, IntArrayRef weight_shape,
                                  IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation,
                                  int64_t groups, int64_t activation, double low, double high,
                                  const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Images results = Images::of(out);
  const ChannelOperands operands = {DenseVector(bias), DenseVector(scale), DenseVector(shift)};
  const Layer layer = {Images::of(input),
                       results,
                       convolution_windows(weight_shape.slice(2), stride, padding, dilation),
                       groups,
                       elements_of<float>(packed),
                       epilogue_for(results, operands, residual, activation, low, high)};
  if (!winograd.defined()) return run_layer(layer);
  run_winograd(layer, elements_of<float>(winograd),
               winograd.numel() == winograd_size(weight_shape, 2) ? 2 : 4);
}

}  // namespace at::inline mini::native
