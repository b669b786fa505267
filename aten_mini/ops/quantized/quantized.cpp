// Quantisation in plain arithmetic, as a decomposed file has it too. The planner recognises that
// one spelling; see runtime/passes/dequantized.h.

#include <cmath>

#include <aten_mini/native/quantized_decomposed_functions.h>
#include <aten_mini/native/torchao_functions.h>
#include <aten_mini/ops/composite.h>

namespace at::inline mini::native {
namespace {

/// The integers that a quantised tensor may hold.
struct Levels {
  Levels(ScalarType dtype, const std::optional<Scalar>& least, const std::optional<Scalar>& most) {
    check(isIntegralType(dtype, false) && dtype != kLong,
          "the quantised dtype must be int8, uint8, int16 or int32, got ", dtype);
    const double count = std::ldexp(1, 8 * static_cast<int>(elementSize(dtype)));
    const double first = dtype == kByte ? 0 : -count / 2;
    low = least ? least->toDouble() : first;
    high = most ? most->toDouble() : first + count - 1;
    check(first <= low && low < high && high < first + count,
          "quant_min and quant_max must be in order, and fit ", dtype, ", got ", low, " and ",
          high);
  }

  double low;
  double high;
};

void check_unquantized(const Tensor& input) {
  check(input.dtype() == kFloat || isReducedFloatingType(input.dtype()),
        "input must be float32, bfloat16 or float16, got ", input.dtype());
}

void check_quantized(const Tensor& input, ScalarType dtype, ScalarType out_dtype) {
  check(input.dtype() == dtype && isIntegralType(dtype, false),
        "input must have the integer dtype that is named, ", dtype, ", got ", input.dtype());
  check(isFloatingType(out_dtype), "the result's dtype must be floating, got ", out_dtype);
}

/// The factor and the zero point are tensors or numbers.
Tensor quantized(Backend backend, const Tensor& input, const auto& factor, const auto& zero_point,
                 Levels levels, ScalarType dtype) {
  const Tensor rounded = via::round(backend, via::mul(backend, input, factor));
  const Tensor shifted = via::add(backend, rounded, zero_point);
  return via::to(backend, via::clamp(backend, shifted, Scalar(levels.low), Scalar(levels.high)),
                 dtype);
}

Tensor dequantized(Backend backend, const Tensor& input, const Tensor& scale,
                   const std::optional<Tensor>& zero_point, ScalarType dtype) {
  Tensor steps = via::to(backend, input, dtype);
  if (is_given(zero_point)) steps = via::sub(backend, steps, via::to(backend, *zero_point, dtype));
  return via::to(backend, via::mul(backend, steps, scale), dtype);
}

Tensor as_number(Backend backend, const Tensor& tensor, const char* name) {
  check(tensor.numel() == 1, name, " must have one element, got shape ", tensor.sizes());
  return via::reshape(backend, tensor, {});
}

Tensor along_axis(Backend backend, const Tensor& values, const Tensor& input, int64_t axis) {
  check(input.dim() > 0 && values.numel() == input.size(axis),
        "there must be a scale and a zero point for each channel, got shapes ", values.sizes(),
        " and ", input.sizes());
  DimVector shape;
  shape.resize(input.sizes().size(), 1);
  shape[wrap_dim(axis, input.dim())] = values.numel();
  return via::reshape(backend, values, shape);
}

/// A tensor's dimensions, with each one that has several blocks of several elements split in two.
struct QuantizedBlocks {
  QuantizedBlocks(const Tensor& input, IntArrayRef block_size) {
    check(block_size.size() == input.sizes().size(),
          "block_size must have an entry for each dimension, got ", block_size, " and shape ",
          input.sizes());
    for (size_t d = 0; d < block_size.size(); ++d) {
      const int64_t size = input.sizes()[d];
      const int64_t block = block_size[d];
      check(block == size || (block > 0 && size % block == 0), "block_size must divide the shape ",
            input.sizes(), ", got ", block_size);
      counts.push_back(block == size ? 1 : size / block);
      if (block == 1 || block != size) {
        shape.push_back(counts.back());
        kept.push_back(counts.back());
        outer.push_back(counts.back());
      }
      if (block == 1) continue;
      inner_dims.push_back(std::ssize(shape));
      shape.push_back(block);
      kept.push_back(1);
    }
  }

  DimVector shape;
  DimVector inner_dims;
  /// That shape with a 1 for each inner dimension, and without them.
  DimVector kept;
  DimVector outer;
  /// The blocks along each of the tensor's own dimensions.
  DimVector counts;
};

/// The range of some numbers, stretched to include 0.
struct Spread {
  Spread(Backend backend, const Tensor& input, IntArrayRef dims)
      : low(via::clamp(backend, via::amin(backend, input, dims), std::nullopt, Scalar(0))),
        high(via::clamp(backend, via::amax(backend, input, dims), Scalar(0))) {}

