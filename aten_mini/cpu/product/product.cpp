#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/product/blocking.h>
#include <aten_mini/cpu/product/left_rows.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/cpu/tiny_work.h>

namespace at::inline mini::detail {
namespace {

using Way = Blocking::Way;

/// The rows of the left side that are converted at once.
constexpr int64_t kStagedRows = 16 * kTileRows;
/// From this depth on, a tile's lines of the output arrive while it multiplies.
constexpr int64_t kLongDepth = 64;
/// These many more columns keep the rows of partial sums from falling into one set of the cache.
constexpr int64_t kSkew = 16;
/// An output of more bytes is not in the cache.
constexpr int64_t kWarmBytes = 400 << 10;

template <class T>
void scale_rows(const Tile& rows, Extent extent, T factor) {
  for (int64_t i = 0; i < extent.height; ++i) {
    auto* row = reinterpret_cast<T*>(rows.at(0, i));
    for (int64_t j = 0; j < extent.width; ++j) row[j] *= factor;
  }
}

/// What all blocks of some products share.
struct ProductPlan {
  const ProductShape& shape;
  const WeightFormat& format;
  const ProductLoops& loops;
  Panels panels;
  Blocking blocking;
};

/// Some rows of one product by some of its panels, on one thread.
class Task {
 public:
  Task(const ProductPlan& plan, const Product& product, Range rows, Range panels)
      : plan_(plan),
        blocking_(plan.blocking),
        product_(product),
        rows_(rows),
        panels_(panels),
        size_(plan.format.sum_size()),
        widest_(std::min(blocking_.panels, panels.size()) * plan.panels.width(0)),
        scratch_(lay_out_scratch()) {}

  /// `gathered` is the whole depth of the rows, or null if the left side is a matrix.
  void run(const LeftRows* gathered) const {
    const Way way = blocking_.way;
    // Where the last vector of a row would reach past the matrix, its panel is packed after all.
    const bool packs_last = way == Way::Rows && !blocking_.converts &&
                            panels_.end == plan_.panels.count &&
                            (plan_.shape.n & (plan_.panels.lanes - 1)) != 0;
    const int64_t end = panels_.end - (packs_last ? 1 : 0);
    for (int64_t first = panels_.begin; first < end; first += blocking_.panels) {
      run_panels(gathered, first, std::min(first + blocking_.panels, end), way);
    }
    if (packs_last) run_panels(gathered, end, end + 1, Way::Packing);
  }

 private:
  /// Sets the offsets of the scratch's parts, and returns its size.
  int64_t lay_out_scratch() {
    int64_t end = 0;
    const auto take = [&](bool is_needed, int64_t nbytes) {
      return std::exchange(end, is_needed ? end + ((nbytes + 127) & -64) : end);
    };
    const bool copies_right =
        blocking_.way == Way::Packing || (blocking_.converts && blocking_.way != Way::Packed);
    take(copies_right || blocking_.way == Way::Rows,
         blocking_.depth * (copies_right ? widest_ : plan_.panels.width(0)) *
             plan_.format.weight_size());
    left_ =
        take(blocking_.stages_left, std::min(kStagedRows, rows_.size()) * blocking_.depth * size_);
    out_ = take(blocking_.stages_out, rows_.size() * widest_ * size_);
    partial_ = take(blocking_.keeps_partial_sums, rows_.size() * (widest_ + kSkew) * size_);
    scale_ = take(plan_.shape.alpha.toDouble() != 1, widest_ * size_);
    return end;
  }

  Matrix staged(int64_t offset, int64_t width) const {
    return {Tile::packed(scratch_.data() + offset, width, size_), plan_.format.sums};
  }

  /// For the last step of a block whose sums end in `sums`.
  Epilogue final_epilogue(const Matrix& sums, int64_t column, Extent extent) const {
    const ProductShape& shape = plan_.shape;
    Epilogue epilogue;
    if (shape.epilogue != nullptr) {
      epilogue = shape.epilogue->of_channels_from((product_.first_channel + column) * size_);
    }
    epilogue.out = sums.tile.data;
    epilogue.out_stride = sums.tile.row_stride;
    if (shape.alpha.toDouble() != 1) {
      char* factors = scratch_.data() + scale_;
      shape.alpha.store(factors, sums.dtype);
      copy_tile({factors + size_, size_, 0}, {factors, 0, 0}, {extent.width, 1}, size_);
      epilogue.scale = factors;
    }
    if (!product_.addend.is_defined()) return epilogue;
    Matrix addend = product_.addend.from(rows_.begin, column);
    if (blocking_.stages_addend) {
      if (addend.tile.data != sums.tile.data) addend.copy_to(sums, extent);
      addend = sums;
      if (sums.dtype == kLong) {
        scale_rows<uint64_t>(sums.tile, extent, shape.beta.cast<int64_t>());
      } else if (shape.beta.toDouble() != 1) {
        visit_real(sums.dtype,
                   [&]<class T>() { scale_rows(sums.tile, extent, shape.beta.cast<T>()); });
      }
    }
    epilogue.addend = addend.tile.data;
    epilogue.addend_stride = addend.tile.row_stride;
    return epilogue;
  }

