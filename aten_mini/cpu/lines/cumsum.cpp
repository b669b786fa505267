// A running sum or product waits for each step, so many lines run side by side, each in its own
// order.

#include <algorithm>

#include <aten_mini/core/long_work.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/cumprod.h>
#include <aten_mini/native/cumsum.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kTileElements = 2048;
/// How many lines go together, where they are further apart than their elements and where not.
constexpr int64_t kLinesApart = 4;
constexpr int64_t kShortLinesApart = 64;
constexpr int64_t kLinesTogether = 512;
constexpr int64_t kShortLine = 32;
constexpr int64_t kFewLines = 16;

template <bool Multiplies, class T>
AT_INLINE T advance(T& total, T x) {
  return Multiplies ? total *= x : total += x;
}

template <int64_t Count, bool Multiplies, class T>
AT_INLINE void run_down(T* __restrict totals, T* __restrict values, Extent extent) {
  T running[Count];
  std::copy_n(totals, Count, running);
  for (int64_t row = 0; row < extent.height; ++row, values += extent.width) {
#pragma GCC unroll 8
    for (int64_t i = 0; i < Count; ++i) values[i] = advance<Multiplies>(running[i], values[i]);
  }
  std::copy_n(running, Count, totals);
}

/// The rows of both tiles are dense lines.
template <int64_t Count, bool Multiplies, class T>
AT_INLINE void run_along(T* __restrict totals, Tile to, Tile from, int64_t length) {
  T running[Count];
  std::copy_n(totals, Count, running);
  for (int64_t k = 0; k < length; ++k) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < Count; ++i) {
      advance<Multiplies>(running[i], reinterpret_cast<const T*>(from.at(0, i))[k]);
      reinterpret_cast<T*>(to.at(0, i))[k] = running[i];
    }
  }
  std::copy_n(running, Count, totals);
}

/// Continues some running totals through a tile. T is double, or uint64 for a total that wraps.
template <class T, bool Multiplies>
struct Accumulator {
  /// Each line is a column.
  void down(const Tile& to, const Tile& from, Extent extent) {
    const Tile staged = Tile::packed(values, extent.width, sizeof(T));
    widen(staged, from, extent);
    int64_t line = 0;
    for (; line + 8 <= extent.width; line += 8)
      run_down<8, Multiplies>(totals + line, values + line, extent);
    for (; line < extent.width; ++line)
      run_down<1, Multiplies>(totals + line, values + line, extent);
    narrow(to, staged, extent);
  }

  /// Each line is a row.
  void along(const Tile& to, const Tile& from, Extent extent) {
    const Tile staged = Tile::packed(values, extent.width, sizeof(T));
    const bool stages_input = !widen.keeps_bits() || from.column_stride != sizeof(T);
    const bool stages_output = !narrow.keeps_bits() || to.column_stride != sizeof(T);
    const Tile& source = stages_input ? staged : from;
    const Tile& target = stages_output ? staged : to;
    if (stages_input) widen(staged, from, extent);
    if (extent.height == kLinesApart) {
      run_along<kLinesApart, Multiplies>(totals, target, source, extent.width);
    } else {
      for (int64_t i = 0; i < extent.height; ++i)
        run_along<1, Multiplies>(totals + i, target.from(0, i), source.from(0, i), extent.width);
    }
    if (stages_output) narrow(to, staged, extent);
  }

  Conversion widen;
  Conversion narrow;
  alignas(64) T values[kTileElements];
  alignas(64) T totals[kLinesTogether];
};

template <class T, bool Multiplies>
void accumulate(const TensorBase& self, int64_t dim, ScalarType wide, const TensorBase& out) {
  const LoopNest nest = nest_of_line_starts(out, self, dim);
  const LoopNest::Loop& across = nest.loops[0];
  const int64_t length = self.size(dim);
  const int64_t steps[] = {detail::byte_stride(out, dim), detail::byte_stride(self, dim)};
  const auto lie_apart = [&](int operand) { return across.strides[operand] >= steps[operand]; };
  const bool are_rows = length >= kShortLine && (across.size < kFewLines || lie_apart(0)) &&
                        (across.size == 1 || lie_apart(1));
  const bool lie_together = !lie_apart(0) && !lie_apart(1);
  const int64_t lines = std::min(across.size, are_rows       ? kLinesApart
                                              : lie_together ? kLinesTogether
                                                             : kShortLinesApart);
  const int64_t depth = kTileElements / lines;
  const TileGrid grid = {nest.loops, nest.depth, 2, 0, TileGrid::kNoLoop, {lines, 1}, false};

  const detail::LongWorkScope long_work(lines * length);
  parallel_for(
      0, grid.count(), divide_up(kGrainElements, lines * length), [&](int64_t tile, int64_t end) {
        Accumulator<T, Multiplies> sums;
        sums.widen = Conversion(self.dtype(), out.dtype(), wide);
        sums.narrow = Conversion(wide, wide, out.dtype());
        for (TileCursor cursor(grid, tile); tile < end; ++tile, cursor.advance()) {
          const int64_t width = cursor.extent().width;
          const Tile to = {out.raw_data() + cursor.offset(0), across.strides[0], steps[0]};
          const Tile from = {self.raw_data() + cursor.offset(1), across.strides[1], steps[1]};
          std::fill_n(sums.totals, width, Multiplies ? 1 : 0);
          for (int64_t done = 0; done < length; done += depth) {
            const int64_t count = std::min(depth, length - done);
            if (are_rows) {
              sums.along(to.from(0, done).transposed(), from.from(0, done).transposed(),
                         {count, width});
            } else {
              sums.down(to.from(0, done), from.from(0, done), {width, count});
            }
          }
        }
      });
}

template <bool Multiplies>
void write_totals(const TensorBase& self, int64_t dim, const TensorBase& out) {
  if (out.numel() == 0) return;
  if (self.dim() == 0) {
    const auto as_line = [](const TensorBase& t) {
      return make_view(t, {1}, {1}, t.storage_offset());
    };
    return write_totals<Multiplies>(as_line(self), 0, as_line(out));
  }
  if (out.is_floating_point()) {
    accumulate<double, Multiplies>(self, wrap_dim(dim, self.dim()), kDouble, out);
  } else {
    accumulate<uint64_t, Multiplies>(self, wrap_dim(dim, self.dim()), kLong, out);
  }
}

}  // namespace

void cumsum_cpu::impl(const TensorBase& self, int64_t dim, std::optional<ScalarType> /*dtype*/,
                      const TensorBase& out) const {
  write_totals<false>(self, dim, out);
}

void cumprod_cpu::impl(const TensorBase& self, int64_t dim, std::optional<ScalarType> /*dtype*/,
                       const TensorBase& out) const {
  write_totals<true>(self, dim, out);
}

}  // namespace at::inline mini::native