  Tensor symmetric_scale(Backend backend, Levels levels) const {
    return via::div(backend, via::maximum(backend, via::neg(backend, low), high),
                    (levels.high - levels.low) / 2);
  }
  Tensor affine_scale(Backend backend, Levels levels) const {
    return via::div(backend, via::sub(backend, high, low), levels.high - levels.low);
  }
  /// Which gives `low` the lowest level.
  Tensor zero_point(Backend backend, const Tensor& scale, Levels levels, ScalarType dtype) const {
    const Tensor steps = via::round(backend, via::div(backend, low, scale));
    const Tensor level = via::rsub(backend, steps, levels.low);
    return via::to(backend, via::clamp(backend, level, Scalar(levels.low), Scalar(levels.high)),
                   dtype);
  }

  Tensor low;
  Tensor high;
};

/// As a float32 of one dimension.
Tensor floored_scale(Backend backend, const Tensor& scale, double eps) {
  return via::clamp(backend, via::reshape(backend, via::to(backend, scale, kFloat), {1}),
                    Scalar(eps));
}

}  // namespace

Tensor quantized_decomposed_quantize_per_tensor(Backend backend, const Tensor& input, double scale,
                                                int64_t zero_point, int64_t quant_min,
                                                int64_t quant_max, ScalarType dtype) {
  check_unquantized(input);
  return quantized(backend, widened(backend, input), Scalar(1 / scale), Scalar(zero_point),
                   {dtype, quant_min, quant_max}, dtype);
}

Tensor quantized_decomposed_quantize_per_tensor(Backend backend, const Tensor& input,
                                                const Tensor& scale, const Tensor& zero_point,
                                                int64_t quant_min, int64_t quant_max,
                                                ScalarType dtype) {
  check_unquantized(input);
  const Tensor factor =
      via::reciprocal(backend, via::to(backend, as_number(backend, scale, "scale"), kDouble));
  return quantized(backend, widened(backend, input), via::to(backend, factor, kFloat),
                   as_number(backend, zero_point, "zero_point"), {dtype, quant_min, quant_max},
                   dtype);
}

Tensor quantized_decomposed_quantize_per_channel(Backend backend, const Tensor& input,
                                                 const Tensor& scales, const Tensor& zero_points,
                                                 int64_t axis, int64_t quant_min, int64_t quant_max,
                                                 ScalarType dtype) {
  check_unquantized(input);
  return quantized(backend, widened(backend, input),
                   via::reciprocal(backend, along_axis(backend, scales, input, axis)),
                   along_axis(backend, zero_points, input, axis), {dtype, quant_min, quant_max},
                   dtype);
}

Tensor quantized_decomposed_dequantize_per_tensor(Backend backend, const Tensor& input,
                                                  double scale, int64_t zero_point,
                                                  int64_t /*quant_min*/, int64_t /*quant_max*/,
                                                  ScalarType dtype,
                                                  std::optional<ScalarType> out_dtype) {
  check_quantized(input, dtype, out_dtype.value_or(kFloat));
  const Tensor floats = via::to(backend, input, out_dtype.value_or(kFloat));
  return via::mul(backend, via::sub(backend, floats, zero_point), scale);
}

Tensor quantized_decomposed_dequantize_per_tensor(Backend backend, const Tensor& input,
                                                  const Tensor& scale, const Tensor& zero_point,
                                                  int64_t /*quant_min*/, int64_t /*quant_max*/,
                                                  ScalarType dtype,
                                                  std::optional<ScalarType> out_dtype) {
  check_quantized(input, dtype, out_dtype.value_or(kFloat));
  return dequantized(backend, input, as_number(backend, scale, "scale"),
                     as_number(backend, zero_point, "zero_point"), out_dtype.value_or(kFloat));
}

Tensor quantized_decomposed_dequantize_per_channel(Backend backend, const Tensor& input,
                                                   const Tensor& scales,
                                                   const std::optional<Tensor>& zero_points,
                                                   int64_t axis, int64_t /*quant_min*/,
                                                   int64_t /*quant_max*/, ScalarType dtype,
                                                   std::optional<ScalarType> out_dtype) {
  check_quantized(input, dtype, out_dtype.value_or(kFloat));
  const Tensor zeros =
      is_given(zero_points) ? along_axis(backend, *zero_points, input, axis) : Tensor();
  const Tensor result = dequantized(backend, input, along_axis(backend, scales, input, axis), zeros,
                                    scales.dtype() == kDouble ? kDouble : kFloat);
  return via::to(backend, result, out_dtype.value_or(kFloat));
}

std::tuple<Tensor, Tensor> quantized_decomposed_choose_qparams(Backend backend, const Tensor& input,
                                                               int64_t quant_min, int64_t quant_max,
                                                               double eps, ScalarType dtype) {
  check_unquantized(input);
  const Levels levels(dtype, quant_min, quant_max);
  const Spread spread(backend, input, {});
  const Tensor scale = floored_scale(backend, spread.affine_scale(backend, levels), eps);
  return {via::to(backend, scale, kDouble), spread.zero_point(backend, scale, levels, kLong)};
}

std::tuple<Tensor, Tensor> quantized_decomposed_choose_qparams_symmetric(
    Backend backend, const Tensor& input, int64_t quant_min, int64_t quant_max, double eps,
    ScalarType dtype) {
  check_unquantized(input);
  const Tensor wanted =
      Spread(backend, input, {}).symmetric_scale(backend, {dtype, quant_min, quant_max});
  const Tensor scale = floored_scale(backend, wanted, eps);
  return {via::to(backend, scale, kDouble),
          via::full_like(backend, scale, dtype == kByte ? 128 : 0, kLong)};
}

Tensor torchao_quantize_affine(Backend backend, const Tensor& input, IntArrayRef block_size,
                               const Tensor& scale, const std::optional<Tensor>& zero_point,
                               ScalarType output_dtype, const std::optional<Scalar>& quant_min,
                               const std::optional<Scalar>& quant_max) {
  check_unquantized(input);
  check(is_given(zero_point), "zero_point must be given");
  const QuantizedBlocks blocks(input, block_size);
  const Tensor result =
      quantized(backend, via::reshape(backend, input, blocks.shape),
                via::reciprocal(backend, via::reshape(backend, scale, blocks.kept)),
                via::reshape(backend, *zero_point, blocks.kept),
                {output_dtype, quant_min, quant_max}, output_dtype);
  return via::reshape(backend, result, input.sizes());
}

Tensor torchao_dequantize_affine(Backend backend, const Tensor& input, IntArrayRef block_size,
                                 const Tensor& scale, const std::optional<Tensor>& zero_point,
                                 ScalarType input_dtype, const std::optional<Scalar>& /*quant_min*/,
                                 const std::optional<Scalar>& /*quant_max*/,
                                 ScalarType output_dtype) {
  check_quantized(input, input_dtype, output_dtype);
  const QuantizedBlocks blocks(input, block_size);
  const Tensor zeros =
      is_given(zero_point) ? via::reshape(backend, *zero_point, blocks.kept) : Tensor();
  const Tensor result = dequantized(backend, via::reshape(backend, input, blocks.shape),
                                    via::reshape(backend, scale, blocks.kept), zeros, output_dtype);
  return via::reshape(backend, result, input.sizes());
}

std::tuple<Tensor, Tensor> torchao_choose_qparams_affine(
    Backend backend, const std::optional<Tensor>& input, std::string_view mapping_type,
    IntArrayRef block_size, ScalarType target_dtype, const std::optional<Scalar>& quant_min,
    const std::optional<Scalar>& quant_max, std::optional<double> eps,
    std::optional<ScalarType> scale_dtype, std::optional<ScalarType> zero_point_dtype,
    bool keepdim) {
  check(is_given(input), "input must be given");
  check_unquantized(*input);
  const bool is_affine = mapping_type == "ASYMMETRIC";
  check(is_affine || mapping_type == "SYMMETRIC" || mapping_type == "SYMMETRIC_NO_CLIPPING_ERR",
        "mapping_type must be ASYMMETRIC, SYMMETRIC or SYMMETRIC_NO_CLIPPING_ERR, got '",
        mapping_type, "'");
  const Levels levels(target_dtype, quant_min, quant_max);
  QuantizedBlocks blocks(*input, block_size);
  blocks.inner_dims.push_back(std::ssize(blocks.shape));  // as none would mean all
  blocks.shape.push_back(1);
  const Spread spread(backend, via::reshape(backend, *input, blocks.shape), blocks.inner_dims);
  const Tensor wanted = is_affine ? spread.affine_scale(backend, levels)
                        : mapping_type == "SYMMETRIC"
                            ? spread.symmetric_scale(backend, levels)
                            : via::maximum(backend, via::div(backend, spread.low, levels.low),
                                           via::div(backend, spread.high, levels.high));
  const Tensor scale = via::clamp(
      backend, wanted, Scalar(eps.value_or(input->dtype() == kHalf ? 0x1p-14 : 0x1p-126)));
  const Tensor zero_point =
      is_affine ? spread.zero_point(backend, scale, levels, zero_point_dtype.value_or(kInt))
                : via::full_like(backend, scale, std::trunc((levels.high + levels.low + 1) / 2),
                                 zero_point_dtype.value_or(scale.dtype()));
  const IntArrayRef shape = keepdim ? blocks.counts : blocks.outer;
  return {
      via::reshape(backend, via::to(backend, scale, scale_dtype.value_or(scale.dtype())), shape),
      via::reshape(backend, zero_point, shape)};
}

}  // namespace at::inline mini::native
