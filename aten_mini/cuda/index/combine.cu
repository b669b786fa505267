// Elements that meet in one place become neighbours in a stable sort by destination. A scan that
// starts anew at each destination then totals them, and the last one writes. So no atomics are
// needed, and many threads share the work even if all elements meet in one place.

#include <aten_mini/cuda/index/places.h>
#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/scan/scan_lines.h>

namespace at::inline mini::detail::gpu {
namespace {

using native::Update;

/// The lines are those of the source and of the base. T is double or int64.
template <class T>
struct Combine {
  struct Total {
    T value;
    /// Of the elements since the last new destination.
    int64_t count;
    /// Whether there was one.
    bool restarts;
  };

  static AT_HOST_DEVICE T times(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      return formula::fma<T>(a, b, 0);
    } else {
      return a * b;
    }
  }

  AT_HOST_DEVICE T apply(T a, T b) const {
    if (update == Update::Largest) return formula::maximum(a, b);
    if (update == Update::Smallest) return formula::minimum(a, b);
    return update == Update::Multiply ? times(a, b) : formula::fma<T>(a, 1, b);
  }

  AT_HOST_DEVICE Total none() const { return {0, 0, false}; }
  AT_HOST_DEVICE Total join(Total a, Total b) const {
    if (b.restarts || a.count == 0) return b;
    return {b.count == 0 ? a.value : apply(a.value, b.value), a.count + b.count, a.restarts};
  }
  AT_HOST_DEVICE Total read(const Spot<2>& spot, const Thread& /*thread*/) const {
    const int64_t k = spot.k;
    return {times(load<T>(source, spot.offset(0, order[k])), alpha), 1,
            k == 0 || destinations[k] != destinations[k - 1]};
  }
  AT_HOST_DEVICE void write(const Spot<2>& spot, Total total) const {
    const int64_t destination = destinations[spot.k];
    if (destination < 0 || (spot.k + 1 < length && destinations[spot.k + 1] == destination)) return;
    const int64_t offset = spot.starts[1] + destination * element_size;
    T value = includes_self ? apply(load<T>(target, offset), total.value) : total.value;
    if (update == Update::Mean) {
      if constexpr (std::is_integral_v<T>) {  // a total wraps in its own dtype
        store(target, offset, value);
        value = load<T>(target, offset);
      }
      value = native::mean_of(value, static_cast<T>(total.count + (includes_self ? 1 : 0)));
    }
    store(target, offset, value);
  }

  Operand source;
  Operand target;
  int64_t element_size;
  Keys destinations;
  const int64_t* order;
  int64_t length;
  Update update;
  bool includes_self;
  T alpha;
};

/// The dimensions along which two elements may meet. Along the others, the same order serves all.
uint64_t meeting_dims(const Places& places) {
  uint64_t dims = 0;
  for (int64_t d = 0; d < places.base.dim(); ++d) {
    bool meets = places.base.stride(d) == 0;
    for (const Axis& axis : places.axes) meets |= axis.index.stride(d) != 0;
    if (meets) dims |= uint64_t{1} << d;
  }
  return dims;
}

Sorted sorted_destinations(const Places& places, uint64_t dims) {
  Places line = {without_dims(places.base, ~dims), places.axes};
  int64_t reach = 0;
  for (int64_t d = 0; d < line.base.dim(); ++d) reach += line.base.size(d) * line.base.stride(d);
  for (Axis& axis : line.axes) {
    axis.index = without_dims(axis.index, ~dims);
    reach += axis.size * axis.stride;
  }
  const TensorBase distances = distances_of(line, reach <= INT32_MAX ? kInt : kLong);
  return sorted_rows(stretch_of(distances, 0, distances.numel()));
}

template <class T>
void combine_as(const Places& places, const TensorBase& source, const Combination& how, T alpha) {
  const uint64_t dims = meeting_dims(places);
  const Sorted sorted = sorted_destinations(places, dims);
  const TensorBase rows = as_rows(broadcast_view(source, places.base.sizes()), dims);
  const TensorBase starts = without_dims(places.base, dims);
  scan_lines(Combine<T>{numbers_of<T>(rows), numbers_of<T>(starts), starts.element_size(),
                        Keys(sorted.values), data_of<int64_t>(sorted.order), sorted.order.numel(),
                        how.update, how.includes_self, alpha},
             Lines<2>({&rows, &starts}, rows.dim() - 1), starts.device());
}

}  // namespace

void combine_places(const Places& places, const TensorBase& source, const Combination& how) {
  const ScalarType dtype = places.base.dtype();
  if (places.base.numel() == 0) return;
  if (isFloatingType(dtype)) {
    return combine_as<double>(
        places, source, how, dtype == kDouble ? how.alpha.cast<double>() : how.alpha.cast<float>());
  }
  combine_as<int64_t>(places, source, how,
                      dtype == kBool ? int64_t{how.alpha.cast<bool>()} : how.alpha.cast<int64_t>());
}

}  // namespace at::inline mini::detail::gpu