  /// Finds or lays out `depth` rows of the right side from row `first` on, and says what to fetch
  /// for later if that is what comes from memory.
  void set_right(ProductBlock& block, Way way, int64_t column, int64_t first, int64_t depth) const {
    const WeightFormat& format = plan_.format;
    const int64_t size = format.weight_size();
    RightRows& right = block.right;
    const int64_t panel_row = right.panels.width(0) * size;
    if (way == Way::Packed) {
      right.depth = plan_.shape.k;
      right.skipped = first;
      right.data = product_.right.tile.data + column * right.depth * size;
      block.prefetch = {right.data + (first + depth) * panel_row, 0, right.depth * size, panel_row};
      // Weights that stay in the cache let a few rows get all their columns, in the output's order.
      block.slice_tiles = !blocking_.streams && rows_.size() >= 16 * kTileRows ? 8 : 0;
      return;
    }
    // A strip of the left side stays in the first-level cache while the panels pass.
    const bool has_strips = way == Way::Packing && right.panels.count > 1;
    block.slice_tiles = has_strips ? 1 : 0;
    const Matrix source = product_.right.from(first, column);
    const int64_t width = right.panels.columns;
    right.data = scratch_.data();
    if (way == Way::Packing) {
      right.depth = depth;
      if (depth > 0) format.pack(format, scratch_.data(), right.panels, source, depth);
    } else if (blocking_.converts) {
      const Extent extent = way == Way::Rows ? Extent{width, depth} : Extent{depth, width};
      right.stride = extent.width * size;
      (way == Way::Rows ? source : source.transposed())
          .copy_to({{scratch_.data(), size, right.stride}, format.held}, extent);
    } else {
      right.data = source.tile.data;
      right.stride = way == Way::Rows ? source.tile.row_stride : source.tile.column_stride;
      if (blocking_.streams && rows_.size() > kTileRows) {
        // Each strip fetches its share of the next block.
        const int64_t strips = divide_up(rows_.size(), kTileRows);
        block.slice_tiles = 1;
        block.prefetch = {right.data + depth * right.stride, right.stride,
                          divide_up(depth * size, strips), divide_up(panel_row, strips),
                          width * size};
      }
    }
  }

  /// One step along the depth, for a left side that is a matrix.
  void multiply_matrix(ProductBlock& block, Way way, int64_t first, int64_t depth) const {
    const auto multiply = way == Way::Columns ? plan_.loops.multiply_by_dots : plan_.loops.multiply;
    const Matrix left = product_.left.from(rows_.begin, first);
    if (!blocking_.stages_left) {
      const int64_t stride = left.tile.row_stride;
      block.left = {rows_.size(), depth, left.tile.data, stride};
      if (block.prefetch.start == nullptr) {
        // Each panel fetches one of the next rows; a single one all of them, if they are one run.
        const Panels& panels = block.right.panels;
        const bool is_run = panels.count == 1 && stride == depth * size_;
        block.prefetch.start =
            left.tile.data + std::max<int64_t>(block.slice_tiles, 1) * kTileRows * stride;
        block.prefetch.row_step = stride;
        block.prefetch.column_step = panels.count > 1 ? stride / panels.width(0) : 0;
        block.prefetch.rate = is_run ? rows_.size() * size_ : size_;
      }
      return multiply(block);
    }
    const Matrix copy = staged(left_, depth);
    for (int64_t row = 0; row < rows_.size(); row += kStagedRows) {
      ProductBlock part = block;
      part.left = {std::min(kStagedRows, rows_.size() - row), depth, copy.tile.data, depth * size_};
      part.epilogue = block.epilogue.from(row, 0);
      if (part.partial != nullptr) part.partial += row * part.partial_stride;
      if (depth > 0) left.from(row, 0).copy_to(copy, {depth, part.left.count});
      multiply(part);
    }
  }

  /// The whole depth at once.
  void multiply_narrow(ProductBlock block, int64_t column) const {
    const int64_t depth = block.left.runs * block.left.length;
    const int64_t filter_bytes = plan_.format.narrow.filter_bytes(depth);
    const Panels panels = block.right.panels;
    const char* weights = product_.right.tile.data + column * filter_bytes;
    block.right = {weights, panels, depth};
    if (!blocking_.converts || depth == 0) return plan_.loops.multiply(block);
    const ProductLoops& floats = WeightFormat::of(kFloat).loops();
    const Scratch<float> widened(depth * panels.lanes);
    const Epilogue epilogue = block.epilogue;
    block.prefetch.rate = divide_up(filter_bytes * panels.lanes, depth);
    for (int64_t panel = 0; panel < panels.count; ++panel) {
      plan_.loops.widen(widened.data(), weights, depth);
      block.prefetch.start = weights += filter_bytes * panels.lanes;
      block.right = {.data = reinterpret_cast<char*>(widened.data()),
                     .panels = floats.cut(panels.width(panel)),
                     .stride = panels.lanes * size_};
      block.epilogue = epilogue.from(0, panels.start(panel) * size_);
      floats.multiply(block);
    }
  }

