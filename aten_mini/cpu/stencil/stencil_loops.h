#pragma once

#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// One input position that an output position reads, along one dimension.
struct Tap {
  int64_t input;
  double weight;
  float single_weight;
};

/// The taps of one output position.
struct TapRange {
  const Tap* begin;
  const Tap* end;
  /// A weighted sum is divided by the product of these along both dimensions.
  double divisor;
};

/// One row of output pixels. A pixel is `channels` dense elements, a whole number of vectors.
/// Strides count elements.
struct StencilRow {
  void* output;
  /// For a maximum, or null: integers of the elements' size, laid out like the output, which get
  /// each one's flat position.
  void* positions;
  /// The input's rows from `first_row` on.
  const void* input;
  int64_t first_row;
  int64_t input_width;
  int64_t output_width;
  int64_t channels;
  TapRange rows;
  const TapRange* columns;
  int64_t output_pixel_stride = channels;
  int64_t input_pixel_stride = channels;
  int64_t input_row_stride = input_width * channels;
};

using StencilLoop = void (*)(const StencilRow& row);

enum class StencilKind : uint8_t {
  WeightedSum,
  Maximum,
  /// A weighted sum that is rounded to the nearest uint8, halves up.
  ByteSum,
};

struct StencilLoops {
  /// By kind, and for float, double and (only the maximum) int64.
  StencilLoop by_kind[3][3];
  int64_t vector_bytes;
};

template <cpu::Target T>
struct StencilKernel {
  static const StencilLoops loops;
};

}  // namespace at::inline mini::detail
