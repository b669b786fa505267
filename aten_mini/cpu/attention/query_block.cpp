#include <algorithm>
#include <cmath>
#include <limits>

#include <aten_mini/cpu/attention/query_block.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kMostKeys = 256;
/// The scores of so many queries stay in the first-level cache.
constexpr int64_t kStripQueries = 3 * kTileRows;

template <class T>
const AttentionLoops<T>& attention_loops() {
  if constexpr (std::is_same_v<T, float>) {
    return active_loops(kLoopsByTarget<AttentionKernel>).floats;
  } else {
    return active_loops(kLoopsByTarget<AttentionKernel>).doubles;
  }
}

template <class T>
Matrix matrix_of(RowsOf<T> rows) {
  return {Tile::packed(rows.data, rows.stride, sizeof(T)), dtype_of<T>};
}

template <class T>
RowsOf<const T> rows_of(const Matrix& matrix) {
  return {reinterpret_cast<const T*>(matrix.tile.data),
          matrix.tile.row_stride / int64_t{sizeof(T)}};
}

/// A piece of a matrix, as rows of T: where it lies, or else converted into `room`.
template <class T>
RowsOf<const T> read(const Matrix& matrix, Range rows, Range columns, RowsOf<T> room) {
  if (!matrix.is_defined()) return {};
  const Matrix part = matrix.from(rows.begin, columns.begin);
  if (part.is_dense(dtype_of<T>, 0)) return rows_of<T>(part);
  const bool is_one_row = part.tile.row_stride == 0;
  if (columns.size() > 0)
    part.copy_to(matrix_of(room), {columns.size(), is_one_row ? 1 : rows.size()});
  return {room.data, is_one_row ? 0 : room.stride};
}

/// Some keys, or their values, as the right side of the products of many strips of queries.
template <class T>
class Packed {
 public:
  explicit Packed(T* room) : room_(reinterpret_cast<char*>(room)) {}

  void pack(const Matrix& matrix, int64_t depth, int64_t columns) {
    right_ = {room_, loops_.cut(columns), depth};
    format_.pack(format_, room_, right_.panels, matrix, depth);
    // What the last vector of the last row reads.
    std::fill_n(reinterpret_cast<T*>(room_) + depth * columns, kPackedSlack, 0);
  }

  void multiply(RowsOf<const T> left, int64_t count, RowsOf<T> out, bool adds) const {
    constexpr int64_t kSize = sizeof(T);
    char* const sums = reinterpret_cast<char*>(out.data);
    loops_.multiply({.left = {count, right_.depth, reinterpret_cast<const char*>(left.data),
                              left.stride * kSize},
                     .right = right_,
                     .epilogue = {sums, out.stride * kSize},
                     .partial = adds ? sums : nullptr,
                     .partial_stride = out.stride * kSize});
  }

 private:
  const WeightFormat& format_ = WeightFormat::of(dtype_of<T>);
  const ProductLoops& loops_ = format_.loops();
  char* room_;
  RightRows right_ = {};
};

template <class T>
RowsOf<T> from_row(RowsOf<T> rows, int64_t row) {
  return {rows.data + row * rows.stride, rows.stride};
}

}  // namespace

