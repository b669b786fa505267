#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cpu/target.h>

// What loop files publish and drivers call. See Note [Instruction sets].

namespace at::inline mini {
namespace detail {

/// One operand of a loop, in the compute dtype. A row is dense or, in an input, one repeated value.
struct Rows {
  char* data;
  /// In bytes.
  int64_t stride;
  bool repeats;
};

/// Applies a formula to `height` rows of `width` elements, neither 0. Operand 0 is the output.
using PointwiseLoop = void (*)(const Rows* operands, int64_t width, int64_t height);

// Note [Loops on 16-bit floats]
// Converting in passes of their own costs more than a cheap formula does. So an algebraic formula
// also has loops that read and write 16-bit floats, and compute in float32 between. An operand that
// repeats is still a float32, and a row has at least kLeast16BitWidth elements. A reduction
// without a `map` likewise has leaves that read them, in rows of any length.

inline constexpr int64_t kLeast16BitWidth = 32;

struct PointwiseLoops {
  AT_INLINE bool takes(size_t inputs, size_t constants) const {
    return inputs + constants == arity && constants >= hoisted;
  }
  /// By common dtype; unsupported ones have null. Dtypes with one compute dtype share a loop, but
  /// for bool, whose loop takes and gives bools.
  PointwiseLoop by_dtype[kNumScalarTypes];
  /// Either may be null. See Note [Loops on 16-bit floats].
  PointwiseLoop on_halves;
  PointwiseLoop on_bfloat16s;
  Dtypes dtypes = Dtypes::All;
  size_t arity;
  /// How many of the last arguments are read only once.
  size_t hoisted;
  bool is_predicate;
  bool is_algebraic;
  /// Whether a loop on complex numbers writes real ones.
  bool gives_real;
};

/// The parts of a reduction in one compute dtype. `constants` is an array in that dtype.
struct ReductionSteps {
  using Leaf = void (*)(void* totals, const Rows& input, int64_t width, int64_t height,
                        const void* constants);

  /// Write the total of each row, or of each column. `input` may be empty.
  struct Leaves {
    Leaf rows;
    Leaf columns;
  };

  Leaves leaves;
  /// The same for an input of 16-bit floats, or null. See Note [Loops on 16-bit floats].
  Leaves on_halves;
  Leaves on_bfloat16s;
  /// Folds `more` into `totals`. Both have room for whole vectors, as has `totals` in `finish`.
  void (*combine)(void* totals, const void* more, int64_t size);
  /// Null if the formula has none.
  void (*finish)(void* totals, int64_t size, int64_t count, const void* constants);
  ScalarType dtype;
};

struct ReductionLoops {
  /// By common dtype; unsupported ones have null.
  const ReductionSteps* by_dtype[kNumScalarTypes];
  Dtypes dtypes;
};

/// Converts a dense run to another that does not overlap it.
using ConvertLoop = void (*)(void* to, const void* from, int64_t count);

struct ConvertLoops {
  /// Null where the bits stay as they are, between a 16-bit float and anything but float32, and
  /// between a complex dtype and an integer.
  ConvertLoop to_from[kNumScalarTypes][kNumScalarTypes];
};

template <cpu::Target T>
struct ConvertKernel {
  static const ConvertLoops loops;
};

}  // namespace detail

namespace cpu {

/// A formula's loops for one target. A loop file instantiates it with `kTarget`, after including
/// pointwise_loops.h or reduction_loops.h.
template <class Formula, Dtypes Set, Target T>
struct PointwiseKernel {
  static const detail::PointwiseLoops loops;
};

template <class Formula, Dtypes Set, Target T>
struct ReductionKernel {
  static const detail::ReductionLoops loops;
};

}  // namespace cpu
}  // namespace at::inline mini
