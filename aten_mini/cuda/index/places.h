#pragma once

#include <vector>

#include <aten_mini/core/scalar.h>
#include <aten_mini/ops/index/update.h>

// Every indexing operator describes its places, and then reads, writes or combines through them. A
// place with a bad index is reported and left out; see Note [Faults].

namespace at::inline mini::detail::gpu {

/// One indexed dimension of a tensor.
struct Axis {
  /// Of int32 or int64.
  TensorBase index;
  int64_t size;
  int64_t stride;
  /// Whether a negative index counts from the end.
  bool wraps;
};

/// Element i of a selection is on from `base[i]` by `index[i] * stride` for each axis. All these
/// tensors have the selection's shape, and `base` does not move along what is indexed.
struct Places {
  TensorBase base;
  std::vector<Axis> axes;
};

/// The slices along `dim` that a vector of indices picks.
Places places_of_slices(const TensorBase& target, int64_t dim, const TensorBase& index);

/// The elements that `gather` would read. `index` must have some.
Places places_of_elements(const TensorBase& target, int64_t dim, const TensorBase& index);

/// The places of advanced indexing.
Places places_of(const TensorBase& target, TensorBaseList indices, IntArrayRef dims);

/// `tensor`, or a copy if it is a 0-dim CPU tensor.
TensorBase on_device_of(const TensorBase& target, const TensorBase& tensor);

void read_places(const Places& places, const TensorBase& out);

/// `source` broadcasts. Of the elements that meet in one place, any may win.
void write_places(const Places& places, const TensorBase& source);

/// The number of elements from the start of `base` to each place, or -1, as a contiguous tensor.
TensorBase distances_of(const Places& places, ScalarType dtype);

struct Combination {
  /// Anything but Assign.
  native::Update update;
  /// Whether the value that a place has takes part.
  bool includes_self = true;
  /// For the terms of a sum.
  Scalar alpha = 1;
};

/// `source` broadcasts. The result is the same on every run.
void combine_places(const Places& places, const TensorBase& source, const Combination& how);

}  // namespace at::inline mini::detail::gpu
