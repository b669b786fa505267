// The kernels that follow indices, with a thread for each place.

#include <aten_mini/cuda/index/places.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/moves.h>
#include <aten_mini/cuda/temporaries.h>

namespace at::inline mini::detail::gpu {
namespace {

constexpr int kMostAxes = 4;

struct alignas(16) Widest {
  uint64_t halves[2];
};

enum class Errand : uint8_t { Read, Write, Measure };

template <int Axes>
struct Follow {
  struct Index {
    const char* data;
    int64_t size;
    /// In bytes.
    int64_t stride;
    bool is_long;
    bool wraps;
  };

  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    int64_t offsets[2 + Axes];
    elements.indexer.locate(i, offsets);
    int64_t distance = offsets[0];
    char* const element = other + offsets[1];
    AT_UNROLL
    for (int a = 0; a < Axes; ++a) {
      const Index& axis = indices[a];
      if (axis.data == nullptr) break;
      const char* address = axis.data + offsets[2 + a];
      int64_t index = axis.is_long ? read<int64_t>(address) : read<int32_t>(address);
      if (index < 0 && axis.wraps) index += axis.size;
      if (index < 0 || index >= axis.size) {
        thread.report(kBadIndex);
        if (errand == Errand::Measure) write_bits(element, ~uint64_t{0}, unit);
        return;
      }
      distance += index * axis.stride;
    }
    if (errand == Errand::Measure) return write_bits(element, distance >> element_shift, unit);
    char* const to = errand == Errand::Read ? element : base + distance;
    const char* const from = errand == Errand::Read ? base + distance : element;
    unit == sizeof(Widest) ? write(to, read<Widest>(from)) : move_bits(to, from, unit);
  }

  /// Of the base, the other tensor and the indices.
  Lines<2 + Axes> elements;
  Errand errand;
  char* base;
  char* other;
  /// The bytes of the other tensor that one thread has.
  int64_t unit;
  int element_shift;
  Index indices[Axes];
};

template <int Axes, size_t... I>
void follow_with(const Places& places, const TensorBase& other, Errand errand, int64_t unit,
                 std::index_sequence<I...> /*axes*/) {
  const TensorBase& base = places.base;
  const TensorBase none;
  const int64_t size = base.element_size();
  Follow<Axes> work = {
      Lines<2 + Axes>({&base, &other, (I < places.axes.size() ? &places.axes[I].index : &none)...},
                      -1),
      errand,
      base.raw_data(),
      other.raw_data(),
      unit,
      __builtin_ctzll(size),
      {}};
  for (size_t a = 0; a < places.axes.size(); ++a) {
    const Axis& axis = places.axes[a];
    work.indices[a] = {axis.index.raw_data(), axis.size, axis.stride * size,
                       axis.index.dtype() == kLong, axis.wraps};
  }
  launch_each(work, base.numel(), base.device());
}

void follow(const Places& places, const TensorBase& other, Errand errand, int64_t unit) {
  const std::vector<Axis>& axes = places.axes;
  if (axes.size() == 1)
    return follow_with<1>(places, other, errand, unit, std::make_index_sequence<1>());
  if (axes.size() <= kMostAxes)
    return follow_with<kMostAxes>(places, other, errand, unit,
                                  std::make_index_sequence<kMostAxes>());
  // The first axes become one, whose indices are their distances.
  const TensorBase origin = broadcast_view(without_dims(places.base, ~uint64_t{0}), other.sizes());
  const Places first = {origin, {axes.begin(), axes.begin() + kMostAxes}};
  Places rest = {places.base, {axes.begin() + kMostAxes, axes.end()}};
  rest.axes.push_back({distances_of(first, kLong), INT64_MAX, 1, false});
  follow(rest, other, errand, unit);
}

/// How many neighbours along the last dimension lie together on both sides, aligned as one unit.
int64_t neighbours_to_move(const Places& places, const TensorBase& other) {
  if (other.dim() == 0) return 1;
  const int64_t size = other.element_size();
  uint64_t boundaries = sizeof(Widest) | other.size(-1) * size;
  for (const TensorBase* side : {&places.base, &other}) {
    if (side->stride(-1) != 1) return 1;
    boundaries |= reinterpret_cast<uintptr_t>(side->raw_data());
    for (int64_t d = 0; d + 1 < side->dim(); ++d) boundaries |= side->stride(d) * size;
  }
  for (const Axis& axis : places.axes) {
    if (axis.index.stride(-1) != 0) return 1;
    boundaries |= axis.stride * size;
  }
  return (int64_t{1} << __builtin_ctzll(boundaries)) / size;
}

TensorBase every_nth(const TensorBase& tensor, int64_t n) {
  DimVector sizes(tensor.sizes());
  DimVector strides(tensor.strides());
  sizes.back() /= n;
  strides.back() *= n;
  return make_view(tensor, sizes, strides, tensor.storage_offset());
}

void move_elements(const Places& places, const TensorBase& other, Errand errand) {
  if (other.numel() == 0) return;
  const int64_t n = neighbours_to_move(places, other);
  if (n <= 1) return follow(places, other, errand, other.element_size());
  Places wide = {every_nth(places.base, n), places.axes};
  for (Axis& axis : wide.axes) axis.index = every_nth(axis.index, n);
  follow(wide, every_nth(other, n), errand, n * other.element_size());
}

}  // namespace

void read_places(const Places& places, const TensorBase& out) {
  move_elements(places, broadcast_view(out, places.base.sizes()), Errand::Read);
}

void write_places(const Places& places, const TensorBase& source) {
  move_elements(places, broadcast_view(source, places.base.sizes()), Errand::Write);
}

TensorBase distances_of(const Places& places, ScalarType dtype) {
  TensorBase distances = allocate_contiguous(places.base.sizes(), dtype, places.base.device());
  follow(places, distances, Errand::Measure, distances.element_size());
  return distances;
}

}  // namespace at::inline mini::detail::gpu
