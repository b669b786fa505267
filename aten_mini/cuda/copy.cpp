// Fills, and copies in every direction.

#include <aten_mini/Tensor.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/pointwise_plan.h>
#include <aten_mini/cuda/runtime.h>
#include <aten_mini/cuda/shared_impls.h>
#include <aten_mini/native/memory_functions.h>
#include <aten_mini/structured/output_policy.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini {
namespace detail::gpu {

struct Identity;

namespace {

/// The integer dtype of the same size, through which every bit survives.
ScalarType as_bits(ScalarType dtype) {
  const size_t size = elementSize(dtype);
  return size == 1 ? kByte : size == 2 ? kShort : size == 4 ? kInt : kLong;
}

/// Writes `source` as a `dtype`, `shift` bytes into each element of `to`.
void assign(const LoopNest& nest, const TensorBase& to, ScalarType dtype, Operand source,
            int64_t shift = 0) {
  const Operand target = Operand::tensor(to.raw_data() + shift, dtype, dtype, compute_dtype(dtype));
  run_pointwise({nest, dtype, to.device().index(), 2, {target, source}},
                cuda::PointwiseKernel<Identity, Dtypes::All, cuda::kTarget>::kernels());
}

void fill_with(const LoopNest& nest, const TensorBase& to, const Scalar& value) {
  // One-byte integers have a dense kernel only as uint8.
  const ScalarType dtype = to.dtype() == kChar ? kByte : to.dtype();
  assign(nest, to, dtype, Operand::number(value, dtype, compute_dtype(dtype)));
}

/// Between complex tensors of one dtype and device: the real parts, and then the imaginary ones.
void copy_parts(const LoopNest& nest, const TensorBase& to, const TensorBase& from) {
  const ScalarType bits = as_bits(toRealValueType(to.dtype()));
  for (const int64_t shift : {int64_t{0}, to.element_size() / 2}) {
    assign(nest, to, bits, Operand::tensor(from.raw_data() + shift, bits, bits, bits), shift);
  }
}

/// Moves bytes after the work on the current streams of both places, and before what follows there.
void move_bytes(void* to, Device to_device, const void* from, Device from_device, size_t nbytes) {
  const cuda::Stream stream = cuda::current_stream(to_device.is_cuda() ? to_device : from_device);
  const cuda::DeviceGuard guard(stream.device());
  const bool has_peer = from_device.is_cuda() && from_device != stream.device();
  if (has_peer) stream.wait_stream(cuda::current_stream(from_device));
  runtime().copy(to, from, nbytes, stream.handle());
  if (has_peer) cuda::current_stream(from_device).wait_stream(stream);
  if (to_device.is_cpu()) stream.synchronize();
  // The caller may reuse its memory at once, and from page-locked memory nothing is staged.
  if (from_device.is_cpu()) runtime().synchronize_stream(stream.handle());
}

/// `tensor` with one index along each expanded dimension.
TensorBase without_repeats(const TensorBase& tensor) {
  DimVector sizes(tensor.sizes());
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (tensor.strides()[d] == 0) sizes[d] = 1;
  }
  return make_view(tensor, sizes, tensor.strides(), tensor.storage_offset());
}

/// Each distinct element crosses once, in a dense block, and is converted where it lands.
void copy_across(const TensorBase& to, const TensorBase& from) {
  TensorBase sent = without_repeats(from);
  if (!sent.is_non_overlapping_and_dense()) {
    TensorBase gathered = allocate_contiguous(sent.sizes(), sent.dtype(), sent.device());
    copy_elements(gathered, sent);
    sent = std::move(gathered);
  }
  const TensorBase landed = allocate_like(sent, sent.dtype(), to.device());
  move_bytes(landed.raw_data(), landed.device(), sent.raw_data(), sent.device(), sent.nbytes());
  copy_elements(without_repeats(to), landed);
}

}  // namespace
}  // namespace detail::gpu

void cuda::copy(const TensorIteratorBase& op) {
  using namespace detail::gpu;
  const LoopNest& nest = op.loops();
  if (nest.numel == 0) return;
  const TensorBase& to = op.output();
  const TensorBase& from = op.operand(1);
  const bool keeps_bits = to.dtype() == from.dtype();
  for (const TensorBase* tensor : {&to, &from})
    check_dtype(tensor->dtype(), keeps_bits ? Dtypes::Any : Dtypes::All);
  // A number travels in the launch, so nothing waits.
  if (from.is_cpu() && from.numel() == 1 && !to.is_complex()) {
    return fill_with(nest, to, Scalar::load(from.raw_data(), from.dtype()));
  }
  const int64_t size = to.element_size();
  if (keeps_bits && nest.depth == 1 && nest.loops[0].strides[0] == size &&
      nest.loops[0].strides[1] == size) {
    if (to.device() == from.device() && to.raw_data() == from.raw_data()) return;
    return move_bytes(to.raw_data(), to.device(), from.raw_data(), from.device(),
                      nest.numel * size);
  }
  if (to.device() != from.device()) return copy_across(to, from);
  if (to.is_complex()) return copy_parts(nest, to, from);
  const ScalarType dtype = keeps_bits ? as_bits(to.dtype()) : to.dtype();
  assign(nest, to, dtype,
         Operand::tensor(from.raw_data(), keeps_bits ? dtype : from.dtype(), dtype,
                         compute_dtype(dtype)));
}

void cuda::fill(const TensorIteratorBase& op) {
  detail::gpu::fill_with(op.loops(), op.output(), op.constants()[0]);
}

Scalar native::local_scalar_cuda(const Tensor& self) {
  check(self.numel() > 0, "self must have an element, got shape ", self.sizes());
  alignas(8) char element[kMaxElementSize] = {};
  detail::gpu::move_bytes(element, kCPU, self.raw_data(), self.device(), self.element_size());
  return Scalar::load(element, self.dtype());
}

}  // namespace at::inline mini
