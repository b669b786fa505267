#pragma once

#include <aten_mini/dispatch/ivalue.h>

// Note [Sizes as words]
// A plan is made at one set of sizes, by code that sees plain integers. It also serves other sizes,
// if planning them would give the same steps. That is found out without planning:
//
// - Its Script lists the nodes that sizes reach. All that the planner saw of one such node, which
//   is each structured call and each result, is a run of 64-bit words. For other sizes the node is
//   run again on Meta, composites and all, and gives new words. A node that repeats an earlier one
//   on the same geometry, as the layers of a model do, shares its words and is not run.
// - Passes work geometry out, and branch on it, only through the SizeTape. It notes each such
//   operation on words, and does them all again for the new ones.
// - A word is fixed if a step's presence or a constant depends on it: an operator, a rank, whether
//   a tensor is empty, which tensors share memory, the outcome of a comparison. The plan holds for
//   the new sizes if no fixed word has changed.
//
// The other words give the tensors and the numbers of the steps. See Binding.

namespace at::inline mini::runtime::detail {

/// Words that were seen count up from 0, and those that the tape works out down from -1.
using WordId = int32_t;
inline constexpr WordId kNoWord = INT32_MIN;

/// The words of a tensor: these, its sizes and its strides. As a value of the graph it also has its
/// shift.
enum TensorWord : uint8_t { kKindWord, kBytesWord, kOffsetWord, kFirstSizeWord };
/// The words of a number.
enum NumberWord : uint8_t { kTypeWord, kBitsWord, kImaginaryWord, kNumberWords };

inline size_t count_words(const Tensor& tensor) {
  return kFirstSizeWord + 2 * tensor.sizes().size();
}

/// `storage` numbers the storages of one node, or of a plan's inputs.
inline int64_t kind_word(const Tensor& tensor, size_t storage) {
  return static_cast<int64_t>(storage << 24U | tensor.sizes().size() << 16U |
                              static_cast<size_t>(tensor.dtype()) << 8U) |
         (tensor.numel() == 0 ? 1 : 0);
}

/// Of the real part of a complex number.
inline int64_t bits_of(const Scalar& number) {
  return number.isIntegral(true) ? number.cast<int64_t>()
                                 : __builtin_bit_cast(int64_t, number.cast<double>());
}

/// A number of the type of `model`. A complex one never changes.
inline Scalar with_bits(const Scalar& model, int64_t bits) {
  if (model.isComplex()) return model;
  if (model.isFloatingPoint()) return __builtin_bit_cast(double, bits);
  return model.isBoolean() ? Scalar(bits != 0) : Scalar(bits);
}

/// The one element of a CPU tensor.
inline Scalar number_in(const Tensor& tensor) {
  return Scalar::load(tensor.raw_data(), tensor.dtype());
}

inline bool are_identical(const Scalar& a, const Scalar& b) {
  return a.type() == b.type() && bits_of(a) == bits_of(b) &&
         a.toComplexDouble().imag() == b.toComplexDouble().imag();
}

}  // namespace at::inline mini::runtime::detail
