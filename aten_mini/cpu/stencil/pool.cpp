#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/stencil/stencil.h>
#include <aten_mini/native/_adaptive_avg_pool2d.h>
#include <aten_mini/native/_adaptive_avg_pool3d.h>
#include <aten_mini/native/adaptive_max_pool2d.h>
#include <aten_mini/native/adaptive_max_pool3d.h>
#include <aten_mini/native/avg_pool2d.h>
#include <aten_mini/native/avg_pool3d.h>
#include <aten_mini/native/max_pool2d.h>
#include <aten_mini/native/max_pool2d_with_indices.h>
#include <aten_mini/native/max_pool3d.h>
#include <aten_mini/native/max_pool3d_with_indices.h>
#include <aten_mini/ops/convolution/pooled_inputs.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

void pool_maxima(const TensorBase& self, const Windows& windows, const TensorBase& out,
                 const TensorBase* positions) {
  if (out.numel() == 0) return;
  run_stencil({StencilKind::Maximum, self, out, Taps(windows.y, self.size(-2), out.size(-2)),
               Taps(windows.x, self.size(-1), out.size(-1)), positions});
}

void pool_volume_maxima(const TensorBase& self, const Windows& windows, const TensorBase& out,
                        const TensorBase* positions) {
  if (out.numel() == 0) return;
  run_stencil({StencilKind::Maximum, self, out, Taps(windows.y, self.size(-2), out.size(-2)),
               Taps(windows.x, self.size(-1), out.size(-1)), positions},
              Taps(windows.z, self.size(-3), out.size(-3)));
}

/// A window's divisor counts the padding if asked to, but never what hangs over it.
struct AverageTaps : Taps {
  AverageTaps(const Window& window, int64_t inputs, int64_t outputs, bool counts_padding,
              std::optional<int64_t> divisor)
      : Taps(window, inputs, outputs) {
    for (int64_t i = 0; i < outputs; ++i) {
      TapRange& range = ranges()[i];
      const int64_t count =
          counts_padding ? count_with_padding(window, inputs, i) : range.end - range.begin;
      range.divisor = static_cast<double>(divisor.value_or(count));
    }
  }
};

struct AdaptiveTaps : Taps {
  AdaptiveTaps(int64_t inputs, int64_t outputs) : Taps(outputs, inputs + outputs) {
    checked_mul(inputs, outputs);
    for (int64_t i = 0; i < outputs; ++i) {
      const PooledInputs read = adaptive_inputs(inputs, outputs, i);
      for (int64_t input = read.begin; input < read.end; ++input) add(input, 1);
      finish(static_cast<double>(read.end - read.begin));
    }
  }
  AdaptiveTaps(const TensorBase& self, const TensorBase& out, int64_t dim)
      : AdaptiveTaps(self.size(dim), out.size(dim)) {}
};

TensorBase with_plane_transposed(const TensorBase& images) {
  DimVector sizes(images.sizes());
  DimVector strides(images.strides());
  std::swap(sizes[sizes.size() - 2], sizes.back());
  std::swap(strides[sizes.size() - 2], strides.back());
  return make_view(images, sizes, strides, images.storage_offset());
}

/// One window over the whole of the last `dims` dimensions needs no channels side by side.
void average_all(const TensorBase& self, int64_t dims, const TensorBase& out) {
  const int64_t count = self.numel() / out.numel();
  visit_real(self.dtype(), [&]<class T>() {
    const LineLoops<T>& loops = line_loops<T>();
    for_each_line(((uint64_t{1} << dims) - 1) << (self.dim() - dims),
                  {reading(self, dtype_of<T>), writing(out, dtype_of<T>)}, [&](const Lines& lines) {
                    *lines.get<T>(1) = loops.sum(lines.get<T>(0), count, 0) / static_cast<T>(count);
                  });
  });
}

}  // namespace

void max_pool2d_cpu::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                          IntArrayRef padding, IntArrayRef dilation, bool /*ceil_mode*/,
                          const TensorBase& out) const {
  pool_maxima(self, pooling_windows(kernel_size, stride, padding, dilation), out, nullptr);
}

