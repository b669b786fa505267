#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/stencil/stencil.h>
#include <aten_mini/native/_adaptive_avg_pool2d.h>
#include <aten_mini/native/avg_pool2d.h>
#include <aten_mini/native/max_pool2d.h>
#include <aten_mini/native/max_pool2d_with_indices.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

void pool_maxima(const TensorBase& self, const Windows& windows, const TensorBase& out,
                 const TensorBase* positions) {
  if (out.numel() == 0) return;
  run_stencil({StencilKind::Maximum, self, out, Taps(windows.y, self.size(-2), out.size(-2)),
               Taps(windows.x, self.size(-1), out.size(-1)), positions});
}

/// A window's divisor counts the padding if asked to, but never what hangs over it.
struct AverageTaps : Taps {
  AverageTaps(const Window& window, int64_t inputs, int64_t outputs, bool counts_padding,
              std::optional<int64_t> divisor)
      : Taps(window, inputs, outputs) {
    for (int64_t i = 0; i < outputs; ++i) {
      TapRange& range = ranges()[i];
      const int64_t room = inputs + 2 * window.padding - i * window.stride;
      const int64_t count =
          counts_padding ? (room < window.size ? room : window.size) : range.end - range.begin;
      range.divisor = static_cast<double>(divisor.value_or(count));
    }
  }
};

/// Output i covers the inputs that the i-th of equal parts touches.
struct AdaptiveTaps : Taps {
  AdaptiveTaps(int64_t inputs, int64_t outputs) : Taps(outputs, inputs + outputs) {
    for (int64_t i = 0; i < outputs; ++i) {
      const int64_t first = checked_mul(i, inputs) / outputs;
      const int64_t end = (checked_mul(i + 1, inputs) - 1) / outputs + 1;
      for (int64_t input = first; input < end; ++input) add(input, 1);
      finish(static_cast<double>(end - first));
    }
  }
};

TensorBase with_plane_transposed(const TensorBase& images) {
  DimVector sizes(images.sizes());
  DimVector strides(images.strides());
  std::swap(sizes[sizes.size() - 2], sizes.back());
  std::swap(strides[sizes.size() - 2], strides.back());
  return make_view(images, sizes, strides, images.storage_offset());
}

/// One window over each whole plane needs no channels side by side.
void average_planes(const TensorBase& self, const TensorBase& out) {
  const int64_t count = self.size(-2) * self.size(-1);
  visit_real(self.dtype(), [&]<class T>() {
    const LineLoops<T>& loops = line_loops<T>();
    for_each_line(uint64_t{3} << (self.dim() - 2),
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
  if (is_global && self.stride(-1) == 1) return average_planes(self, out);
  run_stencil({StencilKind::WeightedSum, self, out, AdaptiveTaps(self.size(-2), out.size(-2)),
               AdaptiveTaps(self.size(-1), out.size(-1))});
}

}  // namespace at::inline mini::native
