// Attention in blocks of queries and keys, with a running softmax, so that the scores of a whole
// sequence never exist at once. No result depends on the number of threads.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/attention/query_block.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_attention.h>
#include <aten_mini/native/scaled_dot_product_attention.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// With fewer keys, looking for hidden ones does not pay.
constexpr int64_t kLeastKeysToSkip = 32;
/// A block that is cut from more queries has about this many, or more.
constexpr int64_t kLeastQueries = 96;
/// Fewer blocks than this, of few queries each, also share their keys out, in pieces of this many.
constexpr int64_t kEnoughBlocks = 64;
constexpr int64_t kKeysOfPiece = 128;

struct Operands {
  const TensorBase& query;
  const TensorBase& key;
  const TensorBase& value;
  const TensorBase& bias;
  const TensorBase& mask;
  Masking masking;
  double fill;
  const TensorBase& out;
};

/// The matrix of `tensor` for the `index`-th matrix of `out`. Where `tensor` has fewer than `out`
/// along a dimension, each serves a run of them: that is both broadcasting and grouped heads.
Matrix matrix_for(const TensorBase& tensor, const TensorBase& out, int64_t index) {
  if (!tensor.defined()) return {};
  int64_t offset = 0;
  // Divisions are slow, and most are not needed.
  for (int64_t d = -3; d >= -tensor.dim() && index > 0; --d) {
    const int64_t size = out.size(d);
    const int64_t outer = index < size ? 0 : index / size;
    const int64_t own = tensor.size(d);
    const int64_t place = std::exchange(index, outer) - outer * size;
    if (own > 1) offset += (own == size ? place : place / (size / own)) * tensor.stride(d);
  }
  return Matrix::of(tensor).advanced(offset * tensor.element_size());
}

/// How the queries are cut into blocks.
class Blocks {
 public:
  Blocks(const Operands& operands, const Scoring& scoring)
      : operands_(operands), queries_(operands.out.size(-2)) {
    const TensorBase& out = operands.out;
    const int64_t heads = out.numel() / (queries_ * scoring.values);
    if (queries_ == 1 && out.dim() > 2 && !scoring.is_causal) {
      group_ = std::gcd(sharing_heads(operands.key), sharing_heads(operands.value));
      if (group_ > kMostQueries) group_ = 1;
    }
    // Each block packs the keys again. Small ones skip more hidden keys, and serve more threads.
    const bool may_skip = scoring.is_causal || (operands.mask.defined() &&
                                                Matrix::of(operands.mask).tile.row_stride != 0);
    // Without a mask, a query's result does not depend on the others of its block.
    const int64_t enough = operands.mask.defined() ? 16 : 4 * get_num_threads();
    const int64_t most = may_skip
                             ? kLeastQueries
                             : std::clamp(heads * queries_ / enough, kLeastQueries, kMostQueries);
    size_ = divide_up(queries_, divide_up(queries_, most));
    in_head_ = divide_up(queries_, size_);
    count_ = heads / group_ * in_head_;
  }

  int64_t count() const { return count_; }
  /// The most queries of one.
  int64_t size() const { return size_ * group_; }

  QueryBlock operator[](int64_t index) const {
    const int64_t head = in_head_ == 1 ? index : index / in_head_;
    const int64_t first = (index - head * in_head_) * size_;
    const auto shared = [&](const TensorBase& tensor) {
      return matrix_for(tensor, operands_.out, head * group_);
    };
    const auto own = [&](const TensorBase& tensor) {
      if (!tensor.defined()) return Matrix();
      Matrix rows = shared(tensor).from(first, 0);
      if (group_ > 1 && tensor.dim() > 2 && tensor.size(-3) > 1) {
        rows.tile.row_stride = tensor.stride(-3) * tensor.element_size();
      }
      return rows;
    };
    return {first,
            group_ * std::min(size_, queries_ - first),
            own(operands_.query),
            shared(operands_.key),
            shared(operands_.value),
            own(operands_.bias),
            {own(operands_.mask), operands_.masking, operands_.fill},
            own(operands_.out)};
  }

 private:
  /// How many heads in a row read one matrix of `tensor`.
  int64_t sharing_heads(const TensorBase& tensor) const {
    const bool has_heads = tensor.dim() > 2 && tensor.stride(-3) != 0;
    return operands_.out.size(-3) / (has_heads ? tensor.size(-3) : 1);
  }

  const Operands& operands_;
  int64_t queries_;
  /// Heads of one query each that read the same keys and values are the rows of one block.
  int64_t group_ = 1;
  int64_t size_;
  int64_t in_head_;
  int64_t count_;
};

bool may_skip_keys(const QueryBlock& block, const Scoring& scoring) {
  // What else hides keys could leave a query only those at the lowest finite score.
  const bool is_firm = block.mask.masking != Masking::Adds && std::isinf(block.mask.fill);
  return block.mask.entries.is_defined() && scoring.keys >= kLeastKeysToSkip &&
         (is_firm || !(scoring.is_causal || block.bias.is_defined()));
}

