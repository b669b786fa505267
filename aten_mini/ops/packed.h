#pragma once

#include <cstdint>

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/macros.h>

// Note [Packed operators]
// `_pack_linear` and `_pack_convolution` lay a float32 weight out once, in the order in which
// `_packed_linear` and `_packed_convolution` read it. Those compute
// activation(product + bias + residual) in one pass, with a result that does not depend on the
// number of threads.
//
// A packed weight is valid only in the process that made it, as its order depends on the
// instruction set. Its size does not: it is that of the weight, times the algorithm's growth, plus
// kPackedSlack. It is fastest at a multiple of 64 bytes. A kernel ends by prefetching what follows
// its weight, so weights should lie one after another in the order of their use.
//
// `out` may be exactly `residual`, which is why that is the first argument.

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

/// The `algorithm` of a packed convolution, which both operators must be given alike. Wherever one
/// is allowed, so are those before it, which take less memory.
enum class ConvolutionAlgorithm : int64_t {  // NOLINT(performance-enum-size): as above
  /// For any convolution.
  Direct,
  /// Winograd's, on 2x2 outputs at once: the weight grows by 16/9. It needs a 3x3 kernel, a stride
  /// and a dilation of 1, one group, and 16 input channels or more. The weight must be finite.
  /// Around an input that is not, it convolves directly.
  Winograd2,
  /// The same on 4x4 outputs: the weight grows by 4.
  Winograd4,
};

/// The floats after a packed weight, which let a kernel read its end in whole vectors.
inline constexpr int64_t kPackedSlack = 16;

/// The ConvolutionAlgorithm that should be fastest for a 2-d convolution of these sizes, whose
/// weight comes from memory. A weight that is packed for it serves inputs of any other size too.
AT_API int64_t choose_convolution_algorithm(IntArrayRef input_sizes, IntArrayRef weight_sizes,
                                            IntArrayRef stride, IntArrayRef padding,
                                            IntArrayRef dilation, int64_t groups);

}  // namespace at::inline mini
