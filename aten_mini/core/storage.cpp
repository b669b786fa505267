#include <new>

#include <aten_mini/core/activity.h>
#include <aten_mini/core/check.h>
#include <aten_mini/core/host_pool.h>
#include <aten_mini/core/storage.h>

namespace at::inline mini {
namespace {

/// Where a storage without bytes points. Kernels add offsets to the address of an empty tensor,
/// which is undefined for a null pointer.
void* no_data(Device device) {
  alignas(kStoragePadding) static char padding[kStoragePadding];
  return device.is_cpu() ? padding : nullptr;
}

// CPU storages go straight to the pool that their allocator would use.
AT_INLINE void* allocate_data(Allocator& allocator, size_t nbytes, Device device) {
  if (nbytes == 0 || device.is_meta()) return no_data(device);
  void* data = device.is_cpu() ? detail::allocate_pooled(nbytes + kStoragePadding)
                               : allocator.allocate(nbytes, device);
  ActivityScope::note_allocation(nbytes);
  return data;
}

}  // namespace

// Delegating makes the destructor run if the data cannot be allocated.
Storage::Storage(size_t nbytes, Device device) : Storage() {
  check<OutOfMemoryError>(static_cast<int64_t>(nbytes) >= 0, "a storage must be below 2^63 bytes");
  Allocator& allocator = device.is_cpu() ? detail::host_allocator : allocator_for(device.type());
  const Device resolved = device.is_cpu() ? Device(kCPU) : allocator.resolve(device);
  block_ = new (detail::allocate_pooled(sizeof(Block))) Block;
  block_->allocator = &allocator;
  block_->device = resolved;
  block_->data = allocate_data(allocator, nbytes, resolved);
  block_->nbytes = nbytes;
  ActivityScope::note_size(block_, nbytes);
}

Storage Storage::borrow(void* data, size_t nbytes, Device device, Deleter deleter, void* context,
                        bool read_only) {
  Storage storage;
  try {
    device = allocator_for(device.type()).resolve(device);
    storage.block_ = new (detail::allocate_pooled(sizeof(Block))) Block;
  } catch (...) {
    if (deleter != nullptr) deleter(context);
    throw;
  }
  Block& block = *storage.block_;
  block.data = data == nullptr && nbytes == 0 ? no_data(device) : data;
  block.nbytes = nbytes;
  block.deleter = deleter;
  block.context = context;
  block.device = device;
  block.read_only = read_only;
  return storage;
}

void Storage::check_can_reserve(size_t nbytes) const {
  if (nbytes <= block_->nbytes) return;
  check(!is_borrowed(), "a storage of ", block_->nbytes, " bytes of foreign memory cannot grow to ",
        nbytes);
  check(!block_->pins.is_in_use(), "a storage of ", block_->nbytes, " bytes cannot grow to ",
        nbytes, " while an exported array or another thread uses it");
}

void Storage::reserve(size_t nbytes) const {
  if (nbytes <= block_->nbytes) return;
  check_can_reserve(nbytes);
  Storage grown(nbytes, block_->device);
  if (block_->nbytes != 0 && !block_->device.is_meta()) {
    block_->allocator->copy(grown.data(), block_->data, block_->nbytes, block_->device);
  }
  std::swap(block_->data, grown.block_->data);
  std::swap(block_->nbytes, grown.block_->nbytes);
  ActivityScope::note_size(grown.block_, 0);
  ActivityScope::note_size(block_, nbytes);
}

void Storage::destroy(Block* block) noexcept {
  ActivityScope::note_size(block, 0);
  if (block->allocator == nullptr) {
    if (block->deleter != nullptr) block->deleter(block->context);
  } else if (block->nbytes != 0 && !block->device.is_meta()) {
    if (block->device.is_cpu()) {
      detail::free_pooled(block->data, block->nbytes + kStoragePadding);
    } else {
      block->allocator->deallocate(block->data, block->nbytes, block->device);
    }
  }
  detail::free_pooled(block, sizeof(Block));
}

}  // namespace at::inline mini
