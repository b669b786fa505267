// Attention in blocks of queries and keys, with a running softmax, so that the scores of a whole
// sequence never exist at once.

#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/gemm.h>
#include <aten_mini/cpu/line_kernels.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile_grid.h>
#include <aten_mini/native/scaled_dot_product_attention.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kQueries = 96;
constexpr int64_t kKeys = 384;

/// The matrix of `tensor` for the `index`-th matrix of `out`. Where `tensor` has fewer than `out`
/// along a dimension, each serves a run of them: that is both broadcasting and grouped heads.
Matrix matrix_for(const TensorBase& tensor, const TensorBase& out, int64_t index) {
  if (!tensor.defined()) return {};
  int64_t offset = 0;
  for (int64_t d = -3; d >= -tensor.dim(); index /= out.size(d--)) {
    offset += index % out.size(d) / (out.size(d) / tensor.size(d)) * tensor.stride(d);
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

/// The attention of `count` queries of one head, from the `first` on.
template <class T>
class QueryBlock {
 public:
  QueryBlock(const Head& head, const Sizes& sizes, int64_t first, int64_t count)
      : head_(head),
        sizes_(sizes),
        first_(first),
        count_(count),
        scores_(count * (sizes.keys < kKeys ? sizes.keys : kKeys)),
        sums_(count * sizes.values) {}

  void run() {
    std::memset(sums_.data(), 0, count_ * sizes_.values * sizeof(T));
    for (int64_t i = 0; i < count_; ++i) {
      largest_[i] = -kInfinity;
      total_[i] = 0;
    }
    const int64_t end =
        sizes_.is_causal && first_ + count_ < sizes_.keys ? first_ + count_ : sizes_.keys;
    const Matrix sums = packed(sums_.data(), sizes_.values);
    for (int64_t key = 0; key < end; key += kKeys) {
      const int64_t width = end - key < kKeys ? end - key : kKeys;
      const Matrix scores = packed(scores_.data(), width);
      const Matrix mask =
          head_.mask.dtype == ScalarType::Undefined ? Matrix() : head_.mask.from(first_, key);
      multiply_here({count_, width, sizes_.features, sizes_.scale},
                    {scores, head_.query.from(first_, 0), head_.key.from(key, 0).transposed(),
                     mask.dtype == kBool ? Matrix() : mask});
      for (int64_t i = 0; i < count_; ++i) {
        hide(i, key, width, mask);
        weigh(i, width);
      }
      multiply_here({count_, sizes_.values, width}, {sums, scores, head_.value.from(key, 0), sums});
    }
    // A query that sees no key gives zeros.
    for (int64_t i = 0; i < count_; ++i) rescale(i, total_[i] == 0 ? 0 : 1 / total_[i]);
    Conversion(dtype_of<T>, dtype_of<T>, head_.out.dtype)(head_.out.from(first_, 0).tile, sums.tile,
                                                          {sizes_.values, count_});
  }

 private:
  static constexpr T kInfinity = __builtin_huge_valf();

  static Matrix packed(T* data, int64_t width) {
    return {Tile::packed(data, width, sizeof(T)), dtype_of<T>};
  }

  void hide(int64_t i, int64_t key, int64_t width, const Matrix& mask) {
    T* __restrict row = scores_.data() + i * width;
    if (mask.dtype == kBool) {
      const char* flags = mask.tile.at(0, i);
      const int64_t step = mask.tile.column_stride;
      for (int64_t j = 0; j < width; ++j) row[j] = flags[j * step] != 0 ? row[j] : -kInfinity;
    }
    if (!sizes_.is_causal) return;
    for (int64_t j = first_ + i < key ? 0 : first_ + i - key + 1; j < width; ++j)
      row[j] = -kInfinity;
  }

  /// Turns a row of scores into weights relative to the largest score so far.
  void weigh(int64_t i, int64_t width) {
    T* row = scores_.data() + i * width;
    const T found = loops_.largest(row, width);
    if (found > largest_[i]) {
      if (total_[i] != 0) {
        const auto factor = static_cast<T>(__builtin_exp(largest_[i] - found));
        total_[i] *= factor;
        rescale(i, factor);
      }
      largest_[i] = found;
    }
    total_[i] += loops_.sum_of_exps(row, row, width, largest_[i] == -kInfinity ? 0 : largest_[i]);
  }

  void rescale(int64_t i, T factor) {
    T* row = sums_.data() + i * sizes_.values;
    loops_.affine(row, row, sizes_.values, 0, factor, 0);
  }

  const LineLoops<T>& loops_ = line_loops<T>();
  const Head& head_;
  const Sizes& sizes_;
  int64_t first_;
  int64_t count_;
  Scratch<T> scores_;
  Scratch<T> sums_;
  T largest_[kQueries];
  T total_[kQueries];
};

}  // namespace

void attention_cpu::impl(const TensorBase& query, const TensorBase& key, const TensorBase& value,
                         const TensorBase& attn_mask, double /*dropout_p*/, bool is_causal,
                         std::optional<double> scale, bool /*enable_gqa*/,
                         const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t queries = out.size(-2);
  const int64_t features = query.size(-1);
  const Sizes sizes = {key.size(-2), features, out.size(-1),
                       scale.value_or(1 / __builtin_sqrt(static_cast<double>(features))),
                       is_causal};
  const int64_t blocks = divide_up(queries, kQueries);
  const int64_t heads = out.numel() / (queries * sizes.values);
  const int64_t scores_each = (queries < kQueries ? queries : kQueries) * (sizes.keys + 1);
  parallel_for(0, heads * blocks, divide_up(kGrainElements / 16, scores_each),
               [&](int64_t begin, int64_t end) {
                 for (int64_t task = begin; task < end; ++task) {
                   const auto matrix = [&](const TensorBase& tensor) {
                     return matrix_for(tensor, out, task / blocks);
                   };
                   const Head head = {matrix(query), matrix(key), matrix(value), matrix(attn_mask),
                                      matrix(out)};
                   const int64_t first = task % blocks * kQueries;
                   visit_real(out.dtype(), [&]<class T>() {
                     QueryBlock<T>(head, sizes, first,
                                   queries - first < kQueries ? queries - first : kQueries)
                         .run();
                   });
                 }
               });
}

}  // namespace at::inline mini::native
