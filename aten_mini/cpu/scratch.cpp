#include <aten_mini/core/activity.h>
#include <aten_mini/core/host_pool.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/scratch.h>

namespace at::inline mini::detail {
namespace {

/// Lets a Storage own a ScratchBlock, without a call of `malloc`.
struct PooledBlock : ScratchBlock {
  using ScratchBlock::ScratchBlock;

  static void* operator new(size_t nbytes) { return allocate_pooled(nbytes); }
  static void operator delete(void* block) { free_pooled(block, sizeof(PooledBlock)); }
};

}  // namespace

TensorBase scratch_tensor(IntArrayRef sizes, ScalarType dtype, IntArrayRef strides) {
  if (strides.size() != sizes.size())
    return scratch_tensor(sizes, dtype, contiguous_strides(sizes));
  const size_t nbytes = storage_bytes(sizes, strides, 0, dtype);
  auto* block = new PooledBlock(nbytes + kStoragePadding);
  const auto release = [](void* context) { delete static_cast<PooledBlock*>(context); };
  Storage storage = Storage::borrow(block->data(), nbytes, kCPU, release, block);
  ActivityScope::note_allocation(nbytes);
  return tensor_from_storage(std::move(storage), dtype, sizes, strides);
}

TensorBase dense_as(const TensorBase& tensor, ScalarType dtype) {
  if (!tensor.defined() || (tensor.is_contiguous() && tensor.dtype() == dtype)) return tensor;
  TensorBase copy = scratch_tensor(tensor.sizes(), dtype);
  cpu::copy(copy, tensor);
  return copy;
}

}  // namespace at::inline mini::detail
