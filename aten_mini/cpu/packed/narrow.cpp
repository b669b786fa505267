// See Note [Narrow weights].

#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/packed/operands.h>
#include <aten_mini/cpu/product/narrow_formats.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_int_mm.h>
#include <aten_mini/native/_narrow_convolution.h>
#include <aten_mini/native/_narrow_linear.h>
#include <aten_mini/native/_narrow_rows.h>
#include <aten_mini/native/_pack_narrow.h>

namespace at::inline mini {
namespace native {
namespace {

using namespace detail;

/// All that a layer's products have in common but their sizes.
class Settings {
 public:
  Settings(int64_t format, const TensorBase& input, const TensorBase& zero_point,
           const Epilogue& epilogue, ArrayRef<double> rounding, const TensorBase& out)
      : format_(narrow_format(Format{format}, out.dtype() == kInt ? kInt : kFloat)),
        epilogue_(epilogue),
        rounds_(!rounding.empty()),
        zero_point_(input.dtype() == kByte ? -128 : 0) {
    if (zero_point.defined() && Format{format} == Format::Int8)
      zero_point_ += Scalar::load(zero_point.raw_data(), zero_point.dtype()).cast<int32_t>();
    if (rounds_) {
      rounding_ = {static_cast<float>(rounding[0]),
                   static_cast<float>(std::clamp(rounding[1], -0x1p20, 0x1p20)),
                   static_cast<float>(rounding[2]), static_cast<float>(rounding[3])};
    }
  }

  ProductShape shape(int64_t m, int64_t n, int64_t k) const {
    return {m,        n,          k,       1,           1,
            &format_, &epilogue_, nullptr, zero_point_, rounds_ ? &rounding_ : nullptr};
  }

 private:
  WeightFormat format_;
  Epilogue epilogue_;
  bool rounds_;
  uint32_t zero_point_;
  Rounding rounding_ = {};
};

/// For matrices, or batches of them.
void multiply_by_unpacked(Format format, const TensorBase& addend, const TensorBase& a,
                          const TensorBase& b, const Scalar& beta, const TensorBase& out) {
  if (out.numel() == 0) return;
  DimVector sizes(b.sizes());
  DimVector strides(b.strides());
  std::swap(sizes.end()[-1], sizes.end()[-2]);
  std::swap(strides.end()[-1], strides.end()[-2]);
  const NarrowShape weights(sizes, 1);
  const Scratch<char> packed(weights.nbytes(format));
  pack_narrow(format, packed.data(), make_view(b, sizes, strides, b.storage_offset()), 1);
  const Settings settings(static_cast<int64_t>(format), a, {}, {}, {}, out);
  ProductShape shape = settings.shape(out.size(-2), out.size(-1), a.size(-1));
  shape.beta = beta;
  multiply(shape, weights.groups, [&](int64_t i) -> Product {
    return {Matrix::in_batch(out, i),
            Matrix::in_batch(a, i),
            {{packed.data() + i * weights.group_bytes(format), 0, 0}},
            Matrix::in_batch(addend, i)};
  });
}

}  // namespace

void pack_narrow_cpu::impl(const TensorBase& weight, const TensorBase& scales,
                           const TensorBase& zero_points, int64_t format, int64_t groups,
                           const TensorBase& out) const {
  pack_narrow(Format{format}, aligned_bytes(out), weight, groups, scales, zero_points);
}

void narrow_linear_cpu::impl(const TensorBase& residual, const TensorBase& input,
                             const TensorBase& packed, const TensorBase& input_scale,
                             const TensorBase& zero_point, const TensorBase& bias,
                             const TensorBase& scale, const TensorBase& shift, int64_t /*features*/,
                             int64_t format, int64_t activation, double low, double high,
                             ArrayRef<double> rounding, ScalarType /*dtype*/,
                             const TensorBase& out) const {
  const ChannelOperands operands = {DenseVector(bias), DenseVector(scale), DenseVector(shift)};
  const RowTerms terms = {input_scale, zero_point};
  const Settings settings(format, input, zero_point, operands.epilogue(activation, low, high),
                          rounding, out);
  ProductShape shape = settings.shape(out.size(0), out.size(1), input.size(1));
  if (Format{format} == Format::Int4Sums) shape.row_terms = &terms;
  multiply(shape, 1, [&](int64_t) -> Product {
    return {Matrix::of(out),
            Matrix::of(input),
            {{aligned_bytes(packed), 0, 0}},
            Matrix::in_batch(residual, 0)};
  });
}

void narrow_convolution_cpu::impl(const TensorBase& residual, const TensorBase& input,
                                  const TensorBase& packed, const TensorBase& zero_point,
                                  const TensorBase& bias, const TensorBase& scale,
                                  const TensorBase& shift, IntArrayRef weight_shape,
                                  IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation,
                                  int64_t groups, int64_t format, int64_t activation, double low,
                                  double high, ArrayRef<double> rounding, ScalarType /*dtype*/,
                                  const TensorBase& out) const {
  if (out.numel() == 0) return;
  const ChannelOperands operands = {DenseVector(bias), DenseVector(scale), DenseVector(shift)};
  const Settings settings(format, input, zero_point, operands.epilogue(activation, low, high),
                          rounding, out);
  const NarrowShape shape(weight_shape, groups);
  TensorBase addend = residual;
  if (addend.defined() && !Images::of(addend).batch_pixel_stride()) {
    addend = scratch_tensor(out.sizes(), addend.dtype(),
                            strides_for(out.sizes(), MemoryFormat::ChannelsLast));
    cpu::copy(addend, residual);
  }
  convolve_narrow(
      settings.shape(out.numel() / out.size(1), shape.filters, shape.channels), Images::of(input),
      uneven_windows(weight_shape.slice(2), stride, padding, dilation), groups,
      {aligned_bytes(packed), 0, shape.group_bytes(Format{format})},
      addend.defined() ? Images::of(addend).pixels_from(0, 0) : Matrix(), Images::of(out));
}

void narrow_rows_cpu::impl(const TensorBase& packed, const TensorBase& index,
                           IntArrayRef weight_shape, int64_t format, ScalarType /*dtype*/,
                           const TensorBase& out) const {
  const int64_t depth = weight_shape[1];
  const TensorBase rows = dense_as(index, kLong);
  const char* table = aligned_bytes(packed);
  parallel_for(0, rows.numel(), kGrainElements / 8 / (depth + 1), [&](int64_t begin, int64_t end) {
    const Scratch<float> floats(sizes_of(Format{format}).padded(depth));
    const Matrix unpacked = {Tile::packed(floats.data(), depth, 4), kFloat};
    for (int64_t i = begin; i < end; ++i) {
      const int64_t row = elements_of<int64_t>(rows)[i];
      check<IndexError>(row >= 0 && row < weight_shape[0], "index ", row,
                        " is out of range for dimension 0 with size ", weight_shape[0]);
      unpack_filter(Format{format}, floats.data(), table, row, depth);
      if (depth > 0) unpacked.copy_to(Matrix::of(out).from(i, 0), {depth, 1});
    }
  });
}

void int_mm_cpu::impl(const TensorBase& self, const TensorBase& mat2, const TensorBase& out) const {
  multiply_by_unpacked(Format::Int8, {}, self, mat2, 0, out);
}

}  // namespace native

void detail::multiply_bfloat16s(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                                const Scalar& beta, const TensorBase& out) {
  native::multiply_by_unpacked(Format::BFloat16, addend, a, b, beta, out);
}

}  // namespace at::inline mini
