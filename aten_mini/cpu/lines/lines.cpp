#include <aten_mini/core/long_work.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kTileElements = 4096;
/// Enough lines side by side to use whole cache lines of an outer dimension.
constexpr int64_t kTransposedLines = 16;
constexpr int64_t kMostStagedElements = 1 << 20;

/// An operand, split into the starts of its lines and the steps along one.
struct Split {
  /// Says whether the elements of a line are evenly spaced.
  bool try_split(const TensorBase& tensor, uint64_t dims) {
    DimVector sizes;
    DimVector strides;
    length = stride = 1;
    for (size_t d = tensor.sizes().size(); d-- > 0;) {
      const int64_t size = tensor.sizes()[d];
      if (((dims >> d) & 1U) == 0) {
        sizes.insert(0, size);
        strides.insert(0, tensor.strides()[d]);
      } else if (size != 1) {
        if (length == 1 && tensor.numel() != 0) stride = tensor.strides()[d];
        if (tensor.numel() != 0 && tensor.strides()[d] != length * stride) return false;
        length = size == 0 || length == 0 ? 0 : checked_mul(length, size);
      }
    }
    starts = make_view(tensor, sizes, strides, tensor.storage_offset());
    return true;
  }

  void split(const LineOperand& operand, uint64_t dims) {
    const TensorBase& tensor = operand.tensor;
    if (!try_split(tensor, dims)) {
      packed =
          scratch_tensor(tensor.sizes(), tensor.dtype(), strides_with_lines_inside(tensor, dims));
      if (!operand.is_output) cpu::copy(packed, tensor);
      try_split(packed, dims);
    }
    is_staged = length > 0 &&
                (stride != 1 || tensor.dtype() != operand.dtype || operand.via != operand.dtype);
    conversion = operand.is_output ? Conversion(operand.dtype, operand.dtype, tensor.dtype())
                                   : Conversion(tensor.dtype(), operand.via, operand.dtype);
    item_size = static_cast<int64_t>(elementSize(operand.dtype));
  }

  static DimVector strides_with_lines_inside(const TensorBase& tensor, uint64_t dims) {
    DimVector strides(tensor.sizes().size());
    int64_t filled = 1;
    for (const uint64_t group : {dims, ~dims}) {
      for (size_t d = strides.size(); d-- > 0;) {
        if (((group >> d) & 1U) != 0)
          strides[d] = std::exchange(filled, filled * tensor.sizes()[d]);
      }
    }
    return strides;
  }

  /// The room that `height` staged lines take.
  int64_t staged_bytes(int64_t height) const {
    return is_staged ? checked_add(checked_mul(length, height * item_size), 63) & -64 : 0;
  }

  TensorBase starts;
  /// Stands in for a tensor whose lines are not evenly spaced.
  TensorBase packed;
  int64_t length = 0;
  int64_t stride = 0;
  int64_t item_size = 0;
  bool is_staged = false;
  int place = 0;
  Conversion conversion;
};

}  // namespace

LoopNest nest_of_line_starts(const TensorBase& output, const TensorBase& input, int64_t dim) {
  DimVector sizes(input.sizes());
  sizes[wrap_dim(dim, input.dim())] = 1;
  const TensorBase targets = make_view(output, sizes, output.strides(), output.storage_offset());
  const TensorBase sources = make_view(input, sizes, input.strides(), input.storage_offset());
  LoopNest nest;
  nest.build_pointwise({&targets, &sources});
  return nest;
}

void for_each_line(uint64_t dims, std::initializer_list<LineOperand> operands,
                   FunctionRef<void(const Lines&)> kernel) {
  for_blocks_of_lines(dims, operands, [&](const Tile* tiles, int64_t count) {
    for (int64_t row = 0; row < count; ++row) {
      Lines lines;
      for (size_t i = 0; i < operands.size(); ++i) lines.data[i] = tiles[i].at(0, row);
      kernel(lines);
    }
  });
}

void for_blocks_of_lines(uint64_t dims, std::initializer_list<LineOperand> list,
                         FunctionRef<void(const Tile*, int64_t)> kernel) {
  const ArrayRef<LineOperand> operands(list);
  Split splits[kMaxOperands];
  const TensorBase* starts[kMaxOperands];
  size_t defined = 0;
  bool transposes = false;
  bool has_results = false;
  for (const LineOperand& operand : operands) {
    has_results |= operand.is_output && operand.tensor.numel() > 0;
  }
  if (!has_results) return;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].tensor.defined()) continue;
    splits[i].split(operands[i], operands[i].tensor.dim() == operands[0].tensor.dim() ? dims : 0);
    splits[i].place = static_cast<int>(defined);
    starts[defined++] = &splits[i].starts;
    transposes |= splits[i].stride > 1;
  }
  LoopNest nest;
  nest.build_pointwise(ArrayRef<const TensorBase*>(starts, defined));

  const int64_t length = splits[0].length > 0 ? splits[0].length : 1;
  int64_t height = kTileElements / length;
  if (transposes && height < kTransposedLines && length <= kMostStagedElements / kTransposedLines) {
    height = kTransposedLines;
  }
  height = height < 1 ? 1 : height < nest.loops[0].size ? height : nest.loops[0].size;
  const TileGrid grid = {nest.loops,  nest.depth, nest.operand_count, 0, TileGrid::kNoLoop,
                         {height, 1}, false};
  int64_t nbytes = 0;
  for (const Split& split : splits) nbytes = checked_add(nbytes, split.staged_bytes(height));

  const LongWorkScope long_work(length * height);
  parallel_for(0, grid.count(), divide_up(kGrainElements / 4, length * height),
               [&](int64_t begin, int64_t end) {
                 const Scratch<char> scratch(nbytes);
                 TileCursor cursor(grid, begin);
                 for (int64_t tile = begin; tile < end; ++tile, cursor.advance()) {
                   const int64_t count = cursor.extent().width;
                   Tile own[kMaxOperands] = {};
                   Tile seen[kMaxOperands] = {};
                   char* room = scratch.data();
                   for (size_t i = 0; i < operands.size(); ++i) {
                     const Split& split = splits[i];
                     if (!split.starts.defined()) continue;
                     own[i] = {split.starts.raw_data() + cursor.offset(split.place),
                               split.stride * split.starts.element_size(),
                               nest.loops[0].strides[split.place]};
                     seen[i] = split.is_staged ? Tile::packed(room, split.length, split.item_size)
                                               : own[i];
                     room += split.staged_bytes(height);
                     if (split.is_staged && !operands[i].is_output)
                       split.conversion(seen[i], own[i], {split.length, count});
                   }
                   kernel(seen, count);
                   for (size_t i = 0; i < operands.size(); ++i) {
                     const Split& split = splits[i];
                     if (split.is_staged && operands[i].is_output)
                       split.conversion(own[i], seen[i], {split.length, count});
                   }
                 }
               });

  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is_output && splits[i].packed.defined())
      cpu::copy(operands[i].tensor, splits[i].packed);
  }
}

}  // namespace at::inline mini::detail
