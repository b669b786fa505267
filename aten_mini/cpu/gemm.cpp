#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/gemm.h>
#include <aten_mini/cpu/gemm_loops.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile_grid.h>
#include <aten_mini/cpu/tiny_work.h>

namespace at::inline mini::detail {
namespace {

/// A block of B fills about half of a second-level cache, which is larger where vectors are. It is
/// deeper than `depth` only if B is narrow.
struct BlockSize {
  int64_t bytes;
  int64_t depth;
};
constexpr BlockSize kBlock = {192 << 10, 256};
constexpr BlockSize kBlockOfWideVectors = {512 << 10, 512};
constexpr int64_t kMostDepth = 1024;
constexpr int64_t kMostRows = 342 * kGemmRows;
constexpr int64_t kStagedRows = 16 * kGemmRows;
constexpr int64_t kFewRows = kGemmRows;
/// With so few rows, packing B costs more than it saves. It is read where it lies, in long streams.
constexpr int64_t kUnpackedRows = 6 * kGemmRows;
constexpr int64_t kStreamedDepth = 32;
constexpr int64_t kStreamedColumns = 2048;
constexpr int64_t kDotDepth = 4096;
/// Columns of another dtype are converted a block at a time.
constexpr int64_t kConvertedDotDepth = 1024;
constexpr int64_t kConvertedDotColumns = 64;
/// From this depth on, a few last columns are cheaper as dot products than as one more vector.
constexpr int64_t kLeastDotDepth = 64;
/// How many multiplications make it worth calling on another thread.
constexpr double kGrainProducts = 1 << 17;

int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
int64_t round_up(int64_t a, int64_t unit) { return divide_up(a, unit) * unit; }

template <class T>
const GemmLoops<T>& gemm_loops() {
  if constexpr (std::is_integral_v<T>) {
    return active_loops(kLoopsByTarget<GemmKernel>).integers;
  } else if constexpr (std::is_same_v<T, float>) {
    return active_loops(kLoopsByTarget<GemmKernel>).floats;
  } else {
    return active_loops(kLoopsByTarget<GemmKernel>).doubles;
  }
}

/// How one shape and layout of product is worked out, in the compute type T.
template <class T>
class Plan {
 public:
  Plan(const ProductShape& shape, const Product& model) : shape_(shape), loops_(gemm_loops<T>()) {
    const bool has_rows = shape.source == nullptr && is_dense(model.b, shape.n);
    const bool has_columns =
        shape.source == nullptr &&
        model.b.tile.row_stride == static_cast<int64_t>(elementSize(model.b.dtype));
    const BlockSize block = loops_.lanes * kSize == 64 ? kBlockOfWideVectors : kBlock;
    const int64_t area = block.bytes / kSize;
    depth_ = std::clamp(area / round_up(shape.n, loops_.panel_width), block.depth, kMostDepth);
    if (shape.source != nullptr) {
      way_ = Way::Gathered;
    } else if (shape.m <= kFewRows && has_columns && shape.k > 1) {
      way_ = Way::Dots;
      converts_b_ = model.b.dtype != kDtype;
      depth_ = converts_b_ ? kConvertedDotDepth : kDotDepth;
    } else if (has_rows && shape.n % loops_.lanes == 0 && shape.n <= loops_.panel_width &&
               model.b.tile.row_stride == shape.n * kSize) {
      way_ = Way::InPlace;  // B is one panel as it lies
    } else if (shape.m <= kUnpackedRows && has_rows && shape.n >= loops_.lanes) {
      way_ = Way::InPlace;
      streams_b_ = shape.n * shape.k > area;
      // A block and the next must fit the cache together.
      const bool is_flat = shape.m <= kFewRows || shape.n > kStreamedColumns / 2;
      if (streams_b_) depth_ = is_flat ? kStreamedDepth / 2 : kStreamedDepth;
    } else if (shape.m <= kFewRows && model.b.dtype != kDtype && shape.n > loops_.panel_width &&
               model.b.tile.column_stride < model.b.tile.row_stride) {
      way_ = Way::Gathered;  // whole rows convert faster than panels do
      depth_ = kStreamedDepth / 2;
    }
    depth_ = divide_up(shape.k, divide_up(shape.k, depth_));
    dots_rest_ = way_ == Way::Packed && depth_ >= kLeastDotDepth && shape.n > loops_.lanes &&
                 shape.n % loops_.lanes <= loops_.lanes / 4;
    columns_ = converts_b_ ? kConvertedDotColumns
               : way_ == Way::InPlace || way_ == Way::Dots
                   ? kStreamedColumns
                   : lesser(area / depth_, kStreamedColumns) & -loops_.panel_width;
    // Sums that are staged should still be in the cache when they are copied out.
    if (!is_dense(model.c, shape.n))
      most_rows_ = std::max(area / lesser(columns_, shape.n), kStagedRows);
  }

