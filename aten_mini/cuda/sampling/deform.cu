// Deformable convolution, as a product of the weight with patches that are sampled straight into
// shared memory. A block makes a square of filters by pixels, of one image and group.

#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/torchvision_deform_conv2d.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

/// The threads are a square of this side, and each makes a square of results that lie as far apart.
constexpr int kSide = 16;
constexpr int kEach = 4;
constexpr int kTile = kSide * kEach;
static_assert(kSide * kSide == kBlockThreads);

template <class T>
struct DeformedProduct {
  struct Plan {
    VolumeView input;
    VolumeView weight;
    VolumeView offset;
    VolumeView mask;
    VolumeView bias;
    VolumeView out;
    Windows windows;
    int64_t groups;
    /// Of one group.
    int64_t filters;
    /// How many neighbouring channels share their offsets.
    int64_t offset_channels;
    int64_t filter_tiles;
    int64_t pixel_tiles;
  };

  /// `kSide` terms of each sum. A term is a channel of the group, and a tap.
  struct Shared {
    T weights[kSide][kTile + 1];
    T patches[kSide][kTile + 1];
  };

  struct Totals {
    T values[kEach][kEach];
  };

  struct Corner {
    int64_t image;
    int64_t group;
    int64_t filter;
    int64_t pixel;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& shared) {
    const int64_t band = block.index() / plan.pixel_tiles;
    const int64_t product = band / plan.filter_tiles;
    const Corner corner = {product / plan.groups, product % plan.groups,
                           band % plan.filter_tiles * kTile,
                           block.index() % plan.pixel_tiles * kTile};
    const int64_t depth = plan.weight.sizes.channel * plan.windows.y.size * plan.windows.x.size;
    Own<Totals> totals;
    block.apart([&](const Thread& thread) { totals[thread] = {}; });
    for (int64_t first = 0; first < depth; first += kSide) {
      block.each([&](const Thread& thread) { stage(plan, corner, first, thread, shared); });
      block.each([&](const Thread& thread) { accumulate(shared, thread, totals[thread]); });
    }
    block.apart([&](const Thread& thread) { finish(plan, corner, thread, totals[thread]); });
  }

  /// Whatever lies beyond the matrices is zero.
  static AT_HOST_DEVICE void stage(const Plan& plan, const Corner& corner, int64_t first,
                                   const Thread& thread, Shared& shared) {
    const int64_t term = first + thread.index / kSide;
    const int64_t line = term / plan.windows.x.size;
    const int64_t channel = line / plan.windows.y.size;
    const int64_t i = line - channel * plan.windows.y.size;
    const int64_t j = term - line * plan.windows.x.size;
    const bool is_term = channel < plan.weight.sizes.channel;
    AT_NO_UNROLL
    for (uint32_t place = thread.index % kSide; place < kTile; place += kSide) {
      const int64_t filter = corner.filter + place;
      const int64_t pixel = corner.pixel + place;
      shared.weights[thread.index / kSide][place] =
          is_term && filter < plan.filters
              ? plan.weight.template get<T>(
                    {corner.group * plan.filters + filter, channel, 0, i, j})
              : 0;
      shared.patches[thread.index / kSide][place] =
          is_term && pixel < plan.out.sizes.y * plan.out.sizes.x
              ? sample(plan,
                       {corner.image, corner.group * plan.weight.sizes.channel + channel, 0, i, j},
                       pixel)
              : 0;
    }
  }

