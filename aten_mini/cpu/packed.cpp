#include <optional>

#include <aten_mini/cpu/layer.h>
#include <aten_mini/native/_pack_convolution.h>
#include <aten_mini/native/_pack_linear.h>
#include <aten_mini/native/_packed_convolution.h>
#include <aten_mini/native/_packed_linear.h>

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

/// A residual that the loops cannot read where it lies is first copied to the output.
Epilogue epilogue_for(const Images& out, const float* bias, const TensorBase& residual,
                      int64_t activation, double low, double high) {
  const int64_t stride = pixel_stride(out).value_or(0);
  Epilogue epilogue = {out.data,
                       stride,
                       bias,
                       nullptr,
                       stride,
                       static_cast<Activation>(activation),
                       static_cast<float>(low),
                       static_cast<float>(high)};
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
  pack_weights(elements_of<float>(out), filters, 1, ConvolutionAlgorithm::Direct);
}

void packed_linear_cpu::impl(const TensorBase& residual, const TensorBase& input,
                             const TensorBase& packed, const TensorBase& bias, int64_t features,
                             int64_t activation, double low, double high,
                             const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Images rows = Images::of(input);
  const Images results = Images::of(out);
  const DenseVector biases(bias);
  const Epilogue epilogue = epilogue_for(results, biases.data(), residual, activation, low, high);
  const float* weights = elements_of<float>(packed);
  if (rows.width == 1 && rows.has_dense_channels() && results.has_dense_channels())
    return run_row(rows.data, rows.channels, weights, features, epilogue);
  run_direct({rows, results, {}, 1, weights, epilogue});
}

void pack_convolution_cpu::impl(const TensorBase& weight, IntArrayRef /*stride*/,
                                IntArrayRef /*dilation*/, int64_t groups, int64_t algorithm,
                                const TensorBase& out) const {
  pack_weights(elements_of<float>(out), Images::of(weight), groups,
               static_cast<ConvolutionAlgorithm>(algorithm));
}

void packed_convolution_cpu::impl(const TensorBase& residual, const TensorBase& input,
                                  const TensorBase& packed, const TensorBase& bias,
                                  int64_t /*channels*/, IntArrayRef kernel, IntArrayRef stride,
                                  IntArrayRef padding, IntArrayRef dilation, int64_t groups,
                                  int64_t algorithm, int64_t activation, double low, double high,
                                  const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Images results = Images::of(out);
  const DenseVector biases(bias);
  const Layer layer = {Images::of(input),
                       results,
                       convolution_windows(kernel, stride, padding, dilation),
                       groups,
                       elements_of<float>(packed),
                       epilogue_for(results, biases.data(), residual, activation, low, high)};
  run_layer(layer, static_cast<ConvolutionAlgorithm>(algorithm));
}

}  // namespace at::inline mini::native