template <class T>
void attend(const QueryBlock& block, const Scoring& scoring, Range keys, const uint8_t* seen,
            const Weighted<T>& result) {
  const int64_t count = block.count;
  if (scoring.is_causal) keys.end = std::min(keys.end, block.first + count);
  const AttentionLoops<T>& loops = attention_loops<T>();
  const bool has_dense_queries = block.query.is_dense(dtype_of<T>, 0);
  const bool is_few = count <= kFewQueries && loops.score_few != nullptr &&
                      block.key.is_dense(block.key.dtype, 0) &&
                      block.value.is_dense(block.value.dtype, 0);
  const bool reads_in_place = is_few && block.key.dtype == dtype_of<T>;
  const int64_t strips = divide_up(count, kStripQueries);
  const int64_t height = std::min(count, kStripQueries);
  const int64_t stride = (std::min(keys.size(), kMostKeys) + 15) & -16;
  const int64_t key_room = reads_in_place ? 0 : stride * scoring.features + kPackedSlack;
  const int64_t value_room = reads_in_place ? 0 : stride * scoring.values + kPackedSlack;
  const Scratch<T> scratch(2 * height * stride + key_room + value_room +
                           (has_dense_queries ? 0 : count * scoring.features));
  const RowsOf<T> scores = {scratch.data(), stride};
  const RowsOf<T> staged = from_row(scores, height);
  T* const rest = staged.data + height * stride;
  Packed<T> packed_keys(rest);
  Packed<T> packed_values(rest + key_room);
  RowsOf<const T> queries = rows_of<T>(block.query);
  if (!has_dense_queries) {
    const RowsOf<T> copy = {rest + key_room + value_room, scoring.features};
    if (scoring.features > 0) block.query.copy_to(matrix_of(copy), {scoring.features, count});
    queries = {copy.data, copy.stride};
  }
  for (int64_t i = 0; i < count; ++i) result.largest[i] = -HUGE_VALF, result.totals[i] = 0;

  bool is_first = true;
  for (Range part = next_seen_keys(seen, keys, kMostKeys); part.size() > 0;
       part = next_seen_keys(seen, {part.end, keys.end}, kMostKeys), is_first = false) {
    const int64_t width = part.size();
    RowsOf<const T> key = {};
    RowsOf<const T> value = {};
    if (is_few) {
      key = read<T>(block.key, part, {0, scoring.features}, {rest, scoring.features});
      value = read<T>(block.value, part, {0, scoring.values}, {rest + key_room, scoring.values});
    } else {
      packed_keys.pack(block.key.from(part.begin, 0).transposed(), scoring.features, width);
      packed_values.pack(block.value.from(part.begin, 0), width, scoring.values);
    }
    for (int64_t strip = 0; strip < strips; ++strip) {
      const Range rows = {strip * kStripQueries, std::min(count, (strip + 1) * kStripQueries)};
      const RowsOf<T> sums = from_row(result.sums, rows.begin);
      T factors[kStripQueries];
      ScoreBlock<T> products = {
          rows.size(),
          width,
          scores,
          static_cast<T>(scoring.scale),
          {},
          block.mask.masking,
          static_cast<T>(block.mask.fill),
          scoring.is_causal ? block.first + rows.begin + 1 - part.begin : width,
          result.largest + rows.begin,
          result.totals + rows.begin,
          is_first ? nullptr : factors};
      if (is_few) {
        loops.score_few(products, queries, key, scoring.features, value);
      } else {
        packed_keys.multiply(from_row(queries, rows.begin), rows.size(), scores, false);
      }
      if (scoring.cap != 0 || block.bias.is_defined()) {
        loops.adjust(products, static_cast<T>(scoring.cap), read(block.bias, rows, part, staged));
        products.scale = 1;
      }
      products.mask = read(block.mask.entries, rows, part, staged);
      loops.weigh(products);
      if (!is_first) loops.scale_rows(sums, rows.size(), scoring.values, factors);
      if (is_few) {
        loops.sum_few(products, value, scoring.values, sums);
      } else {
        packed_values.multiply({scores.data, stride}, rows.size(), sums, !is_first);
      }
    }
  }
  for (int64_t i = 0; is_first && i < count; ++i) {
    std::fill_n(from_row(result.sums, i).data, scoring.values, 0);
  }
}

template <class T>
void merge(const Weighted<T>& total, const Weighted<T>& part, int64_t count, int64_t values) {
  for (int64_t i = 0; i < count; ++i) {
    const T largest = std::max(total.largest[i], part.largest[i]);
    const auto factor = [largest](T own) { return own == largest ? 1 : std::exp(own - largest); };
    const T earlier = factor(std::exchange(total.largest[i], largest));
    const T later = factor(part.largest[i]);
    total.totals[i] = total.totals[i] * earlier + part.totals[i] * later;
    T* __restrict sums = total.sums.data + i * total.sums.stride;
    const T* __restrict more = part.sums.data + i * part.sums.stride;
    for (int64_t j = 0; j < values; ++j) sums[j] = sums[j] * earlier + more[j] * later;
  }
}

template <class T>
void finish(const QueryBlock& block, const Scoring& scoring, const Weighted<T>& result) {
  const T blind = scoring.is_safe || scoring.keys == 0 ? 0 : std::numeric_limits<T>::quiet_NaN();
  T* factors = result.totals;
  for (int64_t i = 0; i < block.count; ++i) factors[i] = factors[i] == 0 ? blind : 1 / factors[i];
  attention_loops<T>().scale_rows(result.sums, block.count, scoring.values, factors);
  const Matrix sums = matrix_of(result.sums);
  if (sums.tile.data != block.out.tile.data) sums.copy_to(block.out, {scoring.values, block.count});
}

template void attend(const QueryBlock&, const Scoring&, Range, const uint8_t*,
                     const Weighted<float>&);
template void attend(const QueryBlock&, const Scoring&, Range, const uint8_t*,
                     const Weighted<double>&);
template void merge(const Weighted<float>&, const Weighted<float>&, int64_t, int64_t);
template void merge(const Weighted<double>&, const Weighted<double>&, int64_t, int64_t);
template void finish(const QueryBlock&, const Scoring&, const Weighted<float>&);
template void finish(const QueryBlock&, const Scoring&, const Weighted<double>&);

}  // namespace at::inline mini::detail
