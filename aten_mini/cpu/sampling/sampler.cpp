#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/sampling/sampler.h>

namespace at::inline mini::detail {

TensorBase with_dense_pixels(const TensorBase& images, int64_t groups) {
  const ScalarType dtype = compute_dtype(images.dtype());
  const MemoryFormat format =
      images.dim() == 4 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  const bool has_whole_vectors =
      images.size(1) / groups * images.element_size() % cpu::kVectorBytes == 0;
  if (images.dtype() == dtype && images.is_contiguous(format) && has_whole_vectors) return images;
  constexpr int64_t kRoom = cpu::kVectorBytes;
  const TensorBase all = scratch_tensor({checked_add(images.numel(), kRoom)}, dtype);
  std::memset(all.raw_data() + images.numel() * all.element_size(), 0, kRoom * all.element_size());
  TensorBase copy = make_view(all, images.sizes(), strides_for(images.sizes(), format), 0);
  cpu::copy(copy, images);
  return copy;
}

}  // namespace at::inline mini::detail