  void run_panels(const LeftRows* gathered, int64_t first_panel, int64_t end_panel, Way way) const {
    const ProductShape& shape = plan_.shape;
    const Panels panels = plan_.panels.part(first_panel, end_panel);
    const int64_t column = plan_.panels.start(first_panel);
    const Extent extent = {panels.columns, rows_.size()};
    const Matrix out = product_.out.from(rows_.begin, column);
    const Matrix sums = blocking_.stages_out ? staged(out_, extent.width) : out;
    const Tile partial =
        (blocking_.keeps_partial_sums ? staged(partial_, extent.width + kSkew) : sums).tile;
    const Epilogue epilogue = final_epilogue(sums, column, extent);
    // The hardware finds the rows of a narrow output by itself.
    const bool has_cold_rows =
        plan_.panels.count > 1 && !blocking_.stages_out && shape.m * shape.n * size_ > kWarmBytes;

    if (plan_.format.is_narrow()) {
      multiply_narrow({.left = *gathered,
                       .right = {nullptr, panels},
                       .epilogue = epilogue,
                       .prefetch = {.has_cold_rows = has_cold_rows},
                       .zero_point = shape.zero_point,
                       .rounds_to_halves = blocking_.rounds_to_halves},
                      column);
      return hand_over(sums, out, extent);
    }

    // A step is some whole runs, or a piece of one. Even without any depth there is one.
    const int64_t length = gathered != nullptr ? gathered->length : shape.k;
    int64_t piece = length;
    int64_t runs = 1;
    if (length > blocking_.depth) {
      piece = gathered != nullptr ? divide_up(length, divide_up(length, blocking_.depth))
                                  : blocking_.depth;
    } else if (gathered != nullptr && length > 0) {
      runs = divide_up(gathered->runs, divide_up(shape.k, blocking_.depth));
    }
    int64_t first = 0;
    do {
      const int64_t run = first < length || length == 0 ? 0 : first / length;
      const int64_t offset = first - run * length;
      const int64_t depth = piece < length ? std::min(piece, length - offset)
                                           : std::min(runs * length, shape.k - first);
      const bool is_last = first + depth == shape.k;
      ProductBlock block = {
          .left = {},
          .right = {nullptr, panels},
          .epilogue = is_last ? epilogue : Epilogue{partial.data, partial.row_stride},
          .partial = first > 0 ? partial.data : nullptr,
          .partial_stride = partial.row_stride};
      set_right(block, way, column, first, depth);
      block.prefetch.has_cold_rows =
          has_cold_rows && (way == Way::Packed ? first == 0 || block.epilogue.addend != nullptr
                                               : depth >= kLongDepth);
      if (gathered == nullptr) {
        multiply_matrix(block, way, first, depth);
      } else {
        block.left = {.count = gathered->count,
                      .length = std::min(depth, length),
                      .table = gathered->table + run * gathered->count,
                      .offset = offset * size_,
                      .runs = depth > length ? depth / length : 1};
        plan_.loops.multiply(block);
      }
      first += depth;
    } while (first < shape.k);
    hand_over(sums, out, extent);
  }

  void hand_over(const Matrix& sums, const Matrix& out, Extent extent) const {
    if (!blocking_.stages_out) return;
    if (plan_.shape.rounding == nullptr) return sums.copy_to(out, extent);
    for (int64_t i = 0; i < extent.height; ++i) {
      plan_.loops.round_row(out.tile.at(0, i), reinterpret_cast<float*>(sums.tile.at(0, i)),
                            extent.width, *plan_.shape.rounding);
    }
  }

