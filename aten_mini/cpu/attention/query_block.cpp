#include <algorithm>
#include <cmath>
#include <limits>

#include <aten_mini/cpu/attention/query_block.h>
#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/scratch.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kMostKeys = 256;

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

/// A term of the scores, as rows of T: where it lies, or else converted piece by piece.
template <class T>
class Term {
 public:
  Term(const Matrix& matrix, int64_t queries)
      : matrix_(matrix),
        staged_rows_(!matrix.is_defined() || matrix.is_dense(dtype_of<T>, 0) ? 0
                     : matrix.tile.row_stride == 0                           ? 1
                                                                             : queries) {}

  int64_t staged_rows() const { return staged_rows_; }

  RowsOf<const T> read(Range keys, RowsOf<T> room) const {
    if (!matrix_.is_defined() || keys.size() == 0) return {};
    const Matrix part = matrix_.from(0, keys.begin);
    if (staged_rows_ == 0) return rows_of<T>(part);
    part.copy_to(matrix_of(room), {keys.size(), staged_rows_});
    return {room.data, staged_rows_ == 1 ? 0 : room.stride};
  }

 private:
  const Matrix& matrix_;
  int64_t staged_rows_;
};

}  // namespace

template <class T>
void attend(const QueryBlock& block, const Scoring& scoring, Range keys, const uint8_t* seen,
            const Weighted<T>& result) {
  const int64_t count = block.count;
  if (scoring.is_causal) keys.end = std::min(keys.end, block.first + count);
  const int64_t stride = (std::min(keys.size(), kMostKeys) + 15) & -16;
  const Term<T> bias(block.bias, count);
  const Term<T> mask(block.mask.entries, count);
  const Scratch<T> scratch((count + std::max(bias.staged_rows(), mask.staged_rows())) * stride);
  const RowsOf<T> scores = {scratch.data(), stride};
  const RowsOf<T> staged = {scratch.data() + count * stride, stride};
  const Matrix sums = matrix_of(result.sums);
  const AttentionLoops<T>& loops = attention_loops<T>();
  const bool is_few = count <= kFewQueries && loops.score_few != nullptr &&
                      block.query.is_dense(dtype_of<T>, 0) && block.key.is_dense(dtype_of<T>, 0) &&
                      block.value.is_dense(dtype_of<T>, 0);
  T factors[kMostQueries];

  Range part = next_seen_keys(seen, keys, kMostKeys);
  // Even without keys there is one turn, which clears the sums.
  for (bool is_first = true; is_first || part.size() > 0; is_first = false) {
    const int64_t width = part.size();
    const Matrix key = block.key.from(part.begin, 0);
    const Matrix value = block.value.from(part.begin, 0);
    ScoreBlock<T> products = {count,
                              width,
                              scores,
                              static_cast<T>(scoring.scale),
                              {},
                              block.mask.masking,
                              static_cast<T>(block.mask.fill),
                              scoring.is_causal ? block.first + 1 - part.begin : width,
                              result.largest,
                              result.totals,
                              is_first ? nullptr : factors};
    if (is_few) {
      loops.score_few(products, rows_of<T>(block.query), rows_of<T>(key), scoring.features,
                      rows_of<T>(value));
    } else {
      multiply_here({count, width, scoring.features},
                    {matrix_of(scores), block.query, key.transposed()});
    }
    if (scoring.cap != 0 || block.bias.is_defined()) {
      loops.adjust(products, static_cast<T>(scoring.cap), bias.read(part, staged));
      products.scale = 1;
    }
    products.mask = mask.read(part, staged);
    loops.weigh(products);
    if (!is_first) loops.scale_rows(result.sums, count, scoring.values, factors);
    if (is_few) {
      loops.sum_few(products, rows_of<T>(value), scoring.values, result.sums);
    } else {
      multiply_here({count, scoring.values, width},
                    {sums, matrix_of(scores), value, is_first ? Matrix() : sums});
    }
    part = next_seen_keys(seen, {part.end, keys.end}, kMostKeys);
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
