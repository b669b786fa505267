#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/constants.h>
#include <aten_mini/cpu/pointwise/pointwise.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/cpu/tiny_work.h>
#include <aten_mini/structured/tensor_iterator.h>

// The driver that all pointwise formulas share. See Note [Dtypes of an iterator].

namespace at::inline mini::detail {
namespace {

/// The stack that one thread spends on staged operands, and the most elements in a staged tile.
constexpr int64_t kStagingBytes = 32 << 10;
constexpr int64_t kTransposedElements = 4096;
constexpr int64_t kStagedElements = 2048;
constexpr int64_t kStreamedBytes = 1024;
constexpr int64_t kPrefetchedBytes = 4096;
/// Rows shorter than this are joined into one, if there are enough of them.
constexpr int64_t kShortRow = 32;
constexpr int64_t kManyRows = 8;

/// A loop and its arguments. Those that are the same for every element are converted once, here.
class Call {
 public:
  AT_INLINE Call(const TensorIteratorBase& iter, const PointwiseLoops& loops)
      : loop(loops.by_dtype[static_cast<int>(iter.common_dtype())]),
        loop_on_16_bits(iter.common_dtype() == kHalf       ? loops.on_halves
                        : iter.common_dtype() == kBFloat16 ? loops.on_bfloat16s
                                                           : nullptr),
        compute(iter.common_dtype() == kBool ? kBool : compute_dtype(iter.common_dtype())),
        produced(loops.is_predicate ? kBool
                 : loops.gives_real ? iter.result_dtype()
                                    : compute),
        count(iter.operand_count()) {
    if (loop == nullptr) fail_unsupported_dtype(iter.common_dtype(), loops.dtypes);
    const ScalarType via =
        isReducedFloatingType(iter.result_dtype()) ? compute : iter.common_dtype();
    for (const Scalar& constant : iter.constants()) set_number(count++, constant, via);
    if (!loops.takes(iter.operand_count() - 1, iter.constants().size())) fail_arity(iter, loops);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  AT_INLINE void set_number(int index, const Scalar& value, ScalarType via) {
    store_constant(numbers_[index], value, via, compute);
    operands[index] = {numbers_[index], 0, true};
  }

  static constexpr int kMaxCount = kMaxOperands + kMaxConstants;

  PointwiseLoop loop;
  /// Null if there is none.
  PointwiseLoop loop_on_16_bits;
  /// The dtype that the loop reads.
  ScalarType compute;
  /// The dtype that the loop writes.
  ScalarType produced;
  int count;
  Rows operands[kMaxCount];

 private:
  [[noreturn]] AT_COLD static void fail_arity(const TensorIteratorBase& iter,
                                              const PointwiseLoops& loops) {
    fail("the formula takes ", loops.arity, " arguments, at least ", loops.hoisted,
         " of them constants, got ", iter.operand_count() - 1, " inputs and ",
         iter.constants().size(), " constants");
  }

  alignas(8) char numbers_[kMaxCount][kMaxElementSize];
};

ScalarType first_stop(const TensorIteratorBase& iter, int input, ScalarType compute) {
  return iter.skips_common_dtype(input) ? compute : iter.common_dtype();
}

void set_uniform_input(Call& call, const TensorIteratorBase& iter, int index) {
  const TensorBase& input = iter.operand(index);
  const ScalarType via = first_stop(iter, index, call.compute);
  if (input.dtype() == call.compute && via == call.compute) {
    call.operands[index] = {input.raw_data(), 0, true};
  } else {
    call.set_number(index, Scalar::load(input.raw_data(), input.dtype()), via);
  }
}

bool is_uniform(const LoopNest& nest, int operand) {
  for (int i = 0; i < nest.depth; ++i) {
    if (nest.loops[i].strides[operand] != 0) return false;
  }
  return true;
}

/// Whether the output, and every input that varies, has the common dtype.
bool has_one_dtype(const TensorIteratorBase& iter) {
  for (int i = 0; i < iter.operand_count(); ++i) {
    if (iter.operand(i).dtype() != iter.common_dtype() && (i == 0 || !is_uniform(iter.loops(), i)))
      return false;
  }
  return iter.result_dtype() == iter.common_dtype();
}

/// Runs a loop on 16-bit floats over rows that are too short for it, by way of longer copies.
void run_padded(const Call& call, const Rows* rows, Extent extent) {
  uint16_t copies[kMaxOperands][kLeast16BitWidth] = {};
  Rows padded[Call::kMaxCount];
  std::copy_n(rows, call.count, padded);
  const size_t nbytes = extent.width * sizeof(uint16_t);
  for (int64_t row = 0; row < extent.height; ++row) {
    for (int i = 0; i < call.count; ++i) {
      if (rows[i].repeats) continue;
      padded[i].data = reinterpret_cast<char*>(copies[i]);
      if (i != 0) std::memcpy(copies[i], rows[i].data + row * rows[i].stride, nbytes);
    }
    call.loop_on_16_bits(padded, kLeast16BitWidth, 1);
    std::memcpy(rows[0].data + row * rows[0].stride, copies[0], nbytes);
  }
}

/// Runs a call tile by tile. An operand that the loop cannot walk as it lies is staged: it passes
/// through a buffer on the stack.
class TiledRun {
 public:
  TiledRun(const TensorIteratorBase& iter, Call& call)
      : call_(call), grid_(TileGrid::over(iter.loops())) {
    const Extent plane = grid_.plane();
    joins_rows_ = plane.width < kShortRow && plane.height >= kManyRows;
    keeps_16_bits_ = call.loop_on_16_bits != nullptr && has_one_dtype(iter) &&
                     (joins_rows_ ? plane.area() : plane.width) >= kLeast16BitWidth;
    if (keeps_16_bits_) {
      add_as_it_is(0, iter.output());
    } else {
      add_operand(0, iter.output(), call.produced,
                  Conversion(call.produced, iter.result_dtype(), iter.output().dtype()));
    }
    for (int i = 1; i < iter.operand_count(); ++i) {
      const TensorBase& input = iter.operand(i);
      if (is_uniform(iter.loops(), i)) {
        set_uniform_input(call, iter, i);
      } else if (keeps_16_bits_) {
        add_as_it_is(i, input);
      } else {
        add_operand(i, input, call.compute,
                    Conversion(input.dtype(), first_stop(iter, i, call.compute), call.compute));
      }
    }
    streams_ = should_stream(iter.loops().numel);
    operands_[0].is_staged |= streams_;
    choose_tiles();
  }

