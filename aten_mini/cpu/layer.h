#pragma once

#include <aten_mini/cpu/layer_loops.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/ops/window.h>

// Float32 convolutions with packed weights, of which a linear layer is the case of one row of
// pixels and a 1x1 kernel. Channels are the vectors' lanes, so channels-last is the fast layout.

namespace at::inline mini::detail {

/// Floats as [batch, channel, height, width].
struct Images {
  /// Of 4 dimensions, or a matrix as one row of pixels.
  static Images of(const TensorBase& tensor);

  float* at(int64_t image, int64_t channel, int64_t y, int64_t x) const {
    return data + image * image_stride + channel * channel_stride + y * y_stride + x * x_stride;
  }
  bool has_dense_channels() const { return channel_stride == 1 || channels <= 1; }

  float* data;
  int64_t count, channels, height, width;
  int64_t image_stride, channel_stride, y_stride, x_stride;
};

/// Copies between images of one shape that do not overlap.
void copy_images(const Images& to, const Images& from);

struct Layer {
  Images input;
  /// It has elements, and the pixels of an image are evenly spaced. So are those of the whole
  /// batch if its channels are dense, as they must be for all but `run_direct`.
  Images out;
  native::Windows windows;
  int64_t groups;
  const float* weights;
  /// Its rows are the pixels of `out`. If their channels are not dense, an addend must be `out`.
  Epilogue epilogue;
};

/// Whether there are several groups that each have as many filters as channels: 1, 2, 4 or 8. They
/// are too small for panels, and a vector then spans several. Such weights are packed as
/// [tap, distance, filter], where filter f reads channel f ^ distance. All others are one matrix of
/// [tap, channel] x filter for each group; see Note [Panels].
inline bool is_depthwise(int64_t channels, int64_t filters, int64_t groups) {
  if (groups == 1 || channels != filters) return false;
  const int64_t size = channels / groups;
  return size == 1 || size == 2 || size == 4 || size == 8;
}

/// `weight` is [filter, channel, height, width].
void pack_weights(float* packed, const Images& weight, int64_t groups);
/// From packed 3x3 filters to Winograd's points, for tiles of `side` x `side` outputs.
void transform_weights(float* points, const float* packed, int64_t filters, int64_t channels,
                       int64_t side);

void run_direct(const Layer& layer);
void run_depthwise(const Layer& layer);
/// See Note [Winograd].
void run_winograd(const Layer& layer, const float* points, int64_t side);

inline void run_layer(const Layer& layer) {
  if (is_depthwise(layer.input.channels, layer.out.channels, layer.groups))
    return run_depthwise(layer);
  run_direct(layer);
}

/// The product of one dense row and a packed matrix.
void run_row(const float* row, int64_t depth, const float* weights, int64_t filters,
             const Epilogue& epilogue);

inline const ProductLoops& product_loops() { return active_loops(kLoopsByTarget<ProductKernel>); }

}  // namespace at::inline mini::detail
