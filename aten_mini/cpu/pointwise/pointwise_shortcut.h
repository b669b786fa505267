#pragma once

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cpu/pointwise/pointwise.h>

// Note [The pointwise shortcut]
// On a few elements, meta, policy and iterator cost several times what the loop does. So a form may
// first offer its arguments here. The call is taken if it is small and leaves nothing to decide or
// refuse: CPU tensors of one shape, contiguous, all float32 or all float64, but for wrapped numbers
// after the first input. Otherwise nothing is touched, and the general path runs.
//
// That suits any operator whose meta function, given such tensors and numbers that are not bools,
// only builds the iterator and adds the numbers as constants.

namespace at::inline mini {
namespace detail {

using Constants = std::initializer_list<const Scalar*>;

template <size_t N>
struct AT_API PointwiseShortcut {
  using Inputs = const TensorBase* const (&)[N];

  static bool into(const TensorBase& output, Inputs inputs, Constants constants,
                   const PointwiseLoops* const* by_target, const char* name);
  static TensorBase into_new(Inputs inputs, Constants constants,
                             const PointwiseLoops* const* by_target, const char* name);
};

}  // namespace detail

namespace cpu {

/// Runs the operator `name` into `output`, and says whether it did.
template <class Formula, Dtypes Set, size_t N>
AT_INLINE bool try_pointwise_into(const char* name, const TensorBase& output,
                                  const TensorBase* const (&inputs)[N],
                                  detail::Constants constants) {
  return detail::PointwiseShortcut<N>::into(output, inputs, constants,
                                            detail::pointwise_loops<Formula, Set>(), name);
}

/// The result of the operator `name`, or an undefined tensor.
template <class Formula, Dtypes Set, size_t N>
AT_INLINE TensorBase try_pointwise(const char* name, const TensorBase* const (&inputs)[N],
                                   detail::Constants constants) {
  return detail::PointwiseShortcut<N>::into_new(inputs, constants,
                                                detail::pointwise_loops<Formula, Set>(), name);
}

}  // namespace cpu
}  // namespace at::inline mini
