#pragma once

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/macros.h>

// Note [Narrow weights]
// `_pack_narrow` packs a weight in one of the formats below, as bytes. `_narrow_linear`,
// `_narrow_convolution`, `_narrow_experts` and `_narrow_rows` are the operators of
// Note [Packed operators] for such weights. They are operators of their own so that a selective
// build can leave all their loops out.
//
// The weight is a matrix, a stack of them, or a convolution's. Each filter's channels are cut into
// blocks, of which the last is filled with zeros. Inputs, residuals and results are float32 or
// 16-bit floats, and the operands for each channel are float32. A float16 result is also rounded
// after the bias, the shift and the residual, so that it overflows where separate operators would.

//
// Format::Int8 instead takes an int8 or uint8 input, from which it subtracts `zero_point`. Its sums
// are exact, and wrap at 32 bits. With `scale` they become floats, and go on through the epilogue.
// Without it they are the result.
//
// With `rounding`, which is a factor, a zero point and two bounds, the result is int8 or uint8:
//
//   clamp(round(result * factor) + zero point, low, high)

namespace at::inline mini {

enum class Format : int64_t {  // NOLINT(performance-enum-size): it is an `int` of a schema
  /// Where the CPU multiplies bfloat16, the input is rounded to it too.
  BFloat16,
  Float16,
  /// Made from floats: each block is rounded to integers times a bfloat16 scale. The input's blocks
  /// are rounded to int8 likewise.
  Int8Blocks,
  Int4Blocks,
  /// Made from bytes, and a scale and perhaps a zero point for each group of whole blocks. The
  /// input stays as it is. Int4Groups keeps int8 from -8 to 7, and uint8 up to 15.
  Int8Groups,
  Int4Groups,
  /// Made from int8.
  Int8,
  /// As Int4Groups, from int8 and without zero points. It takes integers, as Int8 does, but in a
  /// linear layer alone, and with a `zero_point` and an `input_scale` for each row.
  Int4Sums,

};

/// The sizes of a format, for one filter.
struct FormatSizes {
  AT_INLINE constexpr int64_t block_bytes() const { return header + block * bits / 8; }
  AT_INLINE constexpr int64_t padded(int64_t channels) const {
    return (channels + block - 1) / block * block;
  }
  /// `depth` is some whole blocks.
  AT_INLINE constexpr int64_t filter_bytes(int64_t depth) const {
    return preface + depth / block * block_bytes();
  }

  int64_t bits;
  /// The channels of a block.
  int64_t block;
  /// The bytes before each block, and before the first.
  int64_t header = 0;
  int64_t preface = 0;
};

AT_INLINE constexpr FormatSizes sizes_of(Format format) {
  switch (format) {
    case Format::Int8Blocks: return {8, 32, 2};
    case Format::Int4Blocks: return {4, 32, 2};
    case Format::Int8Groups: return {8, 32, 8};
    case Format::Int4Groups:
    case Format::Int4Sums: return {4, 32, 8};
    case Format::Int8: return {8, 4, 0, 4};
    default: return {16, 2};
  }
}

/// A weight's shape, as it is packed. Each matrix of a stack is a group.
struct NarrowShape {
  /// A group's filters are filled up to a multiple of this, which all widths of panels divide.
  static constexpr int64_t kFilters = 32;

  NarrowShape(IntArrayRef weight_shape, int64_t group_count);

  int64_t group_bytes(Format format) const;
  int64_t nbytes(Format format) const;

  int64_t groups;
  /// Of one group.
  int64_t filters;
  int64_t channels;
  int64_t taps = 1;
};

}  // namespace at::inline mini
