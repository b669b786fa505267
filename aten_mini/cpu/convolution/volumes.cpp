// Convolution in three dimensions. The slices of the input that reach one slice of the output are
// laid side by side as the channels of an image, which leaves a convolution in two.
// Groups of a few channels would outgrow the depthwise loops that way, so their slices take turns
// in the rows of the image instead.

#include <algorithm>
#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/convolution/convolution.h>

namespace at::inline mini::detail {
namespace {

/// Slices are stacked this much at a time, or as much as the weight has, which is packed each time.
constexpr int64_t kStackBytes = 2 << 20;

TensorBase view_at(const TensorBase& base, IntArrayRef sizes, IntArrayRef strides, int64_t offset) {
  return make_view(base, sizes, strides, base.storage_offset() + offset);
}

/// The weight of the images, whose channels are ordered [group, tap, channel].
TensorBase with_depth_as_channels(const TensorBase& weight, bool transposed, int64_t groups) {
  const IntArrayRef n = weight.sizes();
  const IntArrayRef s = weight.strides();
  const int64_t channels = n[0] / groups;
  const TensorBase dense = dense_as(
      transposed
          ? view_at(weight, {groups, n[2], channels, n[1], n[3], n[4]},
                    {channels * s[0], s[2], s[0], s[1], s[3], s[4]}, 0)
          : view_at(weight, {n[0], n[2], n[1], n[3], n[4]}, {s[0], s[2], s[1], s[3], s[4]}, 0),
      weight.dtype());
  const int64_t shape[] = {n[0] * (transposed ? n[2] : 1), n[1] * (transposed ? 1 : n[2]), n[3],
                           n[4]};
  return view_at(dense, shape, contiguous_strides(shape), 0);
}

/// The same for images whose rows are ordered [row, tap].
TensorBase with_depth_as_rows(const TensorBase& weight) {
  const IntArrayRef n = weight.sizes();
  const IntArrayRef s = weight.strides();
  const TensorBase dense =
      dense_as(view_at(weight, {n[0], n[1], n[3], n[2], n[4]}, {s[0], s[1], s[3], s[2], s[4]}, 0),
               weight.dtype());
  const int64_t shape[] = {n[0], n[1], n[3] * n[2], n[4]};
  return view_at(dense, shape, contiguous_strides(shape), 0);
}

/// Each volume as one pixel.
TensorBase as_pixels(const TensorBase& volumes) {
  const int64_t shape[] = {volumes.size(0), checked_numel(volumes.sizes().slice(1)), 1, 1};
  return view_at(dense_as(volumes, volumes.dtype()), shape, contiguous_strides(shape), 0);
}

TensorBase scratch_images(IntArrayRef shape, ScalarType dtype) {
  return scratch_tensor(shape, dtype, strides_for(shape, MemoryFormat::ChannelsLast));
}

/// A channels-last image for each of the output's `slices` in each of `volumes`.
TensorBase stack_slices(const TensorBase& input, const native::Window& window, bool transposed,
                        int64_t groups, bool as_rows, Range volumes, Range slices) {
  const IntArrayRef n = input.sizes();
  const IntArrayRef s = input.strides();
  const int64_t channels = n[1] / groups;
  const int64_t across = as_rows ? 1 : window.size;
  const int64_t down = as_rows ? window.size : 1;
  TensorBase stack = scratch_images(
      {volumes.size() * slices.size(), n[1] * across, n[3] * down, n[4]}, input.dtype());
  if (stack.numel() == 0) return stack;
  if (transposed || window.padding > 0) std::memset(stack.raw_data(), 0, stack.nbytes());
  const IntArrayRef t = stack.strides();
  for (int64_t tap = 0; tap < window.size; ++tap) {
    // A transposed window takes its places on the input, and its taps fall on the output.
    const Reach reach = transposed ? Reach(window, tap, 0, n[2], slices.begin, slices.end)
                                   : Reach(window, tap, slices.begin, slices.end, 0, n[2]);
    if (reach.count <= 0) continue;
    const int64_t step = reach.count > 1 ? window.stride : 1;
    const int64_t shape[] = {volumes.size(), reach.count, groups, channels, n[3], n[4]};
    cpu::copy(view_at(stack, shape,
                      {slices.size() * t[0], (transposed ? step : 1) * t[0], across * channels, 1,
                       down * t[2], t[3]},
                      ((transposed ? reach.position : reach.place) - slices.begin) * t[0] +
                          tap * (as_rows ? t[2] : channels)),
              view_at(input, shape,
                      {s[0], (transposed ? 1 : step) * s[2], channels * s[1], s[1], s[3], s[4]},
                      volumes.begin * s[0] + (transposed ? reach.place : reach.position) * s[2]));
  }
  return stack;
}

}  // namespace

void convolve_volumes(const TensorBase& input, const TensorBase& weight, native::Windows windows,
                      bool transposed, int64_t groups, const TensorBase& out,
                      ConvolveImages convolve_images) {
  const native::Window window = windows.z;
  const IntArrayRef n = out.sizes();
  const IntArrayRef s = out.strides();
  // The patches of a video often arrive as a batch, each of which the kernel covers.
  if (!transposed && input.sizes().slice(1) == weight.sizes().slice(1) &&
      window.padding + windows.y.padding + windows.x.padding == 0) {
    return convolve_images(as_pixels(input), as_pixels(weight), {},
                           view_at(out, {n[0], n[1], 1, 1}, {s[0], s[1], 1, 1}, 0));
  }
  const bool as_rows = !transposed && windows.y.dilation == 1 &&
                       is_depthwise(WeightFormat::of(weight.dtype()), input.size(1), n[1], groups);
  if (as_rows) {
    for (int64_t* length : {&windows.y.size, &windows.y.stride, &windows.y.padding})
      *length = checked_mul(*length, window.size);
  }
  const TensorBase filters =
      as_rows ? with_depth_as_rows(weight) : with_depth_as_channels(weight, transposed, groups);
  const int64_t slice_bytes = checked_numel(
      {input.size(1), window.size, input.size(3), input.size(4), input.element_size()});
  const int64_t at_once =
      std::max<int64_t>(kStackBytes, 4 * filters.nbytes()) / (slice_bytes + 1) + 1;
  const int64_t volumes_at_once = std::max<int64_t>(at_once / n[2], 1);
  for (int64_t volume = 0; volume < n[0]; volume += volumes_at_once) {
    for (int64_t slice = 0; slice < n[2]; slice += at_once) {
      const Range volumes = {volume, std::min(volume + volumes_at_once, n[0])};
      const Range slices = {slice, std::min(slice + at_once, n[2])};
      const TensorBase stack =
          stack_slices(input, window, transposed, groups, as_rows, volumes, slices);
      const int64_t shape[] = {stack.size(0), n[1], n[3], n[4]};
      const int64_t offset = volume * s[0] + slice * s[2];
      if (volumes.size() == 1 || n[2] == 1 || s[0] == n[2] * s[2]) {
        convolve_images(stack, filters, windows,
                        view_at(out, shape, {n[2] == 1 ? s[0] : s[2], s[1], s[3], s[4]}, offset));
        continue;
      }
      const TensorBase results = scratch_images(shape, out.dtype());
      convolve_images(stack, filters, windows, results);
      const IntArrayRef t = results.strides();
      const int64_t whole[] = {volumes.size(), n[1], n[2], n[3], n[4]};
      cpu::copy(view_at(out, whole, s, offset),
                view_at(results, whole, {n[2] * t[0], t[1], t[0], t[2], t[3]}, 0));
    }
  }
}

}  // namespace at::inline mini::detail
