#include <aten_mini/core/geometry.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {
namespace {

/// The count of a shape that has a negative size, a zero, or a product that overflows.
AT_COLD int64_t unusual_numel(IntArrayRef sizes) {
  bool has_zero = false;
  for (const int64_t size : sizes) {
    check(size >= 0, "sizes cannot be negative, got ", sizes);
    has_zero |= size == 0;
  }
  check(has_zero, "the number of elements of shape ", sizes, " would overflow 63 bits");
  return 0;
}

/// The stride of the dimension outside one of `size` and `stride`. A size of 0 counts as 1.
int64_t next_stride(int64_t stride, int64_t size, IntArrayRef sizes) {
  check(!__builtin_mul_overflow(stride, size > 1 ? size : 1, &stride), "the strides of shape ",
        sizes, " would overflow 63 bits");
  return stride;
}

}  // namespace

const char* toString(MemoryFormat format) {
  static constexpr const char* kNames[] = {"contiguous_format", "preserve_format", "channels_last",
                                           "channels_last_3d"};
  return kNames[static_cast<int>(format)];
}

void detail::fail_too_many_dims(size_t rank) {
  fail("a tensor has at most ", kMaxDims, " dimensions, got ", rank);
}

void detail::fail_index_overflow() { fail("a size, stride or offset would overflow 63 bits"); }

int64_t checked_numel(IntArrayRef sizes) {
  if (sizes.size() > kMaxDims) detail::fail_too_many_dims(sizes.size());
  int64_t numel = 1;
  for (const int64_t size : sizes) {
    if (size <= 0 || __builtin_mul_overflow(numel, size, &numel)) return unusual_numel(sizes);
  }
  return numel;
}

DimVector contiguous_strides(IntArrayRef sizes) {
  if (sizes.size() > kMaxDims) detail::fail_too_many_dims(sizes.size());
  DimVector strides(sizes.size(), 1);
  for (size_t d = sizes.size(); d-- > 1;) strides[d - 1] = next_stride(strides[d], sizes[d], sizes);
  return strides;
}

IntArrayRef channels_last_order(MemoryFormat format, size_t rank) {
  static constexpr int64_t kImage[] = {1, 3, 2, 0};
  static constexpr int64_t kVolume[] = {1, 4, 3, 2, 0};
  if (format == MemoryFormat::ChannelsLast && rank == 4) return kImage;
  if (format == MemoryFormat::ChannelsLast3d && rank == 5) return kVolume;
  return {};
}

DimVector strides_for(IntArrayRef sizes, MemoryFormat format) {
  if (format == MemoryFormat::Contiguous) return contiguous_strides(sizes);
  check(format != MemoryFormat::Preserve, "memory_format cannot be ", format, " here");
  const IntArrayRef order = channels_last_order(format, sizes.size());
  check(!order.empty(), "memory_format ", format, " needs ",
        format == MemoryFormat::ChannelsLast ? 4 : 5, " dimensions, got shape ", sizes);
  // Unlike in the contiguous format, a size of 0 counts as 0: so it is in PyTorch.
  checked_numel(sizes);
  DimVector strides(sizes.size(), 1);
  for (size_t i = 1; i < order.size(); ++i) {
    strides[order[i]] = checked_mul(strides[order[i - 1]], sizes[order[i - 1]]);
  }
  return strides;
}

uint64_t dim_mask(IntArrayRef dims, int64_t rank, const char* argument) {
  uint64_t mask = 0;
  for (const int64_t dim : dims) {
    const uint64_t bit = uint64_t{1} << wrap_dim(dim, rank, argument);
    check((mask & bit) == 0, argument, " names a dimension twice: ", dims);
    mask |= bit;
  }
  return mask;
}

DimVector reduced_shape(IntArrayRef sizes, uint64_t dims, bool keepdim) {
  DimVector shape;
  for (size_t d = 0; d < sizes.size(); ++d) {
    const bool is_reduced = ((dims >> d) & 1U) != 0;
    if (keepdim || !is_reduced) shape.push_back(is_reduced ? 1 : sizes[d]);
  }
  return shape;
}

size_t storage_bytes(IntArrayRef sizes, IntArrayRef strides, int64_t storage_offset,
                     ScalarType dtype) {
  check(strides.size() == sizes.size(), "there must be one stride for each size, got sizes ", sizes,
        " and strides ", strides);
  if (checked_numel(sizes) == 0) return 0;
  int64_t end = 0;
  bool overflows = __builtin_add_overflow(storage_offset, 1, &end);
  int64_t signs = storage_offset;
  for (size_t d = 0; d < sizes.size(); ++d) {
    int64_t reach = 0;
    overflows |= __builtin_mul_overflow(sizes[d] - 1, strides[d], &reach);
    overflows |= __builtin_add_overflow(end, reach, &end);
    signs |= strides[d];
  }
  check(signs >= 0, "strides and offset cannot be negative, got ", strides, " and ",
        storage_offset);
  overflows |= __builtin_mul_overflow(end, elementSize(dtype), &end);
  check(!overflows, "a tensor of shape ", sizes, ", strides ", strides, " and dtype ", dtype,
        " would overflow 63 bits of bytes");
  return static_cast<size_t>(end);
}

DimVector broadcast_shapes(IntArrayRef a, IntArrayRef b) {
  const IntArrayRef shorter = a.size() < b.size() ? a : b;
  DimVector shape(a.size() < b.size() ? b : a);
  for (size_t i = 0, d = shape.size() - shorter.size(); i < shorter.size(); ++i, ++d) {
    if (shape[d] == 1) shape[d] = shorter[i];
    check(shorter[i] == shape[d] || shorter[i] == 1, "the shapes ", a, " and ", b,
          " do not broadcast: they differ in dimension ", d, ", where neither has size 1");
  }
  return shape;
}

bool is_expandable_to(IntArrayRef sizes, IntArrayRef target) {
  if (sizes.size() > target.size()) return false;
  for (size_t i = 0, d = target.size() - sizes.size(); i < sizes.size(); ++i, ++d) {
    if (sizes[i] != 1 && sizes[i] != target[d]) return false;
  }
  return true;
}

}  // namespace at::inline mini