  const ProductPlan& plan_;
  const Blocking& blocking_;
  const Product& product_;
  Range rows_;
  Range panels_;
  int64_t size_;
  /// The most columns of a block.
  int64_t widest_;
  /// Offsets into the scratch, which starts with a block of the right side.
  int64_t left_;
  int64_t out_;
  int64_t partial_;
  int64_t scale_;
  Scratch<char> scratch_;
};

/// One dense row by packed weights needs no blocks.
bool try_multiply_row(const ProductShape& shape, const Product& product) {
  const WeightFormat& format = *shape.packed;
  if (format.is_narrow() || !product.left.is_dense(format.sums, shape.k) ||
      !product.out.is_dense(format.sums, shape.n) ||
      (product.addend.is_defined() && !product.addend.is_dense(format.sums, shape.n))) {
    return false;
  }
  Epilogue epilogue = *shape.epilogue;
  epilogue.out = product.out.tile.data;
  epilogue.addend = product.addend.tile.data;
  const ProductLoops& loops = format.loops();
  const Panels panels = loops.cut(shape.n);
  const char* weights = product.right.tile.data;
  if (shape.n * shape.k <= kProductGrain) {
    loops.multiply_row(product.left.tile.data, {weights, panels, shape.k}, epilogue);
    return true;
  }
  parallel_for(0, divide_up(panels.count, 2), 0, [&](int64_t first_pair, int64_t end_pair) {
    const int64_t first = 2 * first_pair;
    const int64_t end = std::min(2 * end_pair, panels.count);
    const int64_t column = panels.start(first);
    loops.stream_row(
        product.left.tile.data,
        {weights + column * shape.k * format.weight_size(), panels.part(first, end), shape.k},
        epilogue.from(0, column * format.sum_size()));
  });
  return true;
}

void run(ProductShape shape, int64_t count, const Product& model,
         FunctionRef<Product(int64_t)> product, bool may_use_threads) {
  const WeightFormat& format =
      shape.packed != nullptr ? *shape.packed : WeightFormat::of(model.right.dtype);
  const ProductLoops& loops = format.loops();
  // A term with a factor of 0 is left out, NaN and all.
  if (shape.k == 0 || !shape.alpha.toBool()) {
    shape.k = 0;
    shape.alpha = 1;
  }
  Panels panels = loops.cut(shape.n);
  const bool transposes = prefers_transposed(shape, model, panels.lanes);
  if (transposes) {
    std::swap(shape.m, shape.n);
    panels = loops.cut(shape.n);
  }
  const auto arranged = [&](Product own) -> Product {
    if (!shape.beta.toBool()) own.addend = {};
    if (!transposes) return own;
    return {own.out.transposed(), own.right.transposed(), own.left.transposed(),
            own.addend.transposed()};
  };
  const Product first = arranged(model);
  const ProductPlan plan = {shape, format, loops, panels, {shape, first, format, panels}};
  share_out({count, shape.m, plan.blocking.rows, panels, shape.k, plan.blocking.has_heavy_weights,
             may_use_threads},
            [&](int64_t index, Range rows, Range some_panels) {
              const Product own = index == 0 ? first : arranged(product(index));
              const Task task(plan, own, rows, some_panels);
              const auto use = [&](const LeftRows& left) { task.run(&left); };
              if (shape.gather != nullptr) return shape.gather->visit(index, rows, use);
              if (!format.is_narrow()) return task.run(nullptr);
              with_converted_rows(shape, own.left, rows, use);
            });
}

}  // namespace

void multiply(const ProductShape& shape, int64_t count, FunctionRef<Product(int64_t)> product) {
  if (shape.m == 0 || shape.n == 0 || count == 0) return;
  const Product model = product(0);
  const bool is_row =
      shape.m == 1 && count == 1 && shape.epilogue != nullptr && shape.gather == nullptr;
  if (!is_row || !try_multiply_row(shape, model)) run(shape, count, model, product, true);
}

void multiply_here(const ProductShape& shape, const Product& product) {
  if (shape.m > 0 && shape.n > 0) run(shape, 1, product, [&](int64_t) { return product; }, false);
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
  const ProductLoops& loops = loops_for(m * n, kLoopsByTarget<ProductKernels<float>::For>);
  const Panels panels = loops.cut(n);
  // The last vector of a row of B reaches into the next, and from the last row into the padding.
  if ((n & (panels.lanes - 1)) != 0 && !b.storage().is_padded()) return false;
  loops.multiply({{m, k, a.raw_data(), k * 4},
                  {.data = b.raw_data(), .panels = panels, .stride = n * 4},
                  {c.raw_data(), n * 4}});
  return true;
}

void pack_matrix(const WeightFormat& format, char* to, const Matrix& from, int64_t depth,
                 int64_t columns) {
  const int64_t column_bytes = depth * format.weight_size();
  std::memset(to + columns * column_bytes, 0, kPackedSlack * format.weight_size());
  if (columns == 0 || depth == 0) return;
  const Panels panels = format.loops().cut(columns);
  parallel_for(0, panels.count, divide_up(kGrainElements, depth * panels.width(0)),
               [&](int64_t first, int64_t end) {
                 // A few at a time read whole lines of a row, and write to few pages.
                 for (; first < end; first += 4) {
                   const int64_t column = panels.start(first);
                   format.pack(format, to + column * column_bytes,
                               panels.part(first, std::min(first + 4, end)), from.from(0, column),
                               depth);
                 }
               });
}

}  // namespace at::inline mini::detail