  /// Cuts C into blocks of even size: as few as fit the cache, or a multiple of `pieces`.
  void cut(int64_t pieces) {
    int64_t down = divide_up(shape_.m, most_rows_);
    int64_t across = divide_up(shape_.n, columns_);
    // Where rows can be cut for free, small blocks let a quick thread make up for a slow one.
    const bool cuts_rows = shape_.m > kUnpackedRows && (way_ == Way::InPlace || shape_.k <= 32);
    if (cuts_rows && pieces > 1) down = std::max(down, lesser(4 * pieces, shape_.m / 32));
    while (down * across % pieces != 0 && down * across < 8 * pieces) {
      // More rows of blocks mean packing B again, which costs more than reading A again.
      ++(cuts_rows || shape_.m / down > 2 * (shape_.n / across) ? down : across);
    }
    rows_ = round_up(divide_up(shape_.m, down), kGemmRows);
    columns_ = round_up(divide_up(shape_.n, across), loops_.panel_width);
    across_ = divide_up(shape_.n, columns_);
    blocks_ = divide_up(shape_.m, rows_) * across_;
  }

  int64_t blocks() const { return blocks_; }

  void run_block(const Product& product, int64_t index, int64_t block) const {
    const int64_t row = block == 0 ? 0 : block / across_ * rows_;
    const int64_t column = block == 0 ? 0 : block % across_ * columns_;
    const Extent extent = {lesser(columns_, shape_.n - column), lesser(rows_, shape_.m - row)};
    const Matrix c = product.c.from(row, column);
    const bool stages_c = !is_dense(c, extent.width);
    const bool stages_a = !is_dense(product.a, shape_.k);
    const int64_t b_size =
        way_ == Way::Dots && !converts_b_
            ? 0
            : depth_ * (way_ == Way::InPlace ? loops_.panel_width : columns_) + dotted_size();
    const int64_t a_size = stages_a ? lesser(kStagedRows, extent.height) * depth_ : 0;
    const Scratch<T> scratch(b_size + a_size + (stages_c ? extent.area() : 0));
    T* const staged_a = scratch.data() + b_size;
    const Tile sums = stages_c ? Tile::packed(staged_a + a_size, extent.width, kSize) : c.tile;

    GemmBlock<T> work = {};
    work.c_stride = sums.row_stride / kSize;
    work.alpha = number(shape_.alpha);
    work.streams_b = streams_b_ && shape_.m > kFewRows;
    work.accumulates = start(sums, product.addend, row, column, extent);
    for (int64_t p = 0; p < shape_.k && work.alpha != 0; p += depth_, work.accumulates = true) {
      work.k = lesser(depth_, shape_.k - p);
      work.n = extent.width;
      const int64_t rest = set_b(work, scratch.data(), product.b, index, p, column);
      for (int64_t i = 0; i < extent.height; i += work.m) {
        const Matrix a = product.a.from(row + i, p);
        work.m = stages_a ? lesser(kStagedRows, extent.height - i) : extent.height;
        work.a = stages_a ? staged_a : reinterpret_cast<const T*>(a.tile.data);
        work.a_stride = stages_a ? work.k : a.tile.row_stride / kSize;
        work.c = reinterpret_cast<T*>(sums.at(0, i));
        if (stages_a) read(Tile::packed(staged_a, work.k, kSize), a, {work.k, work.m});
        (way_ == Way::Dots ? loops_.multiply_by_dots : loops_.multiply)(work);
        if (rest > 0) multiply_rest(work, scratch.data(), rest);
      }
    }
    if (stages_c) Conversion(kDtype, kDtype, c.dtype)(c.tile, sums, extent);
  }

 private:
  enum class Way : uint8_t { Packed, InPlace, Dots, Gathered };

  static constexpr int64_t kSize = sizeof(T);
  static constexpr ScalarType kDtype = std::is_integral_v<T> ? kLong : dtype_of<T>;

  static T number(const Scalar& value) {
    return static_cast<T>(value.cast<std::conditional_t<std::is_integral_v<T>, int64_t, T>>());
  }
  static bool is_dense(const Matrix& matrix, int64_t width) {
    return matrix.dtype == kDtype && (matrix.tile.column_stride == kSize || width == 1);
  }
  static void read(const Tile& to, const Matrix& from, Extent extent) {
    Conversion(from.dtype, kDtype, kDtype)(to, from.tile, extent);
  }
  static void clear(const Tile& tile, Extent extent) {
    for (int64_t i = 0; i < extent.height; ++i) std::memset(tile.at(0, i), 0, extent.width * kSize);
  }

