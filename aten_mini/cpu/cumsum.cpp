// A running sum waits for each addition, so many lines run side by side, each in its own order.

#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/tile_grid.h>
#include <aten_mini/native/cumsum.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kTileElements = 2048;
/// How many lines go together, where they are further apart than their elements and where not.
constexpr int64_t kLinesApart = 16;
constexpr int64_t kLinesTogether = 512;

template <int64_t Count, class T>
AT_INLINE void add_down(T* __restrict totals, T* __restrict values, Extent extent) {
  T running[Count];
  std::copy_n(totals, Count, running);
  for (int64_t row = 0; row < extent.height; ++row, values += extent.width) {
#pragma GCC unroll 8
    for (int64_t i = 0; i < Count; ++i) values[i] = running[i] += values[i];
  }
  std::copy_n(running, Count, totals);
}

/// The first element of each line.
TensorBase starts_of(const TensorBase& tensor, int64_t dim) {
  DimVector sizes(tensor.sizes());
  sizes[dim] = 1;
  return make_view(tensor, sizes, tensor.strides(), tensor.storage_offset());
}

/// T is double, or uint64 for a sum of int64 that wraps.
template <class T>
void accumulate(const TensorBase& self, int64_t dim, ScalarType wide, const TensorBase& out) {
  const TensorBase sources = starts_of(self, dim);
  const TensorBase targets = starts_of(out, dim);
  LoopNest nest;
  nest.build_pointwise({&targets, &sources});
  const LoopNest::Loop& across = nest.loops[0];
  const int64_t length = self.size(dim);
  const int64_t steps[] = {detail::byte_stride(out, dim), detail::byte_stride(self, dim)};
  const bool are_together = across.strides[0] < steps[0] && across.strides[1] < steps[1];
  const int64_t lines = std::min(across.size, are_together ? kLinesTogether : kLinesApart);
  const int64_t depth = kTileElements / lines;
  const TileGrid grid = {nest.loops, nest.depth, 2, 0, TileGrid::kNoLoop, {lines, 1}, false};
  const Conversion widen(self.dtype(), out.dtype(), wide);
  const Conversion narrow(wide, wide, out.dtype());

  parallel_for(
      0, grid.count(), divide_up(kGrainElements, lines * length), [&](int64_t tile, int64_t end) {
        alignas(64) T values[kTileElements];
        alignas(64) T totals[kLinesTogether];
        for (TileCursor cursor(grid, tile); tile < end; ++tile, cursor.advance()) {
          const int64_t width = cursor.extent().width;
          const Tile to = {out.raw_data() + cursor.offset(0), across.strides[0], steps[0]};
          const Tile from = {self.raw_data() + cursor.offset(1), across.strides[1], steps[1]};
          const Tile staged = Tile::packed(values, width, sizeof(T));
          std::fill_n(totals, width, 0);
          for (int64_t done = 0; done < length; done += depth) {
            const Extent extent = {width, std::min(depth, length - done)};
            widen(staged, from.from(0, done), extent);
            int64_t line = 0;
            for (; line + 8 <= width; line += 8) add_down<8>(totals + line, values + line, extent);
            for (; line < width; ++line) add_down<1>(totals + line, values + line, extent);
            narrow(to.from(0, done), staged, extent);
          }
        }
      });
}

}  // namespace

void cumsum_cpu::impl(const TensorBase& self, int64_t dim, std::optional<ScalarType> /*dtype*/,
                      const TensorBase& out) const {
  if (out.numel() == 0) return;
  if (self.dim() == 0) {
    const auto as_line = [](const TensorBase& t) {
      return make_view(t, {1}, {1}, t.storage_offset());
    };
    return impl(as_line(self), 0, {}, as_line(out));
  }
  if (out.is_floating_point()) {
    accumulate<double>(self, wrap_dim(dim, self.dim()), kDouble, out);
  } else {
    accumulate<uint64_t>(self, wrap_dim(dim, self.dim()), kLong, out);
  }
}

}  // namespace at::inline mini::native
