#pragma once

#include <cstring>

#include <aten_mini/cpu/tile/runs.h>

// Every indexing operator first finds its places, so that a bad index is met before anything is
// updated. Then one loop reads or writes through them.

namespace at::inline mini::detail {

template <class E>
[[noreturn]] AT_COLD void fail_out_of_range(int64_t index, int64_t dim, int64_t size) {
  fail<E>("index ", index, " is out of range for dimension ", dim, " with size ", size);
}

/// From an offset to a number of elements. An offset may be the caller's own index, which another
/// thread could write, so it is checked as it is used.
struct Spacing {
  AT_INLINE int64_t distance(int64_t offset) const {
    if (static_cast<uint64_t>(offset) >= static_cast<uint64_t>(limit)) {
      fail_out_of_range<Error>(offset, dim, limit);
    }
    return offset * scale;
  }

  int64_t scale = 1;
  int64_t limit = INT64_MAX;
  int64_t dim = 0;
};

/// Element i of a selection is `offsets[i]` on from `base[i]`. Both have its shape, and `base` does
/// not move along what is indexed.
struct Places {
  TensorBase base;
  TensorBase offsets;
  Spacing spacing = {};
};

/// What `index` is to the selection. PyTorch raises IndexError for slices, and else RuntimeError.
enum class Indices : uint8_t {
  /// It runs along `dim` alone.
  OfSlices,
  /// It has the selection's shape.
  OfElements,
  /// The same, where it is enough to meet a bad one on the way.
  OfElementsRead,
};

Places places_along(const TensorBase& target, int64_t dim, const TensorBase& index, Indices kind);

/// The places of advanced indexing, where a negative index counts from the end.
Places places_of(const TensorBase& target, TensorBaseList indices, IntArrayRef dims);

/// Calls `kernel` on runs of the offsets, the base and `other`, which is widened to float32 if its
/// dtype is not that of the base.
void for_each_run_of(const Places& places, const TensorBase& other, bool in_order,
                     FunctionRef<void(const Run&)> kernel);

/// From this length on, a row is worth a call.
inline constexpr int64_t kLongRow = 32;

/// Calls `step(place, element)` for each place and the element of `other` at its index. A `reads`
/// run is in any order; in the other kind the last of equal indices wins. A step
/// may also take whole rows, as `step(places, elements, count)`.
template <class T, bool Copies, class F>
void visit_places(const Places& places, const TensorBase& other, bool reads, F step) {
  const auto visit_run = [=, &places](const Run& run) {
    const auto* offsets = reinterpret_cast<const int64_t*>(run.data[0]);
    auto* base = reinterpret_cast<T*>(run.data[1]);
    auto* elements = reinterpret_cast<T*>(run.data[2]);
    const Spacing spacing = places.spacing;  // which no store can alias
    const int64_t n = run.length;
    const int64_t offset_step = run.strides[0] / 8;
    const int64_t base_step = run.strides[1] / int64_t{sizeof(T)};
    const int64_t element_step = run.strides[2] / int64_t{sizeof(T)};
    if (offset_step == 1 && base_step == 0 && element_step == 1 && spacing.scale == 1) {
      const Spacing unit = {1, spacing.limit, spacing.dim};
#pragma GCC unroll 4
      for (int64_t i = 0; i < n; ++i) step(base[unit.distance(offsets[i])], elements[i]);
    } else if (offset_step == 1 && base_step == 0 && element_step == 1) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < n; ++i) step(base[spacing.distance(offsets[i])], elements[i]);
    } else if (Copies && !reads && offset_step == 0 && base_step == 1 && element_step == 0) {
      T element = *elements;
      base += spacing.distance(*offsets);
      for (int64_t i = 0; i < n; ++i) step(base[i], element);
    } else if (offset_step != 0 || base_step != 1 || element_step != 1) {
      for (int64_t i = 0; i < n; ++i) {
        step(base[i * base_step + spacing.distance(offsets[i * offset_step])],
             elements[i * element_step]);
      }
    } else if constexpr (Copies) {
      base += spacing.distance(*offsets);
      std::memcpy(reads ? elements : base, reads ? base : elements, n * sizeof(T));
    } else {
      base += spacing.distance(*offsets);
      if constexpr (requires { step(base, elements, n); }) {
        if (n >= kLongRow) return step(base, elements, n);
      }
      for (int64_t i = 0; i < n; ++i) step(base[i], elements[i]);
    }
  };
  for_each_run_of(places, other, !reads, visit_run);
}

}  // namespace at::inline mini::detail