  void run() const {
    const int64_t tiles = grid_.count();
    parallel_for(0, tiles, tiles == 1 ? 1 : kGrainElements / grid_.tile.area(),
                 [this](int64_t first, int64_t last) { run_tiles(first, last); });
  }

 private:
  struct Operand {
    int index;
    Tile tile;
    Conversion conversion;
    /// The size of an element as the loop sees it.
    int64_t size;
    bool is_staged;
    int64_t buffer_offset;
  };

  void add_operand(int index, const TensorBase& tensor, ScalarType seen_as, Conversion conversion) {
    const Tile tile = grid_.layout(index, tensor.raw_data());
    const auto size = static_cast<int64_t>(elementSize(seen_as));
    const bool repeats = index != 0 && tile.column_stride == 0 && !keeps_16_bits_;
    const bool fits = joins_rows_
                          ? tile.is_packed(grid_.plane(), size) || (repeats && tile.row_stride == 0)
                          : tile.column_stride == size || repeats || grid_.plane().width == 1;
    operands_[operand_count_++] = {index, tile, conversion, size, !fits || !conversion.keeps_bits(),
                                   0};
  }

  void add_as_it_is(int index, const TensorBase& tensor) {
    add_operand(index, tensor, tensor.dtype(), {tensor.dtype(), tensor.dtype(), tensor.dtype()});
  }

  /// An output that is also an input is in the cache by the time it is written.
  bool should_stream(int64_t numel) const {
    const Operand& output = operands_[0];
    if (output.is_staged || numel * output.size < kStreamingBytes) return false;
    if (!joins_rows_ && grid_.plane().width * output.size < kStreamedBytes) return false;
    return std::none_of(operands_ + 1, operands_ + operand_count_,
                        [&](const Operand& input) { return input.tile.data == output.tile.data; });
  }

  void choose_tiles() {
    int64_t staged_size = 0;
    int64_t widest = 0;
    for (int i = 0; i < operand_count_; ++i) {
      if (operands_[i].is_staged) staged_size += operands_[i].size;
      widest = std::max(widest, operands_[i].size);
    }
    if (staged_size == 0) return grid_.limit_tiles(kGrainElements / 2);

    int64_t elements = grid_.transposes ? kTransposedElements : kStagedElements;
    if (widest == 1) elements = kTransposedElements;
    prefetches_ = streams_ && !grid_.transposes && !joins_rows_;
    if (prefetches_) elements = kStreamedBytes / operands_[0].size;
    while (elements * staged_size > kStagingBytes) elements /= 2;
    grid_.limit_tiles(elements);
    int64_t offset = 0;
    for (int i = 0; i < operand_count_; ++i) {
      operands_[i].buffer_offset = offset;
      if (operands_[i].is_staged) offset += elements * operands_[i].size;
    }
  }

