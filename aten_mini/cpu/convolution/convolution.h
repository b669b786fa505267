#pragma once

#include <aten_mini/cpu/convolution/convolution_loops.h>
#include <aten_mini/cpu/convolution/images.h>

// A convolution is a matrix product whose left side is gathered from the input's pixels. Depthwise
// and Winograd are its siblings. Channels are the vectors' lanes, so channels-last is the fast
// layout.

namespace at::inline mini::detail {

struct Convolution {
  Patch::Source patches() const { return {input, windows, format.sums}; }

  Images input;
  /// It has elements, and the pixels of an image are evenly spaced.
  Images out;
  native::Windows windows;
  int64_t groups;
  const WeightFormat& format;
  /// As `pack_filters` lays them out.
  const char* weights;
  /// Its output is not set. An addend has dense channels, and a row for each pixel of the batch;
  /// so has `out` then.
  Epilogue epilogue;
};

/// Whether there are several groups that each have as many filters as channels: 1, or for floats 2,
/// 4 or 8. They are too small for panels, and a vector then spans several. Such weights are packed
/// as [tap, distance, filter], where filter f reads channel f ^ distance. All others are one matrix
/// of [tap, channel] x filter for each group; see Note [Panels].
inline bool is_depthwise(const WeightFormat& format, int64_t channels, int64_t filters,
                         int64_t groups) {
  if (groups == 1 || channels != filters || format.sums == kLong) return false;
  const int64_t size = channels / groups;
  return size == 1 || (format.sums == kFloat && (size == 2 || size == 4 || size == 8));
}

inline const DepthwiseLoops& depthwise_loops() {
  return active_loops(kLoopsByTarget<DepthwiseKernel>);
}

/// `weight` is [filter, channel, height, width]. `to` has room for kPackedSlack more elements.
void pack_filters(const WeightFormat& format, char* to, const Images& weight, int64_t groups);
/// From packed 3x3 filters of floats to Winograd's points, for tiles of `side` x `side` outputs.
void transform_filters(float* points, const float* packed, int64_t filters, int64_t channels,
                       int64_t side);

void convolve_by_product(const Convolution& convolution);
void convolve_depthwise(const Convolution& convolution);
/// For floats, and an output with dense channels. See Note [Winograd].
void convolve_by_winograd(const Convolution& convolution, const float* points, int64_t side);

/// `shape` is that of one group, with the channels as its depth. `weights` has a row for each
/// group. `addend`, which may be undefined, and `out` have a row for each pixel of the batch.
void convolve_narrow(const ProductShape& shape, const Images& input, const native::Windows& windows,
                     int64_t groups, const Tile& weights, const Matrix& addend, const Images& out);

inline void convolve(const Convolution& convolution) {
  const bool is_thin = is_depthwise(convolution.format, convolution.input.channels,
                                    convolution.out.channels, convolution.groups);
  is_thin ? convolve_depthwise(convolution) : convolve_by_product(convolution);
}

/// Whether each output pixel reads just the input pixel at its place, and those are evenly spaced.
bool is_pointwise(const Images& input, const native::Windows& windows);

/// Whether `convolve_planes` takes this convolution, and is the quickest.
bool suits_planes(const native::Windows& windows, int64_t groups, const TensorBase& out);
void convolve_planes(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                     const native::Windows& windows, int64_t groups, const TensorBase& out);

/// `out` has elements, and evenly spaced pixels.
void convolve_transposed(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                         const native::Windows& windows, int64_t groups, const TensorBase& out);

using ConvolveImages = FunctionRef<void(const TensorBase& input, const TensorBase& weight,
                                        const native::Windows& windows, const TensorBase& out)>;

/// Convolves along the depth, and leaves the height and the width to `convolve_images`.
void convolve_volumes(const TensorBase& input, const TensorBase& weight, native::Windows windows,
                      bool transposed, int64_t groups, const TensorBase& out,
                      ConvolveImages convolve_images);

/// For a positive divisor and a dividend of either sign.
inline int64_t quotient_up(int64_t a, int64_t b) {
  return b == 1 ? a : a / b + (a % b > 0 ? 1 : 0);
}

/// The places of a window, from `first` to before `last`, at which one tap falls on the positions
/// from `begin` to before `end`.
struct Reach {
  Reach(const native::Window& window, int64_t tap, int64_t first, int64_t last, int64_t begin,
        int64_t end) {
    const int64_t shift = tap * window.dilation - window.padding;
    const int64_t low = quotient_up(begin - shift, window.stride);
    const int64_t high = quotient_up(end - shift, window.stride);
    place = low > first ? low : first;
    count = (high < last ? high : last) - place;
    position = place * window.stride + shift;
  }

  /// There are none if it is not positive.
  int64_t count;
  /// The first place, and where the tap then is.
  int64_t place;
  int64_t position;
};

}  // namespace at::inline mini::detail
