#include <aten_mini/core/geometry.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {
namespace {

/// Whether the strides grow along `order`. Where sizes of 1 leave that open, contiguous wins.
bool is_ordered(IntArrayRef sizes, IntArrayRef strides, IntArrayRef order) {
  if (order.empty() || strides[1] == 0) return false;
  int64_t span = 0;
  for (const int64_t d : order) {
    if (sizes[d] == 0 || strides[d] < span || (d == 0 && span == strides[1])) return false;
    if (__builtin_mul_overflow(strides[d], sizes[d], &span)) return false;
  }
  return true;
}

}  // namespace

void detail::fail_dim_out_of_range(int64_t dim, int64_t rank, const char* argument) {
  check<IndexError>(rank > 0, argument, " is ", dim, ", but the tensor has no dimensions");
  fail<IndexError>(argument, " must be from ", -rank, " to ", rank - 1, ", got ", dim);
}

bool TensorBase::is_contiguous(MemoryFormat format) const {
  if (format == MemoryFormat::Contiguous || format == MemoryFormat::Preserve) {
    return is_contiguous();
  }
  const IntArrayRef order = channels_last_order(format, sizes().size());
  uint64_t filled = 1;
  for (const int64_t d : order) {
    if (sizes()[d] != 1 && static_cast<uint64_t>(strides()[d]) != filled) return false;
    filled *= static_cast<uint64_t>(sizes()[d]);
  }
  return !order.empty();
}

MemoryFormat TensorBase::suggest_memory_format() const {
  const MemoryFormat format =
      dim() == 4 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  const IntArrayRef order = channels_last_order(format, sizes().size());
  return is_ordered(sizes(), strides(), order) ? format : MemoryFormat::Contiguous;
}

void* TensorBase::checked_data(ScalarType expected, bool writes) const {
  check(defined(), "data_ptr: the tensor is undefined");
  check(!is_meta(), "data_ptr: a Meta tensor has no data");
  check(expected == ScalarType::Undefined || expected == dtype(), "data_ptr: asked for ", expected,
        " elements of a tensor of ", dtype());
  check(!writes || !storage().is_read_only(),
        "data_ptr: the tensor's memory is read-only; use const_data_ptr");
  return numel() == 0 ? nullptr : raw_data();
}

}  // namespace at::inline mini