template <class T>
void attend_to_all_keys(const QueryBlock& block, const Scoring& scoring) {
  const bool skips = may_skip_keys(block, scoring);
  const bool has_room = block.out.is_dense(dtype_of<T>, 0);
  const int64_t sum_bytes = has_room ? 0 : block.count * scoring.values * int64_t{sizeof(T)};
  const Scratch<uint8_t> scratch(sum_bytes + (skips ? scoring.keys : 0));
  uint8_t* seen = skips ? scratch.data() + sum_bytes : nullptr;
  if (skips) find_seen_keys(block.mask, block.count, scoring.keys, seen);
  T largest[kMostQueries];
  T totals[kMostQueries];
  const Weighted<T> result = {
      largest, totals,
      has_room ? RowsOf<T>{reinterpret_cast<T*>(block.out.tile.data),
                           block.out.tile.row_stride / int64_t{sizeof(T)}}
               : RowsOf<T>{reinterpret_cast<T*>(scratch.data()), scoring.values}};
  attend(block, scoring, {0, scoring.keys}, seen, result);
  finish(block, scoring, result);
}

/// Each piece of the keys of each block is a task, unless no block sees any of it.
template <class T>
void attend_in_pieces(const Blocks& blocks, const Scoring& scoring) {
  const int64_t keys = scoring.keys;
  const bool skips = may_skip_keys(blocks[0], scoring);
  const int64_t most_pieces = divide_up(keys, kKeysOfPiece);
  // The room is for all keys, so that it does not grow with a cache that fills.
  const int64_t each = (blocks.size() * (scoring.values + 2) + 15) & -16;
  const Scratch<T> results(blocks.count() * most_pieces * each);
  const Scratch<uint8_t> marks(skips ? blocks.count() * keys : 0);
  const uint8_t* seen[kEnoughBlocks] = {};
  Range range = skips ? Range{keys, 0} : Range{0, keys};
  const char* last_mask = nullptr;
  for (int64_t index = 0; skips && index < blocks.count(); ++index) {
    const QueryBlock block = blocks[index];
    if (std::exchange(last_mask, block.mask.entries.tile.data) == block.mask.entries.tile.data) {
      seen[index] = seen[index - 1];
      continue;
    }
    find_seen_keys(block.mask, block.count, keys, marks.data() + index * keys);
    seen[index] = marks.data() + index * keys;
    const Range own = next_seen_keys(seen[index], {0, keys}, keys);
    if (own.size() > 0) range = {std::min(range.begin, own.begin), std::max(range.end, own.end)};
  }
  if (range.size() <= 0) range = {0, 1};
  const int64_t first = range.begin / kKeysOfPiece;
  const int64_t pieces = divide_up(range.end, kKeysOfPiece) - first;
  const auto result_of = [&](int64_t task) -> Weighted<T> {
    T* start = results.data() + task * each;
    T* largest = start + blocks.size() * scoring.values;
    return {largest, largest + blocks.size(), {start, scoring.values}};
  };
  parallel_for(0, blocks.count() * pieces, 0, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t key = (first + task % pieces) * kKeysOfPiece;
      attend(blocks[task / pieces], scoring, {key, std::min(key + kKeysOfPiece, keys)},
             seen[task / pieces], result_of(task));
    }
  });
  for (int64_t index = 0; index < blocks.count(); ++index) {
    const QueryBlock block = blocks[index];
    for (int64_t piece = 1; piece < pieces; ++piece) {
      merge(result_of(index * pieces), result_of(index * pieces + piece), block.count,
            scoring.values);
    }
    finish(block, scoring, result_of(index * pieces));
  }
}

void attend_all(const Operands& operands, const Scoring& scoring) {
  if (operands.out.numel() == 0) return;
  const Blocks blocks(operands, scoring);
  visit_real(operands.out.dtype(), [&]<class T>() {
    if (blocks.count() < kEnoughBlocks && operands.out.size(-2) <= kFewQueries &&
        scoring.keys > kKeysOfPiece && !scoring.is_causal) {
      return attend_in_pieces<T>(blocks, scoring);
    }
    const int64_t grain = divide_up(kGrainElements / 16, blocks.size() * (scoring.keys + 1));
    parallel_for(0, blocks.count(), grain, [&](int64_t begin, int64_t end) {
      for (int64_t index = begin; index < end; ++index)
        attend_to_all_keys<T>(blocks[index], scoring);
    });
  });
}

Masking masking_of(const TensorBase& mask, bool hides) {
  if (!mask.defined() || mask.dtype() != kBool) return Masking::Adds;
  return hides ? Masking::Hides : Masking::Keeps;
}

}  // namespace

void attention_cpu::impl(const TensorBase& query, const TensorBase& key, const TensorBase& value,
                         const TensorBase& attn_mask, double /*dropout_p*/, bool is_causal,
                         std::optional<double> scale, bool /*enable_gqa*/,
                         const TensorBase& out) const {
  const int64_t features = query.size(-1);
  const double usual_scale = features == 0 ? 1 : 1 / __builtin_sqrt(static_cast<double>(features));
  attend_all({query, key, value, TensorBase(), attn_mask, masking_of(attn_mask, false),
              -std::numeric_limits<double>::infinity(), out},
             {key.size(-2), features, out.size(-1), scale.value_or(usual_scale), 0, is_causal});
}

void spelled_attention_cpu::impl(const TensorBase& query, const TensorBase& key,
                                 const TensorBase& value, const TensorBase& bias,
                                 const TensorBase& mask, bool hides, double fill, double scale,
                                 double cap, bool is_safe, const TensorBase& out) const {
  attend_all({query, key, value, bias, mask, masking_of(mask, hides), fill, out},
             {key.size(-2), query.size(-1), out.size(-1), scale, cap, false, is_safe});
}

}  // namespace at::inline mini::native
