#include <cmath>

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_int_mm.h>
#include <aten_mini/native/_narrow_convolution.h>
#include <aten_mini/native/_narrow_experts.h>
#include <aten_mini/native/_narrow_linear.h>
#include <aten_mini/native/_narrow_rows.h>
#include <aten_mini/native/_pack_narrow.h>
#include <aten_mini/ops/packed/checks.h>
#include <aten_mini/ops/packed/narrow.h>
#include <aten_mini/ops/product/grouped.h>

namespace at::inline mini {
namespace native {
namespace {

bool is_byte(ScalarType dtype) { return dtype == kChar || dtype == kByte; }

Format format_numbered(int64_t number) {
  constexpr auto kLast = static_cast<int64_t>(Format::Int4Sums);
  check(number >= 0 && number <= kLast, "format must be from 0 to ", kLast, ", got ", number);
  return static_cast<Format>(number);
}

void check_floats(ScalarType dtype, const char* name) {
  check(is_float32_or_less(dtype), name, " must be float32, bfloat16 or float16, got ", dtype);
}

void check_packed(const TensorBase& packed, const NarrowShape& shape, int64_t format) {
  const int64_t size = shape.nbytes(format_numbered(format));
  check(packed.dtype() == kByte && packed.dim() == 1 && packed.numel() == size &&
            packed.is_contiguous(),
        "packed must be ", size, " contiguous bytes, got shape ", packed.sizes(), " and dtype ",
        packed.dtype(), "; pack the weight with the same settings");
}

/// What a layer takes and gives.
void check_dtypes(Format format, const TensorBase& input, const TensorBase& zero_point,
                  const TensorBase& residual, bool has_scale, bool has_rest,
                  ArrayRef<double> rounding, ScalarType dtype) {
  if (format >= Format::Int8) {
    check(is_byte(input.dtype()), "input must be int8 or uint8, got ", input.dtype());
  } else {
    check_floats(input.dtype(), "input");
  }
  check(!zero_point.defined() || format == Format::Int4Sums ||
            (format == Format::Int8 && zero_point.numel() == 1 &&
             isIntegralType(zero_point.dtype(), false)),
        "zero_point must be one integer, for an input of integers");
  if (residual.defined()) check_floats(residual.dtype(), "residual");
  if (format == Format::Int8 && !has_scale) {
    check(dtype == kInt && !has_rest && !residual.defined() && rounding.empty(),
          "without a scale, the sums of integers are int32 and have no epilogue");
  } else if (rounding.empty()) {
    check_floats(dtype, "dtype");
  } else {
    check(is_byte(dtype) && rounding.size() == 4, "rounding must have 4 entries and give bytes");
    const double least = dtype == kChar ? -128 : 0;
    check(std::trunc(rounding[1]) == rounding[1] && least <= rounding[2] &&
              rounding[2] <= rounding[3] && rounding[3] <= least + 255,
          "rounding must have a whole zero point, and bounds that ", dtype, " holds");
  }
}

}  // namespace

void _pack_narrow_meta::meta(const TensorBase& weight, const TensorBase& scales,
                             const TensorBase& zero_points, int64_t format, int64_t groups) {
  const Format chosen = format_numbered(format);
  const NarrowShape shape(weight.sizes(), groups);
  if (chosen == Format::Int8Groups || chosen == Format::Int4Groups || chosen == Format::Int4Sums) {
    check(chosen != Format::Int4Sums || (weight.dtype() == kChar && !zero_points.defined()),
          "this format takes int8, and no zero points");
    check(is_byte(weight.dtype()) && weight.dim() == 2 && groups == 1,
          "weight must be one matrix of int8 or uint8");
    check(scales.defined() && scales.dim() == 2 && scales.size(0) == shape.filters &&
              (scales.size(1) == 1 ||
               (scales.size(1) > 1 && shape.channels % checked_mul(32, scales.size(1)) == 0)),
          "scales must have a row for each filter, and a column for each group of whole blocks");
    check(!zero_points.defined() || zero_points.sizes() == scales.sizes(),
          "zero_points must have the shape of scales");
  } else {
    check(!scales.defined() && !zero_points.defined(), "this format takes no scales");
    if (chosen != Format::Int8) check_floats(weight.dtype(), "weight");
    check(chosen != Format::Int8 || weight.dtype() == kChar, "weight must be int8, got ",
          weight.dtype());
  }
  set_output_contiguous(0, shape.nbytes(chosen), weight.options().dtype(kByte));
}

void _narrow_linear_meta::meta(const TensorBase& residual, const TensorBase& input,
                               const TensorBase& packed, const TensorBase& input_scale,
                               const TensorBase& zero_point, const TensorBase& bias,
                               const TensorBase& scale, const TensorBase& shift, int64_t features,
                               int64_t format, int64_t activation, double /*low*/, double /*high*/,
                               ArrayRef<double> rounding, ScalarType dtype) {
  check_rank(input, 2, "input");
  check_packed(packed, {{features, input.size(1)}, 1}, format);
  const bool takes_rows = Format{format} == Format::Int4Sums;
  check(takes_rows || !input_scale.defined(), "this format takes no input_scale");
  for (const TensorBase* term : {&input_scale, &zero_point}) {
    check(!takes_rows || !term->defined() || (term->dim() == 1 && term->size(0) == input.size(0)),
          "input_scale and zero_point must have an entry for each row");
  }
  const DimVector shape = {input.size(0), features};
  check_epilogue(shape, bias, scale, shift, residual, activation);
  check_dtypes(Format{format}, input, zero_point, residual, scale.defined(),
               bias.defined() || shift.defined() || activation != 0, rounding, dtype);
  if (rounding.empty()) {
    set_output_raw_strided(0, shape, {}, input.options().dtype(dtype));
  } else {
    set_output_contiguous(0, shape, input.options().dtype(dtype));
  }
  if (residual.defined() && residual.dtype() == dtype) declare(kUpdatesFirstInput);
}

void _narrow_convolution_meta::meta(const TensorBase& residual, const TensorBase& input,
                                    const TensorBase& packed, const TensorBase& zero_point,
                                    const TensorBase& bias, const TensorBase& scale,
                                    const TensorBase& shift, IntArrayRef weight_shape,
                                    IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation,
                                    int64_t groups, int64_t format, int64_t activation,
                                    double /*low*/, double /*high*/, ArrayRef<double> rounding,
                                    ScalarType dtype) {
  check(weight_shape.size() == 4, "weight_shape must have 4 entries, got ", weight_shape);
  check_packed(packed, {weight_shape, groups}, format);
  check(Format{format} != Format::Int4Sums, "this format is for linear layers");
  const DimVector shape =
      convolved_shape(input, weight_shape,
                      uneven_windows(weight_shape.slice(2), stride, padding, dilation), groups);
  check_epilogue(shape, bias, scale, shift, residual, activation);
  check_dtypes(Format{format}, input, zero_point, residual, scale.defined(),
               bias.defined() || shift.defined() || activation != 0, rounding, dtype);
  set_output_strided(0, shape, strides_for(shape, MemoryFormat::ChannelsLast),
                     input.options().dtype(dtype));
  if (residual.defined() && residual.dtype() == dtype) declare(kUpdatesFirstInput);
}

void _narrow_experts_meta::meta(const TensorBase& input, const TensorBase& packed,
                                const TensorBase& offs, int64_t features, int64_t format) {
  check_rank(input, 2, "input");
  check_floats(input.dtype(), "input");
  check_group_ends(offs, offs.defined() ? offs.numel() : 0);
  check_packed(packed, {{offs.numel(), features, input.size(1)}, 1}, format);
  check(Format{format} < Format::Int8, "the format must be one for an input of floats");
  set_output_contiguous(0, {input.size(0), features}, input.options());
}

void _narrow_rows_meta::meta(const TensorBase& packed, const TensorBase& index,
                             IntArrayRef weight_shape, int64_t format, ScalarType dtype) {
  check(weight_shape.size() == 2, "weight_shape must have 2 entries, got ", weight_shape);
  check_packed(packed, {weight_shape, 1}, format);
  check(Format{format} < Format::Int8, "the format must be one for an input of floats");
  check_row_index(index);
  check_floats(dtype, "dtype");
  set_output_contiguous(0, {index.numel(), weight_shape[1]}, packed.options().dtype(dtype));
}

void _int_mm_meta::meta(const TensorBase& self, const TensorBase& mat2) {
  check_rank(self, 2, "self");
  check_rank(mat2, 2, "mat2");
  check(self.size(1) == mat2.size(0), "self must have a column for each row of mat2, got shapes ",
        self.sizes(), " and ", mat2.sizes());
  check(is_byte(self.dtype()) && mat2.dtype() == kChar,
        "self must be int8 or uint8 and mat2 int8, got ", self.dtype(), " and ", mat2.dtype());
  set_output_raw_strided(0, {self.size(0), mat2.size(1)}, {}, self.options().dtype(kInt));
}

}  // namespace native

NarrowShape::NarrowShape(IntArrayRef weight_shape, int64_t group_count) : groups(group_count) {
  check(weight_shape.size() >= 2 && weight_shape.size() <= 4,
        "the weight must have from 2 to 4 dimensions, got shape ", weight_shape);
  checked_numel(weight_shape);
  check(groups == 1 || (groups > 0 && weight_shape.size() == 4 && weight_shape[0] >= groups &&
                        weight_shape[0] % groups == 0),
        "groups must divide the filters of a convolution, got ", groups, " and shape ",
        weight_shape);
  const size_t first = weight_shape.size() == 3 ? 1 : 0;
  filters = weight_shape[first] / groups;
  channels = weight_shape[first + 1];
  if (weight_shape.size() == 3) groups = weight_shape[0];
  if (weight_shape.size() == 4) taps = checked_mul(weight_shape[2], weight_shape[3]);
}

int64_t NarrowShape::group_bytes(Format format) const {
  const FormatSizes sizes = sizes_of(format);
  const int64_t blocks = checked_mul(taps, checked_add(channels, sizes.block - 1) / sizes.block);
  return checked_mul(checked_add(filters, kFilters - 1) / kFilters * kFilters,
                     checked_add(sizes.preface, checked_mul(blocks, sizes.block_bytes())));
}

int64_t NarrowShape::nbytes(Format format) const {
  return checked_mul(groups, group_bytes(format));
}

}  // namespace at::inline mini
