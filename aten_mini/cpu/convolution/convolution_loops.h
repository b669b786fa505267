#pragma once

#include <aten_mini/cpu/product/product_loops.h>

// The vector loops of a product's siblings. An input is reached through a table of pointers to its
// pixels, whose channels are dense; padding is a pointer to zeros.

namespace at::inline mini::detail {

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
  const char* const* table;
  int64_t row_stride;
  int64_t run_stride;
  int64_t runs;
  const char* weights;
  Epilogue epilogue;
};

using DepthwiseLoop = void (*)(const DepthwiseBlock& block);

inline constexpr int64_t kPlanarStep = 128;

struct DepthwiseLoops {
  /// For 1 tap and a stride of 1, on floats and on doubles.
  DepthwiseLoop single[2];
  /// The same for one line of a plane: out[x] = bias + sum of weights[s] * table[s][x]. It may go
  /// on to a multiple of kPlanarStep outputs, and reads the bias as a vector.
  DepthwiseLoop planar[2];
  /// The others are for floats. For 3, 5 and 7 taps, and strides of 1 and 2.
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
  /// From the tile's pixels, row by row, which have a vector of channels or more. Returns the
  /// outputs that are doubtful for the range of the pixels, as below.
  uint32_t (*transform_input)(float* points, int64_t point_stride, const char* const* pixels,
                              int64_t channels);
  /// To the first `height` x `width` outputs, in an image of `image_width`. The points are read in
  /// whole vectors, and have one panel's channels. An output must stand clear of `noise` times the
  /// sum of its points' magnitudes. The pixels where one does not and those that are `doubtful`
  /// already are left unwritten, and returned as bits, row by row of the whole tile. See Note
  /// [Winograd].
  uint32_t (*transform_output)(const float* points, int64_t point_stride, int64_t channels,
                               float noise, uint32_t doubtful, int64_t height, int64_t width,
                               int64_t image_width, const EpilogueOf<float>& epilogue);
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