void max_pool2d_with_indices_cpu::impl(const TensorBase& self, IntArrayRef kernel_size,
                                       IntArrayRef stride, IntArrayRef padding,
                                       IntArrayRef dilation, bool /*ceil_mode*/,
                                       const TensorBase& out, const TensorBase& indices) const {
  pool_maxima(self, pooling_windows(kernel_size, stride, padding, dilation), out, &indices);
}

void avg_pool2d_cpu::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                          IntArrayRef padding, bool /*ceil_mode*/, bool count_include_pad,
                          std::optional<int64_t> divisor_override, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = pooling_windows(kernel_size, stride, padding, {1});
  const AverageTaps rows(windows.y, self.size(-2), out.size(-2), count_include_pad,
                         divisor_override);
  const AverageTaps columns(windows.x, self.size(-1), out.size(-1), count_include_pad,
                            divisor_override ? std::optional<int64_t>(1) : std::nullopt);
  run_stencil({StencilKind::WeightedSum, self, out, rows, columns});
}

void adaptive_avg_pool2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   const TensorBase& out) const {
  if (out.numel() == 0) return;
  const bool is_global = out.size(-2) == 1 && out.size(-1) == 1;
  if (is_global && self.stride(-2) < self.stride(-1))
    return impl(with_plane_transposed(self), {}, out);
  if (is_global && self.stride(-1) == 1) return average_all(self, 2, out);
  run_stencil({StencilKind::WeightedSum, self, out, AdaptiveTaps(self, out, -2),
               AdaptiveTaps(self, out, -1)});
}

void adaptive_max_pool2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   const TensorBase& out, const TensorBase& indices) const {
  if (out.numel() == 0) return;
  run_stencil({StencilKind::Maximum, self, out, AdaptiveTaps(self, out, -2),
               AdaptiveTaps(self, out, -1), &indices});
}

void max_pool3d_cpu::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                          IntArrayRef padding, IntArrayRef dilation, bool /*ceil_mode*/,
                          const TensorBase& out) const {
  pool_volume_maxima(self, pooling_windows(kernel_size, stride, padding, dilation, 3), out,
                     nullptr);
}

void max_pool3d_with_indices_cpu::impl(const TensorBase& self, IntArrayRef kernel_size,
                                       IntArrayRef stride, IntArrayRef padding,
                                       IntArrayRef dilation, bool /*ceil_mode*/,
                                       const TensorBase& out, const TensorBase& indices) const {
  pool_volume_maxima(self, pooling_windows(kernel_size, stride, padding, dilation, 3), out,
                     &indices);
}

void avg_pool3d_cpu::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                          IntArrayRef padding, bool /*ceil_mode*/, bool count_include_pad,
                          std::optional<int64_t> divisor_override, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = pooling_windows(kernel_size, stride, padding, {1}, 3);
  const auto taps = [&](const Window& window, int64_t dim) {
    return AverageTaps(window, self.size(dim), out.size(dim), count_include_pad,
                       divisor_override && dim != -1 ? 1 : divisor_override);
  };
  run_stencil({StencilKind::WeightedSum, self, out, taps(windows.y, -2), taps(windows.x, -1)},
              taps(windows.z, -3));
}

void adaptive_avg_pool3d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   const TensorBase& out) const {
  if (out.numel() == 0) return;
  if (out.size(-3) * out.size(-2) * out.size(-1) == 1 && self.stride(-1) == 1)
    return average_all(self, 3, out);
  run_stencil({StencilKind::WeightedSum, self, out, AdaptiveTaps(self, out, -2),
               AdaptiveTaps(self, out, -1)},
              AdaptiveTaps(self, out, -3));
}

void adaptive_max_pool3d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   const TensorBase& out, const TensorBase& indices) const {
  if (out.numel() == 0) return;
  run_stencil({StencilKind::Maximum, self, out, AdaptiveTaps(self, out, -2),
               AdaptiveTaps(self, out, -1), &indices},
              AdaptiveTaps(self, out, -3));
}

}  // namespace at::inline mini::native
