// Attention in blocks of queries and keys, with a running softmax, so that the scores of a whole
// sequence never exist at once.

#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/attention/attention_loops.h>
#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/scaled_dot_product_attention.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kQueries = 384;
constexpr int64_t kKeys = 256;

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

struct Head {
  Matrix query, key, value, mask, out;
};

struct Sizes {
  int64_t keys;
  int64_t features;
  int64_t values;
  double scale;
  bool is_causal;
};

template <class T>
const AttentionLoops<T>& attention_loops() {
  if constexpr (std::is_same_v<T, float>) {
    return active_loops(kLoopsByTarget<AttentionKernel>).floats;
  } else {
    return active_loops(kLoopsByTarget<AttentionKernel>).doubles;
  }
}

/// The attention of `count` queries of one head, from the `first` on.
template <class T>
void attend(const Head& head, const Sizes& sizes, int64_t first, int64_t count) {
  constexpr ScalarType kDtype = dtype_of<T>;
  constexpr int64_t kSize = sizeof(T);
  const auto packed = [](T* data, int64_t width) -> Matrix {
    return {Tile::packed(data, width, kSize), kDtype};
  };
  const auto is_usable = [](const Matrix& matrix) {
    return matrix.dtype == kDtype && matrix.tile.column_stride == kSize;
  };
  const int64_t end = sizes.is_causal ? std::min(first + count, sizes.keys) : sizes.keys;
  const int64_t stride = (std::min(end, kKeys) + 15) & -16;
  const bool has_mask = head.mask.dtype != ScalarType::Undefined;
  const bool stages_mask = has_mask && !is_usable(head.mask);
  const int64_t mask_rows = !stages_mask ? 0 : head.mask.tile.row_stride == 0 ? 1 : count;
  const Matrix out = head.out.from(first, 0);
  const Scratch<T> scratch((count + mask_rows) * stride +
                           (is_usable(out) ? 0 : count * sizes.values));
  const Matrix scores = packed(scratch.data(), stride);
  const Matrix staged_mask = scores.from(count, 0);
  const Matrix sums =
      is_usable(out) ? out : packed(scratch.data() + (count + mask_rows) * stride, sizes.values);

  const AttentionLoops<T>& loops = attention_loops<T>();
  T largest[kQueries];
  T totals[kQueries];
  T factors[kQueries];
  const auto rescale = [&] {
    loops.scale_rows(reinterpret_cast<T*>(sums.tile.data), sums.tile.row_stride / kSize, count,
                     sizes.values, factors);
  };
  // Even without keys there is one turn, which clears the sums.
  for (int64_t key = 0; key < end || key == 0; key += kKeys) {
    const int64_t width = std::min(end - key, kKeys);
    multiply_here({count, width, sizes.features},
                  {scores, head.query.from(first, 0), head.key.from(key, 0).transposed()});
    Tile mask = has_mask ? head.mask.from(first, key).tile : Tile();
    if (stages_mask) {
      Conversion(head.mask.dtype, kDtype, kDtype)(staged_mask.tile, mask, {width, mask_rows});
      mask = {staged_mask.tile.data, kSize, mask_rows == 1 ? 0 : stride * kSize};
    }
    loops.weigh({count, width, scratch.data(), stride, static_cast<T>(sizes.scale),
                 reinterpret_cast<const T*>(mask.data), mask.row_stride / kSize,
                 head.mask.dtype == kBool, sizes.is_causal ? first + 1 - key : width, largest,
                 totals, key == 0 ? nullptr : factors});
    if (key > 0) rescale();
    multiply_here({count, sizes.values, width},
                  {sums, scores, head.value.from(key, 0), key == 0 ? Matrix() : sums});
  }
  // A query that sees no key gives zeros.
  for (int64_t i = 0; i < count; ++i) factors[i] = totals[i] == 0 ? 0 : 1 / totals[i];
  rescale();
  if (!is_usable(out))
    Conversion(kDtype, kDtype, out.dtype)(out.tile, sums.tile, {sizes.values, count});
}

}  // namespace

void attention_cpu::impl(const TensorBase& query, const TensorBase& key, const TensorBase& value,
                         const TensorBase& attn_mask, double /*dropout_p*/, bool is_causal,
                         std::optional<double> scale, bool /*enable_gqa*/,
                         const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t queries = out.size(-2);
  const int64_t features = query.size(-1);
  const double usual_scale = features == 0 ? 1 : 1 / __builtin_sqrt(static_cast<double>(features));
  const Sizes sizes = {key.size(-2), features, out.size(-1), scale.value_or(usual_scale),
                       is_causal};
  const int64_t heads = out.numel() / (queries * sizes.values);
  // Each block packs the keys again. Small ones skip more hidden keys, and serve more threads.
  const bool wants_small_blocks = is_causal || heads * queries < 8 * kQueries;
  const int64_t blocks = divide_up(queries, wants_small_blocks ? kQueries / 4 : kQueries);
  const int64_t block_size = divide_up(queries, blocks);
  const int64_t grain = divide_up(kGrainElements / 16, block_size * (sizes.keys + 1));
  parallel_for(0, heads * blocks, grain, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t index = blocks == 1 ? task : task / blocks;
      const auto matrix = [&](const TensorBase& tensor) { return matrix_for(tensor, out, index); };
      const Head head = {matrix(query), matrix(key), matrix(value), matrix(attn_mask), matrix(out)};
      const int64_t first = (task - index * blocks) * block_size;
      visit_real(out.dtype(), [&]<class T>() {
        if (first < queries) attend<T>(head, sizes, first, std::min(block_size, queries - first));
      });
    }
  });
}

}  // namespace at::inline mini::native