  /// What a pixel of the output sees through `tap`, whose y and x are a place in the kernel.
  static AT_HOST_DEVICE T sample(const Plan& plan, const Voxel& tap, int64_t pixel) {
    const Window& down = plan.windows.y;
    const Window& across = plan.windows.x;
    const int64_t y = pixel / plan.out.sizes.x;
    const int64_t x = pixel - y * plan.out.sizes.x;
    const int64_t plane =
        (tap.channel / plan.offset_channels * down.size + tap.y) * across.size + tap.x;
    const T row = static_cast<T>(y * down.stride + tap.y * down.dilation - down.padding) +
                  plan.offset.template get<T>({tap.image, 2 * plane, 0, y, x});
    const T column = static_cast<T>(x * across.stride + tap.x * across.dilation - across.padding) +
                     plan.offset.template get<T>({tap.image, 2 * plane + 1, 0, y, x});
    const T scale =
        plan.mask.is_defined() ? plan.mask.template get<T>({tap.image, plane, 0, y, x}) : 1;
    return plan.input.add_pixels(T(0), tap, linear_taps(row, plan.input.sizes.y),
                                 linear_taps(column, plan.input.sizes.x), scale);
  }

  static AT_HOST_DEVICE void accumulate(const Shared& shared, const Thread& thread,
                                        Totals& totals) {
    AT_NO_UNROLL
    for (int term = 0; term < kSide; ++term) {
      const T* weights = shared.weights[term] + thread.index / kSide;
      const T* patches = shared.patches[term] + thread.index % kSide;
      AT_UNROLL
      for (int i = 0; i < kEach * kEach; ++i) {
        T& total = totals.values[i / kEach][i % kEach];
        total = formula::fma(weights[i / kEach * kSide], patches[i % kEach * kSide], total);
      }
    }
  }

  static AT_HOST_DEVICE void finish(const Plan& plan, const Corner& corner, const Thread& thread,
                                    const Totals& totals) {
    AT_UNROLL
    for (int i = 0; i < kEach; ++i) {
      const int64_t filter = corner.filter + thread.index / kSide + i * kSide;
      if (filter >= plan.filters) return;
      const int64_t channel = corner.group * plan.filters + filter;
      const T bias = plan.bias.template get<T>({0, 0, 0, 0, channel});
      AT_UNROLL
      for (int j = 0; j < kEach; ++j) {
        // The pixels of the output are contiguous.
        const int64_t pixel = corner.pixel + thread.index % kSide + j * kSide;
        if (pixel < plan.out.sizes.y * plan.out.sizes.x)
          store(plan.out.operand,
                plan.out.offset({corner.image, channel, 0, 0, 0}) +
                    pixel * elementSize(plan.out.operand.dtype),
                totals.values[i][j] + bias);
      }
    }
  }
};

}  // namespace

void deform_conv2d_cuda::impl(const TensorBase& input, const TensorBase& weight,
                              const TensorBase& offset, const TensorBase& mask,
                              const TensorBase& bias, int64_t stride_h, int64_t stride_w,
                              int64_t pad_h, int64_t pad_w, int64_t dilation_h, int64_t dilation_w,
                              int64_t groups, int64_t offset_groups, bool use_mask,
                              const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = convolution_windows(weight.sizes().slice(2), {stride_h, stride_w},
                                              {pad_h, pad_w}, {dilation_h, dilation_w});
  const int64_t filters = out.size(1) / groups;
  const int64_t filter_tiles = gpu::divide_up(filters, kTile);
  const int64_t pixel_tiles = gpu::divide_up(out.size(2) * out.size(3), kTile);
  visit_dtype<kFloatOrDouble>(compute_dtype(out.dtype()), [&]<class T>() {
    const auto images = [](const TensorBase& tensor) { return VolumeView(tensor, 2, dtype_of<T>); };
    launch<DeformedProduct<T>>({images(input),
                                images(weight),
                                images(offset),
                                images(use_mask ? mask : TensorBase()),
                                {bias, 1, dtype_of<T>},
                                images(out),
                                windows,
                                groups,
                                filters,
                                input.size(1) / offset_groups,
                                filter_tiles,
                                pixel_tiles},
                               out.size(0) * groups * filter_tiles * pixel_tiles * kBlockThreads,
                               out.device().index());
  });
}

}  // namespace at::inline mini::native
