#pragma once

#include <cstdint>

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/macros.h>

// Note [Packed operators]
// `_pack_linear` and `_pack_convolution` put a float32 weight's numbers once in the order in which
// `_packed_linear` and `_packed_convolution` read them. Those compute
//
//   activation((product + bias) * scale + shift + residual)
//
// in one pass, with a result that does not depend on the number of threads. Each of these
// operations rounds as its own operator would. `_packed_rows` is `index_select` of the rows of a
// packed linear weight, which therefore need not be kept in its first form too.
// `_pack_linear` also takes a stack of weights, for `_packed_experts`, which is `_grouped_mm`.
//
// A packed weight is valid only in the process that made it, as its order depends on the
// instruction set. Its size does not: it is that of the weight, plus kPackedSlack. It is fastest at
// a multiple of 64 bytes. A kernel ends by prefetching what follows its weight, so weights should
// lie one after another in the order of their use.
//
// A packed convolution may pad unevenly; see `uneven_windows`. Without a residual or Winograd's
// algorithm, its weight, input and result may be 16-bit floats; the weight is packed as float32.
//
// `out` may be exactly `residual`, which is why that is the first argument.

// Note [Winograd]
// With a 3x3 kernel, a stride and a dilation of 1, one group and 16 input channels or more, a
// packed convolution may also be given `winograd`: the packed weight as `_pack_winograd` transforms
// it for tiles of 2x2 outputs, which is 16/9 of its size, or of 4x4, which is 4 times.
//
// The algorithm's rounding error is in proportion to the largest numbers of a whole tile, and not
// of an output's own window. So an output counts only if it stands clear of that error, before and
// after the epilogue's terms, and its pixel is not far smaller than the tile. Any other pixel is
// convolved directly. So is one whose window is all zeros, and all of a tile whose input pixels are
// of very different sizes, or that met an infinity or NaN in an input or a weight. Zeros and signs
// are then those of a direct sum.

namespace at::inline mini {

/// The `activation` of a packed operator. Each is the formula of the operator of that name, but
/// that Hardswish multiplies by a sixth where the operator divides by six.
enum class Activation : int64_t {  // NOLINT(performance-enum-size): it is an `int` of a schema
  None,
  /// To [low, high], either of which may be infinite. NaN stays.
  Clamp,
  Hardswish,
  Hardsigmoid,
  Gelu,
  GeluTanh,
  Silu,
  Sigmoid,
  Tanh,
  /// The slope is `low`.
  LeakyRelu,
};

/// The floats after a packed weight, which let a kernel read its end in whole vectors.
inline constexpr int64_t kPackedSlack = 16;

/// The side of the tiles, 2 or 4, with which Winograd's algorithm should be fastest for a 2-d
/// convolution of these sizes, whose weight comes from memory; or 1 for a direct sum. `only`,
/// unless it is 0, is the one side that there is to choose.
AT_API int64_t choose_tile_side(IntArrayRef input_sizes, IntArrayRef weight_sizes,
                                IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation,
                                int64_t groups, int64_t only = 0);

/// Whether a convolution can use that algorithm, at any size.
bool allows_winograd(IntArrayRef weight_sizes, IntArrayRef stride, IntArrayRef dilation,
                     int64_t groups);

/// The floats that `_pack_winograd` makes of a weight of this shape.
AT_API int64_t winograd_size(IntArrayRef weight_shape, int64_t side);

}  // namespace at::inline mini
