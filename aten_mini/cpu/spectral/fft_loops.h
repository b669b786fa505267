#pragma once

#include <aten_mini/cpu/target.h>

// Note [Transforms across lanes]
// Each lane of a vector holds another line, so the butterflies are those of a scalar transform, and
// need no shuffles whatever the length. A buffer has, for each position, a vector of real parts and
// then one of imaginary parts. Real lines, transposed, therefore lie as complex ones of half their
// length, which is how they are transformed.

namespace at::inline mini::detail {

/// A larger prime factor is cheaper by Bluestein's algorithm.
inline constexpr int kLargestRadix = 127;

template <class T>
struct FftPlan {
  int64_t length;
  /// Their product is the length.
  const int* radices;
  /// The parts of exp(-2 pi i k / (length * root_step)), for each k.
  const T* roots;
  int64_t root_step;
  /// Where `transform` leaves each frequency.
  const int32_t* places;
  T scale;
};

template <class T>
struct FftLoops {
  /// Forward, unscaled and in place.
  void (*transform)(T* buffer, const FftPlan<T>& plan);
  /// Puts its results in order, and scales them.
  void (*sort)(T* to, const T* from, const FftPlan<T>& plan);
  /// The same for real lines, of which it writes `count` frequencies: one side, or both.
  void (*sort_real)(T* to, const T* from, const FftPlan<T>& plan, int64_t count);
  /// In place, from one side of the spectra to what the inverse transform makes real lines of.
  void (*prepare_real)(T* buffer, const FftPlan<T>& plan);
  /// Between a buffer and complex lines that lie side by side, whose steps are in bytes.
  void (*load_neighbours)(T* buffer, char* lines, int64_t step, int64_t count);
  void (*store_neighbours)(T* buffer, char* lines, int64_t step, int64_t count);
  int64_t lanes;
};

template <class T>
struct FftKernels {
  template <cpu::Target Target>
  struct For {
    static const FftLoops<T> loops;
  };
};

}  // namespace at::inline mini::detail
