#pragma once

#include <aten_mini/cpu/product/product_loops.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/cpu/vec/math.h>

// For loop files. The cheap activations are applied in registers, and the others afterwards by one
// shared loop, while the outputs are in the first-level cache.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

using detail::EpilogueOf;

/// Does the bias, scale and shift to rows of `Vectors` vectors, from `channel` on. The last vector
/// of each row has only the lanes of `last`.
template <int Rows, int Vectors, class T, class Lanes>
AT_INLINE void apply_channel_operands(Vec<T> (&sums)[Rows * Vectors], const EpilogueOf<T>& epilogue,
                                      int64_t channel, Lanes last) {
  using V = Vec<T>;
  const auto apply = [&](const T* operands, bool is_factor) AT_INLINE_LAMBDA {
    if (operands == nullptr) return;
    AT_UNROLL for (int j = 0; j < Vectors; ++j) {
      const T* from = operands + channel + j * V::kLanes;
      const V operand = j == Vectors - 1 ? last.load(from) : V::load(from);
      AT_UNROLL for (int i = j; i < Rows * Vectors; i += Vectors) {
        sums[i] = is_factor ? sums[i] * operand : sums[i] + operand;
      }
    }
  };
  apply(epilogue.bias, false);
  apply(epilogue.scale, true);
  apply(epilogue.shift, false);
}

template <class T, int Count>
AT_INLINE void activate_early(Vec<T> (&sums)[Count], const EpilogueOf<T>& epilogue) {
  using V = Vec<T>;
  if constexpr (!std::is_same_v<T, float>) {
    return;
  } else if (epilogue.activation == Activation::Clamp) {
    const V low(epilogue.low);
    const V high(epilogue.high);
    AT_UNROLL for (int i = 0; i < Count; ++i) sums[i] = clamp(sums[i], low, high);
  } else if (epilogue.activation == Activation::Hardswish) {
    AT_UNROLL for (int i = 0; i < Count; ++i) {
      sums[i] = sums[i] * clamp(sums[i] + V(3), V(0), V(6)) * V(1.0F / 6);
    }
  }
}

void activate_in_place(const EpilogueOf<float>& epilogue, float* out, int64_t rows, int64_t width);

/// Does what `activate_early` has left, to rows of the epilogue's output from `out` on.
template <class T>
AT_INLINE void activate_late(const EpilogueOf<T>& epilogue, T* out, int64_t rows, int64_t width) {
  if constexpr (std::is_same_v<T, float>) {
    if (epilogue.activation > Activation::Hardswish) activate_in_place(epilogue, out, rows, width);
  }
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