  /// Writes beta times the addend, and says whether the products must be added to what is there.
  bool start(const Tile& sums, const Matrix& addend, int64_t row, int64_t column,
             Extent extent) const {
    const T beta = number(shape_.beta);
    if (addend.dtype == ScalarType::Undefined || beta == 0) {
      if (shape_.k == 0 || number(shape_.alpha) == 0) clear(sums, extent);
      return false;
    }
    const Matrix from = addend.from(row, column);
    if (from.tile.data != sums.data) read(sums, from, extent);
    for (int64_t i = 0; beta != 1 && i < extent.height; ++i) {
      auto* line = reinterpret_cast<T*>(sums.at(0, i));
      for (int64_t j = 0; j < extent.width; ++j) line[j] *= beta;
    }
    return true;
  }

  void pack(T* panels, const Matrix& b, int64_t k, int64_t n) const {
    if (is_dense(b, n)) {
      return loops_.pack(panels, reinterpret_cast<const T*>(b.tile.data), b.tile.row_stride / kSize,
                         k, n);
    }
    const int64_t width = loops_.panel_width;
    for (int64_t j = 0; j < n; j += width, panels += k * width) {
      if (n - j < width) std::memset(panels, 0, k * width * kSize);
      read(Tile::packed(panels, width, kSize), b.from(0, j), {lesser(width, n - j), k});
    }
  }

  /// Points `work` at a block of B. Last columns that are short of a vector may be taken off `work`
  /// and laid out at the start of `room`; their number is returned.
  int64_t set_b(GemmBlock<T>& work, T* room, const Matrix& whole, int64_t index, int64_t p,
                int64_t column) const {
    work.b = room;
    work.panel_stride = loops_.panel_width;
    if (way_ == Way::Gathered) {
      work.b_stride = columns_;
      const Tile to = Tile::packed(room, columns_, kSize);
      if (work.n < columns_)
        clear(to.from(work.n, 0), {lesser(columns_ - work.n, loops_.lanes), work.k});
      const Extent extent = {work.n, work.k};
      shape_.source != nullptr ? (*shape_.source)(index, p, column, extent, to)
                               : read(to, whole.from(p, column), extent);
      return 0;
    }
    const Matrix b = whole.from(p, column);
    if (way_ == Way::Packed) {
      const int64_t rest = dots_rest_ ? work.n & (loops_.lanes - 1) : 0;
      work.n -= rest;
      if (rest > 0) {
        read(Tile::packed(room, work.k, kSize), b.from(0, work.n).transposed(), {work.k, rest});
      }
      work.b = room += dotted_size();
      work.b_stride = loops_.panel_width;
      work.panel_stride *= work.k;
      pack(room, b, work.k, work.n);
      return rest;
    }
    if (converts_b_) {
      work.b_stride = work.k;
      read(Tile::packed(room, work.k, kSize), b.transposed(), {work.k, work.n});
      return 0;
    }
    work.b = reinterpret_cast<const T*>(b.tile.data);
    work.b_stride = (way_ == Way::Dots ? b.tile.column_stride : b.tile.row_stride) / kSize;
    const int64_t rest = way_ == Way::Dots ? 0 : work.n & (loops_.lanes - 1);
    work.n -= rest;
    if (rest > 0) pack(room, b.from(0, work.n), work.k, rest);
    return rest;
  }

  void multiply_rest(GemmBlock<T> work, const T* panel, int64_t rest) const {
    work.c += std::exchange(work.n, rest);
    work.b = panel;
    work.b_stride = dots_rest_ ? work.k : loops_.panel_width;
    (dots_rest_ ? loops_.multiply_by_dots : loops_.multiply)(work);
  }

  int64_t dotted_size() const {
    return dots_rest_ ? round_up(depth_ * (shape_.n % loops_.lanes), loops_.lanes) : 0;
  }

