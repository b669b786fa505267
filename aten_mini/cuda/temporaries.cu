#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/moves.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/structured/output_policy.h>

namespace at::inline mini::detail::gpu {
namespace {

struct FillDense {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    write_bits(data + i * size, bits, size);
  }

  char* data;
  int64_t size;
  uint64_t bits;
};

bool has_dim(uint64_t dims, int64_t d) { return ((dims >> d) & 1U) != 0; }

}  // namespace

void fill_dense(const TensorBase& tensor, const Scalar& value) {
  uint64_t bits[2] = {};
  value.store(bits, tensor.dtype());
  launch_each(FillDense{tensor.raw_data(), tensor.element_size(), bits[0]}, tensor.numel(),
              tensor.device());
}

TensorBase filled(IntArrayRef shape, const Scalar& value, ScalarType dtype, Device device) {
  TensorBase result = allocate_contiguous(shape, dtype, device);
  fill_dense(result, value);
  return result;
}

void overwrite(const TensorBase& to, const TensorBase& from) {
  if (!to.is_same(from) && to.numel() > 0) copy_elements(to, broadcast_view(from, to.sizes()));
}

TensorBase copy_on(Device device, const TensorBase& tensor, ScalarType dtype) {
  if (tensor.is_cpu())
    return filled({}, Scalar::load(tensor.raw_data(), tensor.dtype()), dtype, device);
  TensorBase result = allocate_contiguous(tensor.sizes(), dtype, device);
  overwrite(result, tensor);
  return result;
}

TensorBase contiguous_on(Device device, const TensorBase& tensor, ScalarType dtype) {
  const bool will_do = !tensor.is_cpu() && tensor.dtype() == dtype && tensor.is_contiguous();
  return will_do ? tensor : copy_on(device, tensor, dtype);
}

TensorBase broadcast_view(const TensorBase& tensor, IntArrayRef shape) {
  DimVector strides(shape.size());
  const size_t rank = tensor.sizes().size();
  for (size_t back = 1; back <= rank && back <= shape.size(); ++back) {
    if (tensor.sizes()[rank - back] != 1)
      strides[shape.size() - back] = tensor.strides()[rank - back];
  }
  return make_view(tensor, shape, strides, tensor.storage_offset());
}

TensorBase stretch_of(const TensorBase& dense, int64_t first, int64_t count) {
  return make_view(dense, DimVector{count}, DimVector{1}, dense.storage_offset() + first);
}

TensorBase without_dims(const TensorBase& tensor, uint64_t dims) {
  DimVector sizes;
  DimVector strides;
  for (int64_t d = 0; d < tensor.dim(); ++d) {
    if (has_dim(dims, d)) continue;
    sizes.push_back(tensor.sizes()[d]);
    strides.push_back(tensor.strides()[d]);
  }
  return make_view(tensor, sizes, strides, tensor.storage_offset());
}

std::optional<int64_t> stride_from(const TensorBase& tensor, int64_t first) {
  int64_t stride = 1;
  int64_t size = 1;
  for (int64_t d = tensor.dim() - 1; d >= first && tensor.numel() > 0; --d) {
    if (tensor.sizes()[d] == 1) continue;
    if (size == 1) stride = tensor.strides()[d];
    if (tensor.strides()[d] != stride * size) return std::nullopt;
    size *= tensor.sizes()[d];
  }
  return stride;
}

TensorBase as_rows(const TensorBase& tensor, uint64_t dims) {
  const TensorBase starts = without_dims(tensor, dims);
  const TensorBase row = without_dims(tensor, ~dims);
  DimVector sizes(starts.sizes());
  DimVector strides(starts.strides());
  if (const std::optional<int64_t> step = stride_from(row, 0); step || tensor.numel() == 0) {
    sizes.push_back(row.numel());
    strides.push_back(step.value_or(1));
    return make_view(tensor, sizes, strides, tensor.storage_offset());
  }
  sizes.append(row.sizes());
  strides.append(row.strides());
  const TensorBase moved = make_view(tensor, sizes, strides, tensor.storage_offset());
  return as_rows(copy_on(tensor.device(), moved, tensor.dtype()), ~uint64_t{0} << starts.dim());
}

}  // namespace at::inline mini::detail::gpu
