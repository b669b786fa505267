#pragma once

#include <aten_mini/cpu/product/product.h>

// Note [Narrow panels]
// A narrow weight lies in panels of one width, of which the last is filled with zeros. A panel is
// its preface and then its blocks. A block is its header, and rows of one 32-bit word for each
// filter. A word holds neighbours along the depth, as the CPU's dot products want them.
//
//   Format      Header                                A word
//   BFloat16                                          2 numbers
//   Float16                                           none: a row of halves for each channel
//   ...Blocks   bfloat16 scales                       4 bytes; or 8 nibbles, the low ones first
//   ...Groups   float32 scales, and then zero points  the same
//   Int4Sums    float32 scales, and then the sums     the same
//   Int8        (the preface: each filter's sum)      4 signed bytes
//
// All but Int8 hold their integers without a sign, by adding 128 or 8.

namespace at::inline mini::detail {

/// `sums` is int32 for the plain sums of Format::Int8.
WeightFormat narrow_format(Format format, ScalarType sums = kFloat);

/// The data of a packed weight.
char* aligned_bytes(const TensorBase& packed);

/// On all threads. The arguments are those of `_pack_narrow`.
void pack_narrow(Format format, char* to, const TensorBase& weight, int64_t groups,
                 const TensorBase& scales = {}, const TensorBase& zero_points = {});

/// out = a b + beta addend, for matrices or batches in bfloat16. It is null in a selective build
/// without narrow weights.
[[gnu::weak]] void multiply_bfloat16s(const TensorBase& addend, const TensorBase& a,
                                      const TensorBase& b, const Scalar& beta,
                                      const TensorBase& out);

/// One filter of a matrix in a format for an input of floats. `to` has room for whole blocks.
void unpack_filter(Format format, float* to, const char* packed, int64_t filter, int64_t channels);

}  // namespace at::inline mini::detail
