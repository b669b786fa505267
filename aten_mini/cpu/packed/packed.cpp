#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/packed/operands.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_pack_convolution.h>
#include <aten_mini/native/_pack_linear.h>
#include <aten_mini/native/_pack_winograd.h>
#include <aten_mini/native/_packed_convolution.h>
#include <aten_mini/native/_packed_linear.h>
#include <aten_mini/native/_packed_rows.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

const WeightFormat& floats() { return WeightFormat::of(kFloat); }

/// A residual that the loops cannot read where it lies is first copied to the output.
void set_addend(Epilogue& epilogue, Images residual, const Images& out) {
  if (!residual.has_dense_channels(kFloat) || !residual.batch_pixel_stride()) {
    residual.copy_to(out);
    residual = out;
  }
  epilogue.addend = residual.data;
  epilogue.addend_stride = *residual.batch_pixel_stride();
}

}  // namespace

void pack_linear_cpu::impl(const TensorBase& weight, const TensorBase& out) const {
  const bool is_stack = weight.dim() == 3;
  for (int64_t i = 0; i < (is_stack ? weight.size(0) : 1); ++i) {
    const Matrix matrix = Matrix::of(weight).advanced(i * weight.stride(0) * weight.element_size());
    pack_matrix(floats(), out.raw_data() + i * out.size(-1) * out.element_size(),
                matrix.transposed(), weight.size(-1), weight.size(-2));
  }
}

void packed_linear_cpu::impl(const TensorBase& residual, const TensorBase& input,
                             const TensorBase& packed, const TensorBase& bias,
                             const TensorBase& scale, const TensorBase& shift, int64_t features,
                             int64_t activation, double low, double high,
                             const TensorBase& out) const {
  const ChannelOperands operands = {DenseVector(bias), DenseVector(scale), DenseVector(shift)};
  const Epilogue epilogue = operands.epilogue(activation, low, high);
  multiply({input.sizes()[0], features, input.sizes()[1], 1, 1, &floats(), &epilogue}, 1,
           [&](int64_t) -> Product {
             return {Matrix::of(out),
                     Matrix::of(input),
                     {{packed.raw_data(), 0, 0}},
                     residual.defined() ? Matrix::of(residual) : Matrix()};
           });
}

void packed_rows_cpu::impl(const TensorBase& packed, const TensorBase& index,
                           IntArrayRef weight_shape, const TensorBase& out) const {
  const int64_t count = weight_shape[0];
  const int64_t depth = weight_shape[1];
  const Panels panels = floats().loops().cut(count);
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
  pack_filters(floats(), out.raw_data(), Images::of(weight), groups);
}

void pack_winograd_cpu::impl(const TensorBase& packed, IntArrayRef weight_shape, int64_t side,
                             const TensorBase& out) const {
  transform_filters(elements_of<float>(out), elements_of<float>(packed), weight_shape[0],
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
  const ChannelOperands operands = {DenseVector(bias), DenseVector(scale), DenseVector(shift)};
  Convolution convolution = {Images::of(input),
                             Images::of(out),
                             uneven_windows(weight_shape.slice(2), stride, padding, dilation),
                             groups,
                             floats(),
                             packed.raw_data(),
                             operands.epilogue(activation, low, high)};
  if (residual.defined()) set_addend(convolution.epilogue, Images::of(residual), convolution.out);
  if (!winograd.defined()) return convolve(convolution);
  convolve_by_winograd(convolution, elements_of<float>(winograd),
                       winograd.numel() == winograd_size(weight_shape, 2) ? 2 : 4);
}

}  // namespace at::inline mini::native