  const ProductShape& shape_;
  const GemmLoops<T>& loops_;
  Way way_ = Way::Packed;
  bool streams_b_ = false;
  bool converts_b_ = false;
  bool dots_rest_ = false;
  int64_t depth_;
  int64_t most_rows_ = kMostRows;
  int64_t rows_ = 0;
  int64_t columns_;
  int64_t across_ = 0;
  int64_t blocks_ = 0;
};

Product transposed(const Product& product) {
  return {product.c.transposed(), product.b.transposed(), product.a.transposed(),
          product.addend.transposed()};
}

/// Roughly the cycles that a product takes as it stands: the kernel wants dense rows, and fills its
/// vectors with columns.
double cost_of(const Product& product, int64_t m, int64_t n, int64_t k, int64_t lanes) {
  const auto moves = [](const Matrix& matrix, int64_t rows, int64_t columns, double if_dense) {
    const bool has_dense_rows = matrix.tile.column_stride <= matrix.tile.row_stride || rows == 1;
    return static_cast<double>(rows) * static_cast<double>(columns) *
           (has_dense_rows ? if_dense : 1);
  };
  const int64_t vectors = divide_up(n, lanes);
  return moves(product.a, m, k, 0) + moves(product.b, k, n, 0.4) + moves(product.c, m, n, 0) +
         static_cast<double>(m) * static_cast<double>(k) * (static_cast<double>(vectors) + 0.3) / 2;
}

/// Whether the transposed product is quicker.
bool prefers_transposed(const ProductShape& shape, const Product& product, int64_t lanes) {
  if (shape.source != nullptr) return false;
  // There are kernels for few rows, but none for few columns.
  if (shape.n == 1 || (4 * shape.n <= lanes && shape.k >= 64)) return shape.m > shape.n;
  return shape.m > kFewRows && cost_of(transposed(product), shape.n, shape.m, shape.k, lanes) <
                                   cost_of(product, shape.m, shape.n, shape.k, lanes);
}

template <class T>
void run(ProductShape shape, int64_t count, FunctionRef<Product(int64_t)> product,
         bool may_use_threads) {
  const Product first = product(0);
  const bool transposes = prefers_transposed(shape, first, gemm_loops<T>().lanes);
  if (transposes) std::swap(shape.m, shape.n);

  Plan<T> plan(shape, transposes ? transposed(first) : first);
  // A product with a vector is bound by memory, which makes each multiplication dearer.
  const double work = static_cast<double>(round_up(shape.m, kFewRows)) *
                      static_cast<double>(shape.n) * static_cast<double>(shape.k + 1);
  const int64_t threads = may_use_threads && work > 2 * kGrainProducts ? get_num_threads() : 1;
  plan.cut(count % threads == 0 ? 1 : threads);
  const int64_t blocks = plan.blocks();
  const auto grain = static_cast<int64_t>(kGrainProducts * static_cast<double>(blocks) / work);
  parallel_for(0, count * blocks,
               !may_use_threads ? count * blocks
               : grain > 1      ? grain
                                : 1,
               [&](int64_t begin, int64_t end) {
                 for (int64_t task = begin; task < end; ++task) {
                   const int64_t index = count == 1 ? 0 : task / blocks;
                   const Product own = index == 0 ? first : product(index);
                   plan.run_block(transposes ? transposed(own) : own, index, task - index * blocks);
                 }
               });
}

void run_in_own_dtype(const ProductShape& shape, int64_t count,
                      FunctionRef<Product(int64_t)> product, bool may_use_threads) {
  if (shape.m == 0 || shape.n == 0 || count == 0) return;
  const ScalarType dtype = product(0).c.dtype;
  if (!isFloatingType(dtype)) return run<uint64_t>(shape, count, product, may_use_threads);
  visit_real(dtype, [&]<class T>() { run<T>(shape, count, product, may_use_threads); });
}

}  // namespace

Matrix Matrix::of(const TensorBase& tensor) {
  const auto stride = [&](int64_t from_end) {
    const int64_t d = tensor.dim() - from_end;
    return d >= 0 && tensor.sizes()[d] > 1 ? tensor.strides()[d] * tensor.element_size() : 0;
  };
  return {{tensor.raw_data(), stride(1), stride(2)}, tensor.dtype()};
}

bool try_multiply_small(const TensorBase& a, const TensorBase& b, const TensorBase& c) {
  constexpr int64_t kMostOfEach = 32;
  const int64_t m = c.sizes()[0];
  const int64_t n = c.sizes()[1];
  const int64_t k = b.sizes()[0];
  if (m > kMostOfEach || n > kMostOfEach || k > kMostOfEach || m * n * k == 0) return false;
  for (const TensorBase* matrix : {&a, &b, &c}) {
    if (matrix->dtype() != kFloat || !matrix->is_contiguous()) return false;
  }
  // The last vector of a row of B reaches into the next, and from the last row into the padding.
  const GemmLoops<float>& loops = loops_for(m * n, kLoopsByTarget<GemmKernel>).floats;
  if ((n & (loops.lanes - 1)) != 0 && !b.storage().is_padded()) return false;
  loops.multiply({m, n, k, elements_of<float>(a), k, elements_of<float>(b), n, loops.panel_width,
                  elements_of<float>(c), n, 1, false, false});
  return true;
}

void multiply(const ProductShape& shape, int64_t count, FunctionRef<Product(int64_t)> product) {
  run_in_own_dtype(shape, count, product, /*may_use_threads=*/true);
}

void multiply_here(const ProductShape& shape, const Product& product) {
  run_in_own_dtype(shape, 1, [&](int64_t) { return product; }, /*may_use_threads=*/false);
}

}  // namespace at::inline mini::detail
