#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/copy/copy.h>
#include <aten_mini/cpu/element/element.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

using formula::Piece;

/// The dimensions of a dense tensor, the innermost first. Those of size 1 come last.
DimVector innermost_first(const TensorBase& tensor) {
  const auto rank = [&](int64_t d) {
    return tensor.sizes()[d] == 1 ? INT64_MAX : tensor.strides()[d];
  };
  DimVector order(tensor.sizes().size(), 0);
  for (int64_t count = 0; count < tensor.dim(); ++count) {
    const int64_t d = tensor.dim() - 1 - count;
    int64_t place = count;
    for (; place > 0 && rank(order[place - 1]) > rank(d); --place) order[place] = order[place - 1];
    order[place] = d;
  }
  return order;
}

/// Cuts the output into the blocks in which each dimension keeps to one piece, and copies them.
class Blocks {
 public:
  Blocks(const TensorBase& out, const formula::Rearrangement& source,
         FunctionRef<Piece(int64_t, int64_t)> piece)
      : out_(out), source_(source), piece_(piece), order_(innermost_first(out)) {}

  /// The loops from `level` on are settled.
  void cut(int64_t level, char* to, const char* from, bool is_filled) {
    if (level == 0) return copy(to, from, is_filled);
    const int64_t d = order_[level - 1];
    const int64_t size = out_.sizes()[d];
    const int64_t stride = out_.strides()[d] * out_.element_size();
    for (int64_t i = 0; i < size;) {
      const Piece piece = is_filled ? Piece{Piece::kNowhere, 0} : piece_(d, i);
      const bool fills = piece.first == Piece::kNowhere;
      const int64_t length = std::min(piece.length, size - i);
      loops_[level - 1] = {length, stride, piece.step * source_.strides[d]};
      cut(level - 1, to + i * stride,
          fills ? source_.filler : from + piece.first * source_.strides[d], fills);
      i += length;
    }
  }

 private:
  void copy(char* to, const char* from, bool is_filled) const {
    LoopNest nest;
    nest.depth = nest.reduced_depth = 0;
    nest.operand_count = 2;
    nest.numel = 1;
    for (size_t level = 0; level < order_.size(); ++level) {
      const auto [size, to_stride, own_stride] = loops_[level];
      if (size == 1) continue;
      const int64_t from_stride = is_filled ? 0 : own_stride;
      nest.numel *= size;
      LoopNest::Loop& inner = nest.loops[std::max(nest.depth - 1, 0)];
      if (nest.depth > 0 && inner.size * inner.strides[0] == to_stride &&
          inner.size * inner.strides[1] == from_stride) {
        inner.size *= size;
      } else {
        nest.loops[nest.depth++] = {size, {to_stride, from_stride}};
      }
    }
    if (nest.depth == 0) nest.loops[nest.depth++] = {1, {}};
    copy_nest(nest, to, from, out_.dtype());
  }

  const TensorBase& out_;
  const formula::Rearrangement& source_;
  FunctionRef<Piece(int64_t, int64_t)> piece_;
  DimVector order_;
  struct {
    int64_t size;
    int64_t to_stride;
    int64_t from_stride;
  } loops_[kMaxDims];
};

}  // namespace

void fail_bad_index(int64_t index, int64_t size) {
  fail<IndexError>("index ", index, " is out of range for a size of ", size);
}

void for_each_row(const TensorBase& out, FunctionRef<void(char*, RowPlace, int32_t)> write) {
  const DimVector order = innermost_first(out);
  const IntArrayRef sizes = out.sizes();
  const int64_t along = order.empty() ? 0 : order[0];
  const int64_t width = order.empty() ? 1 : sizes[along];
  parallel_for(0, out.numel(), kGrainElements, [&](int64_t begin, int64_t end) {
    int64_t first[kMaxDims];
    first[along] = 0;
    int64_t rest = begin;
    for (const int64_t d : order) {
      first[d] = rest % sizes[d];
      rest /= sizes[d];
    }
    while (begin < end) {
      const int64_t count = std::min({width - first[along], end - begin, kGrainElements});
      write(out.raw_data() + begin * out.element_size(), {first, along, 0},
            static_cast<int32_t>(count));
      begin += count;
      first[along] += count;
      for (size_t i = 1; i < order.size() && first[order[i - 1]] == sizes[order[i - 1]]; ++i) {
        first[order[i - 1]] = 0;
        ++first[order[i]];
      }
    }
  });
}

void rearrange(const TensorBase& out, const formula::Rearrangement& source,
               FunctionRef<Piece(int64_t, int64_t)> piece) {
  if (out.numel() > 0)
    Blocks(out, source, piece).cut(out.dim(), out.raw_data(), source.data, false);
}

}  // namespace at::inline mini::detail
