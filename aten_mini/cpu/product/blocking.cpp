#include <algorithm>

#include <aten_mini/cpu/product/blocking.h>
#include <aten_mini/cpu/product/left_rows.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// A block that is packed on the way fills about half of a second-level cache, which is larger
/// where vectors are. It is deeper than `depth` only if it is narrow.
struct BlockSize {
  int64_t bytes;
  int64_t depth;
};
constexpr BlockSize kBlock = {192 << 10, 256};
constexpr BlockSize kBlockOfWideVectors = {512 << 10, 512};
constexpr int64_t kMostDepth = 1024;
constexpr int64_t kMostRows = 342 * kTileRows;
constexpr int64_t kMostColumns = 2048;

/// With packed weights it is the left side that stays in that cache, while they stream past.
constexpr int64_t kLeftBytes = 400 << 10;
constexpr int64_t kPackedDepth = 512;
/// Packed weights of this size stay there themselves.
constexpr int64_t kResidentBytes = 256 << 10;

/// From this many rows on, it pays to widen a narrow panel just once.
constexpr int64_t kWidenedRows = 10 * kTileRows;

/// With so few rows, packing costs more than it saves. The right side is read where it lies.
constexpr int64_t kUnpackedRows = 6 * kTileRows;
constexpr int64_t kStreamedDepth = 32;
constexpr int64_t kDotDepth = 4096;
/// Columns of another dtype are converted a block at a time.
constexpr int64_t kConvertedDotDepth = 1024;
constexpr int64_t kConvertedDotColumns = 64;

/// Roughly the cycles that a product takes as it stands: the kernel wants dense rows, and fills its
/// vectors with columns.
double cost_of(const Matrix& left, const Matrix& right, const Matrix& out, int64_t m, int64_t n,
               int64_t k, int64_t lanes) {
  const auto moves = [](const Matrix& matrix, int64_t rows, int64_t columns, double if_dense) {
    const bool has_dense_rows = matrix.tile.column_stride <= matrix.tile.row_stride || rows == 1;
    return static_cast<double>(rows) * static_cast<double>(columns) *
           (has_dense_rows ? if_dense : 1);
  };
  const int64_t vectors = divide_up(n, lanes);
  return moves(left, m, k, 0) + moves(right, k, n, 0.4) + moves(out, m, n, 0) +
         static_cast<double>(m) * static_cast<double>(k) * (static_cast<double>(vectors) + 0.3) / 2;
}

}  // namespace

