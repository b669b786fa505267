#pragma once

#include <aten_mini/core/array_ref.h>
#include <aten_mini/dispatch/traits.h>

// Note [Chains]
// `_chain` does a run of float32 operators block by block, so that what they hand to one another
// never leaves the first-level cache. Its values are numbered: the inputs, which broadcast to the
// output and are converted to float32, then the numbers, and then the result of each link. That of
// the last link is the output, converted to `dtype`. An operator on 16-bit floats is its link, and
// then one that rounds.
//
// A pointwise link runs its operator's own loop, and so gives the same bits. With `dim`, a block
// holds whole lines along that dimension, and a link may also sum, average or normalise each line.
// Links name operators by their OpId, so they are valid in one version of the library only.

namespace at::inline mini {

inline constexpr size_t kMostChainInputs = 8;
inline constexpr size_t kMostChainLinks = 24;

/// The argument `links` has kSize integers for each: the fields in this order.
struct Link {
  static constexpr size_t kMostOperands = 4;
  static constexpr size_t kSize = 2 + kMostOperands;
  /// For an operand that is not there.
  static constexpr int64_t kNone = -1;

  enum Kind : int8_t {
    /// Of each line; the operand is the first.
    Sum = -1,
    Mean = -2,
    /// The operands are the input, the weight and the bias, which may be absent, and a number: eps.
    LayerNorm = -3,
    RmsNorm = -4,
    /// The first operand, as a tensor of the ScalarType in `formula` would hold it.
    Round = -5,
  };

  static Link at(IntArrayRef links, size_t index) {
    const int64_t* words = links.data() + index * kSize;
    return {words[0], words[1], {words[2], words[3], words[4], words[5]}};
  }

  bool is_pointwise() const { return kind >= 0; }
  bool needs_lines() const { return kind < 0 && kind != Round; }
  bool reduces() const { return kind == Sum || kind == Mean; }

  /// A Kind, or the OpId of a pointwise `out=` form.
  int64_t kind;
  /// Which of that operator's formulas it is.
  int64_t formula;
  /// The formula's tensors, and then its constants.
  int64_t operands[kMostOperands];
};

}  // namespace at::inline mini