  void run_tiles(int64_t first, int64_t last) const {
    alignas(64) char buffers[kStagingBytes];
    Rows rows[Call::kMaxCount];
    std::copy_n(call_.operands, call_.count, rows);
    // Where each buffer was filled from. A broadcast input comes back to the same place.
    const char* staged_from[kMaxOperands] = {};
    int64_t staged_height = 0;
    StreamWriter writer;

    TileCursor cursor(grid_, first);
    for (int64_t remaining = last - first; remaining > 0; --remaining, cursor.advance()) {
      const Extent extent = cursor.extent();
      const bool is_full_width = extent.width == grid_.plane().width;
      for (int i = 0; i < operand_count_; ++i) {
        const Operand& operand = operands_[i];
        const Tile tile = place(operand, cursor);
        if (!operand.is_staged) {
          rows[operand.index] = {tile.data, tile.row_stride, i != 0 && tile.column_stride == 0};
          if (prefetches_) prefetch_beyond(tile, extent.width);
          continue;
        }
        const Tile buffer =
            Tile::packed(buffers + operand.buffer_offset, extent.width, operand.size);
        rows[operand.index] = {buffer.data, buffer.row_stride, false};
        if (i == 0) continue;
        if (is_full_width && tile.data == staged_from[i] && extent.height <= staged_height)
          continue;
        operand.conversion(buffer, tile, extent);
        staged_from[i] = tile.data;
      }
      staged_height = extent.height;

      run_loop(rows, joins_rows_ ? Extent{extent.area(), 1} : extent);
      if (operands_[0].is_staged) write_back(place(operands_[0], cursor), buffers, extent, writer);
    }
  }

  void run_loop(const Rows* rows, Extent extent) const {
    if (!keeps_16_bits_) return call_.loop(rows, extent.width, extent.height);
    if (extent.width < kLeast16BitWidth) return run_padded(call_, rows, extent);
    call_.loop_on_16_bits(rows, extent.width, extent.height);
  }

  /// The hardware's own prefetching stops at every page, and pauses while a tile is written out.
  static void prefetch_beyond(const Tile& tile, int64_t width) {
    const int64_t nbytes = width * tile.column_stride;
    for (int64_t i = 0; i < nbytes; i += 64)
      __builtin_prefetch(tile.data + kPrefetchedBytes + i, 0, 2);
  }

  static Tile place(const Operand& operand, const TileCursor& cursor) {
    Tile tile = operand.tile;
    tile.data += cursor.offset(operand.index);
    return tile;
  }

  void write_back(const Tile& to, char* buffer, Extent extent, StreamWriter& writer) const {
    const Operand& output = operands_[0];
    const Tile from = Tile::packed(buffer, extent.width, output.size);
    if (!streams_) return output.conversion(to, from, extent);
    writer.write(to, from, joins_rows_ ? Extent{extent.area(), 1} : extent);
  }

  const Call& call_;
  TileGrid grid_;
  /// The output, and the inputs that vary.
  Operand operands_[kMaxOperands];
  int operand_count_ = 0;
  bool joins_rows_;
  bool keeps_16_bits_;
  bool streams_;
  bool prefetches_ = false;
};

/// Runs small work in one call of the loop, if there are few rows and nothing needs staging.
bool try_run_at_once(const TensorIteratorBase& iter, Call& call) {
  const LoopNest& nest = iter.loops();
  if (nest.depth > 2 || nest.numel > kGrainElements) return false;
  const int64_t width = nest.loops[0].size;
  const int64_t height = nest.depth == 2 ? nest.loops[1].size : 1;
  if (width < kShortRow && height >= kManyRows) return false;
  for (int i = 0; i < iter.operand_count(); ++i) {
    const TensorBase& tensor = iter.operand(i);
    const int64_t step = nest.loops[0].strides[i];
    const int64_t stride = nest.depth == 2 ? nest.loops[1].strides[i] : 0;
    if (i != 0 && step == 0 && stride == 0) {
      set_uniform_input(call, iter, i);
      continue;
    }
    if (tensor.dtype() != (i == 0 ? call.produced : call.compute)) return false;
    if (step != tensor.element_size() && step != 0) return false;
    call.operands[i] = {tensor.raw_data(), stride, step == 0};
  }
  call.loop(call.operands, width, height);
  return true;
}

[[gnu::noinline]] void run_in_general(const TensorIteratorBase& iter, Call& call) {
  if (iter.loops().numel == 0) return;
  if (iter.common_dtype() == call.compute && try_run_at_once(iter, call)) return;
  TiledRun(iter, call).run();
}

}  // namespace

void run_pointwise(const TensorIteratorBase& iter, const PointwiseLoops* const* by_target) {
  Call call(iter, loops_for(iter.loops().numel, by_target));
  const int64_t numel = iter.loops().numel;
  if (!iter.is_trivial() || iter.common_dtype() != call.compute || numel == 0 ||
      numel > kGrainElements) {
    return run_in_general(iter, call);
  }
  for (int i = 0; i < iter.operand_count(); ++i) {
    const TensorBase& tensor = iter.operand(i);
    if (i != 0 && tensor.is_wrapped_number()) {
      set_uniform_input(call, iter, i);
    } else {
      call.operands[i] = {tensor.raw_data(), 0, false};
    }
  }
  call.loop(call.operands, numel, 1);
}

}  // namespace at::inline mini::detail