Blocking::Blocking(const ProductShape& shape, const Product& model, const WeightFormat& format,
                   const Panels& all)
    : stages_left(shape.gather == nullptr && !format.is_narrow() &&
                  !model.left.is_dense(format.sums, shape.k)),
      stages_out(!model.out.is_dense(format.sums, shape.n)),
      stages_addend(model.addend.is_defined() &&
                    (!model.addend.is_dense(format.sums, shape.n) || shape.beta.toDouble() != 1)),
      has_heavy_weights(shape.m < 2 * shape.n),
      rows(kMostRows) {
  const int64_t size = format.weight_size();
  const int64_t width = all.width(0);
  const BlockSize block = all.lanes * format.sum_size() == 64 ? kBlockOfWideVectors : kBlock;
  const int64_t area = block.bytes / size;
  const Tile& right = model.right.tile;
  const bool has_rows = model.right.is_dense(format.held, shape.n);
  int64_t columns = kMostColumns;
  depth =
      shape.k <= block.depth ? block.depth : std::clamp(area / shape.n, block.depth, kMostDepth);
  if (format.is_narrow()) {
    way = Way::Packed;
    depth = shape.k;
    const int64_t each = shape.gather != nullptr ? shape.gather->elements_each : shape.k;
    has_heavy_weights = shape.n * shape.k > shape.m * (each + shape.n);
    streams = shape.n * shape.k * format.narrow.bits > 8 * kResidentBytes;
    rows = shape.gather != nullptr
               ? shape.gather->most_rows
               : std::clamp<int64_t>(kLeftBytes / (converted_bytes(format, each) + 1),
                                     10 * kTileRows, 240);
    if (!streams && format.loops().widen == nullptr) rows = std::min(rows, 10 * kTileRows);
    columns = stages_out ? 128 : shape.n;
    const Epilogue& epilogue = *shape.epilogue;
    rounds_to_halves = model.out.dtype == kHalf &&
                       (epilogue.scale != nullptr || epilogue.shift != nullptr ||
                        model.addend.is_defined() || epilogue.activation > Activation::Clamp);
    converts = shape.m >= kWidenedRows && format.loops().widen != nullptr && !rounds_to_halves;
  } else if (shape.packed != nullptr) {
    way = Way::Packed;
    depth = shape.k <= kPackedDepth + kPackedDepth / 4 ? shape.k + 1 : kPackedDepth;
    const int64_t each = shape.gather != nullptr ? shape.gather->elements_each : shape.k;
    rows = shape.gather != nullptr
               ? shape.gather->most_rows
               : std::clamp<int64_t>(kLeftBytes / ((each + 1) * format.sum_size()), 8 * kTileRows,
                                     256);
    has_heavy_weights = shape.n * shape.k > shape.m * (each + shape.n);
    streams = shape.n * shape.k * size > kResidentBytes;
    // A deep panel's steps follow one another, as they do in memory.
    columns = stages_left || stages_out ? 256 : streams && depth < shape.k ? width : shape.n;
  } else if (shape.m <= kTileRows && shape.k > 1 &&
             right.row_stride == static_cast<int64_t>(elementSize(model.right.dtype))) {
    way = Way::Columns;
    converts = model.right.dtype != format.held;
    depth = converts ? kConvertedDotDepth : kDotDepth;
    if (converts) columns = kConvertedDotColumns;
  } else if (has_rows && all.count == 1 && right.row_stride == shape.n * size) {
    way = Way::Rows;  // it is one panel as it lies
  } else if (has_rows && shape.m <= kUnpackedRows) {
    way = Way::Rows;
    streams = shape.n * shape.k > area;
    // A block and the next must fit the cache together.
    if (streams) depth = shape.n > kMostColumns / 2 ? kStreamedDepth / 2 : kStreamedDepth;
    // Without prefetching, each row is a stream that the hardware must follow.
    if (streams && shape.m <= kTileRows) depth = kStreamedDepth / 2;
  } else if (shape.m <= kTileRows && model.right.dtype != format.held && all.count > 1 &&
             right.column_stride < right.row_stride) {
    way = Way::Rows;  // whole rows convert faster than panels do
    converts = true;
    depth = kStreamedDepth / 2;
  }
  depth = shape.k <= depth ? shape.k : divide_up(shape.k, divide_up(shape.k, depth));
  if (way == Way::Packing && shape.n * depth > area) columns = std::min(columns, area / depth);
  panels = shape.n <= columns
               ? all.count
               : divide_up(all.count, divide_up(all.count, std::max<int64_t>(columns / width, 1)));

  // Threads that came back to the output in many shallow steps would fight over its lines.
  const bool is_shallow = way == Way::Rows && (streams || converts);
  keeps_partial_sums = depth < shape.k && (is_shallow || stages_addend ||
                                           model.addend.tile.data == model.out.tile.data);
  // Sums that are staged should still be in the cache when they are copied out.
  if (stages_out || keeps_partial_sums) {
    rows = std::min(rows, std::max(area / (panels * width), 32 * kTileRows));
  }
}

bool prefers_transposed(const ProductShape& shape, const Product& product, int64_t lanes) {
  if (shape.packed != nullptr) return false;
  // There are kernels for few rows, but none for few columns.
  if (shape.n == 1 || (4 * shape.n <= lanes && shape.k >= 64)) return shape.m > shape.n;
  return shape.m > kTileRows &&
         cost_of(product.right.transposed(), product.left.transposed(), product.out.transposed(),
                 shape.n, shape.m, shape.k, lanes) <
             cost_of(product.left, product.right, product.out, shape.m, shape.n, shape.k, lanes);
}

}  // namespace at::inline mini::detail
