#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/copy/copy.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini {
namespace detail {
namespace {

constexpr int64_t kBufferBytes = 16 << 10;
/// Below this length of a dense row, streaming does not pay.
constexpr int64_t kStreamedRowBytes = 1024;

class TiledCopy {
 public:
  TiledCopy(const LoopNest& nest, char* to, ScalarType to_dtype, char* from, ScalarType from_dtype)
      : grid_(TileGrid::over(nest)),
        to_(grid_.layout(0, to)),
        from_(grid_.layout(1, from)),
        conversion_(from_dtype, to_dtype, to_dtype),
        size_(static_cast<int64_t>(elementSize(to_dtype))) {
    const bool has_dense_rows = to_.column_stride == size_;
    streams_ = has_dense_rows && nest.numel * size_ >= kStreamingBytes &&
               grid_.plane().width * size_ >= kStreamedRowBytes;
    // Transposing straight into long rows would write a few bytes each to lines that evict one
    // another from the cache.
    const bool scatters = grid_.transposes && has_dense_rows && grid_.plane().width > 64;
    const bool is_plain = conversion_.keeps_bits() && from_.column_stride == size_;
    is_staged_ = scatters || (streams_ && !is_plain);
    const bool has_short_rows = grid_.plane().width < 16;
    grid_.limit_tiles(is_staged_ || grid_.transposes || has_short_rows
                          ? kBufferBytes >> __builtin_ctzll(size_)
                          : kGrainElements / 2);
  }

  void run() const {
    const int64_t tiles = grid_.count();
    if (tiles == 1 && !is_staged_) return conversion_(to_, from_, grid_.tile);
    parallel_for(0, tiles, 2 * kGrainElements / grid_.tile.area(),
                 [this](int64_t first, int64_t last) { run_tiles(first, last); });
  }

 private:
  void run_tiles(int64_t first, int64_t last) const {
    alignas(64) char buffer[kBufferBytes];
    StreamWriter writer;
    TileCursor cursor(grid_, first);
    for (int64_t remaining = last - first; remaining > 0; --remaining, cursor.advance()) {
      const Extent extent = cursor.extent();
      Tile to = to_;
      Tile from = from_;
      to.data += cursor.offset(0);
      from.data += cursor.offset(1);
      if (is_staged_) {
        const Tile staged = Tile::packed(buffer, extent.width, size_);
        conversion_(staged, from, extent);
        from = staged;
      }
      if (streams_) {
        writer.write(to, from, extent);
      } else if (is_staged_) {
        copy_tile(to, from, extent, size_);
      } else {
        conversion_(to, from, extent);
      }
    }
  }

  TileGrid grid_;
  Tile to_;
  Tile from_;
  Conversion conversion_;
  int64_t size_;
  bool streams_;
  bool is_staged_;
};

bool walks_in_step(const LoopNest& nest) {
  return std::all_of(nest.loops, nest.loops + nest.depth,
                     [](const LoopNest::Loop& loop) { return loop.strides[0] == loop.strides[1]; });
}

void copy_over(const LoopNest& nest, const TensorBase& to, const TensorBase& from) {
  if (nest.numel == 0) return;
  if (to.raw_data() == from.raw_data() && to.dtype() == from.dtype() && walks_in_step(nest)) return;
  TiledCopy(nest, to.raw_data(), to.dtype(), from.raw_data(), from.dtype()).run();
}

}  // namespace

void copy_nest(const LoopNest& nest, char* to, const char* from, ScalarType dtype) {
  TiledCopy(nest, to, dtype, const_cast<char*>(from), dtype).run();
}

}  // namespace detail

void cpu::copy(const TensorIteratorBase& iter) {
  detail::copy_over(iter.loops(), iter.output(), iter.operand(1));
}

void cpu::copy(const TensorBase& to, const TensorBase& from) {
  LoopNest nest;
  nest.build_pointwise({&to, &from});
  detail::copy_over(nest, to, from);
}

void cpu::fill(const TensorIteratorBase& iter, const Scalar& value) {
  const LoopNest& nest = iter.loops();
  if (nest.numel == 0) return;
  const TensorBase& output = iter.output();
  alignas(8) char element[kMaxElementSize];
  value.store(element, output.dtype());

  // A copy from one element. Expanded loops are left out, or threads would write the same bytes.
  LoopNest distinct;
  distinct.depth = distinct.reduced_depth = 0;
  distinct.operand_count = 2;
  distinct.numel = 1;
  for (int i = 0; i < nest.depth; ++i) {
    const LoopNest::Loop& loop = nest.loops[i];
    if (loop.strides[0] == 0) continue;
    distinct.loops[distinct.depth++] = {loop.size, {loop.strides[0]}};
    distinct.numel *= loop.size;
  }
  if (distinct.depth == 0) distinct.loops[distinct.depth++] = {1, {}};
  detail::copy_nest(distinct, output.raw_data(), element, output.dtype());
}

}  // namespace at::inline mini
