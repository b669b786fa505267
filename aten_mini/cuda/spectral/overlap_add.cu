#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/native/_overlap_add.h>
#include <aten_mini/ops/spectral/spectral.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

/// Each sample gathers from the frames that cover it, so nothing is atomic.
template <class T>
struct AddFrames {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    const int64_t signal = i / signals.length;
    const int64_t position = start + i - signal * signals.length;
    int64_t offsets[2];
    signals.indexer.locate(signal, offsets);
    const int64_t first = position < size ? 0 : (position - size) / hop + 1;
    const int64_t last = formula::minimum(position / hop, count - 1);
    bool is_zero = true;
    for (int part = 0; part < parts; ++part) {
      T total = 0;
      AT_NO_UNROLL
      for (int64_t frame = first; frame <= last; ++frame) {
        total += read<T>(frames + offsets[1] + frame * frame_stride +
                         (position - frame * hop) * signals.steps[1] + part * sizeof(T));
      }
      out[i * parts + part] = total;
      is_zero &= formula::abs(total) < static_cast<T>(kLeastOverlap);
    }
    if (is_divisor && is_zero) thread.report(kBadValue);
  }

  /// In the output, and in the first frame.
  Lines<2> signals;
  T* out;
  const char* frames;
  int64_t frame_stride;
  int64_t count;
  int64_t size;
  int64_t hop;
  int64_t start;
  int parts;
  bool is_divisor;
};

}  // namespace

void overlap_add_cuda::impl(const TensorBase& frames, int64_t hop, int64_t start,
                            int64_t /*length*/, bool is_divisor, const TensorBase& out) const {
  if (out.numel() == 0) return;
  DimVector sizes(frames.sizes());
  DimVector strides(frames.strides());
  sizes.erase(out.dim() - 1);
  strides.erase(out.dim() - 1);
  const TensorBase first = make_view(frames, sizes, strides, frames.storage_offset());
  const int64_t count = frames.size(-2);
  visit_dtype<kFloatOrDouble>(toRealValueType(out.dtype()), [&]<class T>() {
    launch_each(
        AddFrames<T>{Lines<2>({&out, &first}, out.dim() - 1), reinterpret_cast<T*>(out.raw_data()),
                     frames.raw_data(), count > 1 ? frames.stride(-2) * frames.element_size() : 0,
                     count, frames.size(-1), hop, start, out.is_complex() ? 2 : 1, is_divisor},
        out.numel(), out.device());
  });
}

}  // namespace at::inline mini::native
