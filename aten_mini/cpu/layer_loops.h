#pragma once

#include <aten_mini/cpu/target.h>
#include <aten_mini/ops/packed.h>

// The vector loops of layers with packed weights. All work on floats, and strides count them. An
// input is reached through a table of pointers to its pixels, whose channels are dense; padding is
// a pointer to zeros.

namespace at::inline mini::detail {

/// What a loop does with its sums, which are rows of channels: it adds `bias`, multiplies by
/// `scale`, and adds `shift` and `addend`, any of which may be null. Then it activates, and writes
/// to `out`, which may be `addend`.
struct Epilogue {
  /// The same for the rows from `row` on, and the channels from `channel` on.
  AT_INLINE Epilogue from(int64_t row, int64_t channel) const {
    Epilogue rest = *this;
    rest.out += row * out_stride + channel;
    if (addend != nullptr) rest.addend += row * addend_stride + channel;
    if (bias != nullptr) rest.bias += channel;
    if (scale != nullptr) rest.scale += channel;
    if (shift != nullptr) rest.shift += channel;
    return rest;
  }

  float* out;
  int64_t out_stride;
  const float* bias = nullptr;
  const float* scale = nullptr;
  const float* shift = nullptr;
  const float* addend = nullptr;
  int64_t addend_stride = 0;
  Activation activation = Activation::None;
  float low = 0;
  float high = 0;
};

// Note [Panels]
// A packed matrix of depth x filters is cut into panels of a few vectors of filters, which lie one
// after another, each row by row. Their widths are as even as whole vectors allow, and the last
// is not padded: a loop reads on into the next row, and drops those lanes.

/// How the filters are cut.
struct Panels {
  AT_INLINE int64_t start(int64_t panel) const {
    const int64_t first = (panel * vectors + (panel < wider ? panel : wider)) * lanes;
    return first < filters ? first : filters;
  }
  AT_INLINE int64_t width(int64_t panel) const { return start(panel + 1) - start(panel); }
  /// The panel that has this filter.
  AT_INLINE int64_t find(int64_t filter) const {
    const int64_t vector = filter / lanes;
    return vector < wider * (vectors + 1) ? vector / (vectors + 1) : (vector - wider) / vectors;
  }

  int64_t filters;
  int64_t count;
  int64_t lanes;
  /// Each has this many vectors, and the first `wider` panels one more.
  int64_t vectors;
  int64_t wider;
};

/// The rows that a product keeps in registers.
inline constexpr int64_t kTileRows = 6;

/// The product of some rows and consecutive rows of one panel. A row is in `runs` pieces of
/// `length` floats: piece s of row i is at `table[s * table_stride + i] + offset`.
struct PanelProduct {
  int64_t rows;
  const float* const* table;
  int64_t table_stride;
  int64_t offset;
  int64_t runs;
  int64_t length;
  const float* panel;
  int64_t width;
  /// The weights that come next, of which as many as the product reads are fetched meanwhile.
  const float* upcoming;
  Epilogue epilogue;
  /// Whether the rows of the epilogue are worth prefetching.
  bool has_cold_rows = false;
  /// Null, or the rows of sums so far, which are added before the epilogue. It may be its output.
  const float* partial = nullptr;
  int64_t partial_stride = 0;
};

struct ProductLoops {
  Panels (*cut)(int64_t filters);
  void (*multiply)(const PanelProduct& product);
  /// The product of one dense row and the panels from `first` to before `last`.
  void (*multiply_row)(const float* row, int64_t depth, const float* weights, const Panels& panels,
                       int64_t first, int64_t last, const Epilogue& epilogue);
};

template <cpu::Target T>
struct ProductKernel {
  static const ProductLoops loops;
};

/// A depthwise loop takes this many outputs at once, and its table must reach to a multiple of it.
inline constexpr int64_t kDepthwisePixels = 8;

/// `height` x `width` outputs of an image of `image_width`. The weights are [runs, taps,
/// group_size, channels], and tap t of run s of output (y, x) reads `table[y * row_stride + s *
/// run_stride + x * stride + t]`.
struct DepthwiseBlock {
  int64_t height;
  int64_t width;
  int64_t image_width;
  int64_t channels;
  int64_t group_size;
  const float* const* table;
  int64_t row_stride;
  int64_t run_stride;
  int64_t runs;
  const float* weights;
  Epilogue epilogue;
};

using DepthwiseLoop = void (*)(const DepthwiseBlock& block);

/// A planar loop writes a multiple of this many floats.
inline constexpr int64_t kPlanarStep = 64;

struct DepthwiseLoops {
  /// For planes rather than channels-last pixels: out[i] = bias + sum of weights[t] * taps[t][i].
  void (*planar)(float* out, int64_t count, float bias, const float* const* taps,
                 const float* weights, int64_t depth);
  /// For 1 tap and a stride of 1.
  DepthwiseLoop single;
  /// For 3, 5 and 7 taps, and strides of 1 and 2.
  DepthwiseLoop sliding[3][2];
  /// Those above take only groups of one channel. These are for 1 tap, and for 3 with each stride.
  DepthwiseLoop grouped_single;
  DepthwiseLoop grouped_sliding[2];
};

template <cpu::Target T>
struct DepthwiseKernel {
  static const DepthwiseLoops loops;
};

/// Winograd's algorithm on 4x4 outputs evaluates at 0, infinity, and plus and minus these. They
/// lose less to rounding than the usual 1 and 2.
inline constexpr float kWinogradNear = 0.625F;
inline constexpr float kWinogradFar = 1.5F;

/// The transforms of one tile, whose points are `point_stride` apart.
struct WinogradLoops {
  /// From the tile's pixels, row by row, which have a vector of channels or more.
  void (*transform_input)(float* points, int64_t point_stride, const float* const* pixels,
                          int64_t channels);
  /// To the first `height` x `width` outputs, in an image of `image_width`. The points are read in
  /// whole vectors, and have one panel's channels. An output must stand clear of `noise` times the
  /// sum of its points' magnitudes. The pixels where one does not are left unwritten, and returned
  /// as bits, row by row of the whole tile. See Note [Winograd].
  uint32_t (*transform_output)(const float* points, int64_t point_stride, int64_t channels,
                               float noise, int64_t height, int64_t width, int64_t image_width,
                               const Epilogue& epilogue);
};

struct AllWinogradLoops {
  WinogradLoops of_2x2;
  WinogradLoops of_4x4;
};

template <cpu::Target T>
struct WinogradKernel {
  static const AllWinogradLoops loops;
};

}  // namespace at::inline mini::detail
