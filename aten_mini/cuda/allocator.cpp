// The caching allocator. A block belongs to the stream on which it was first asked for. Work on one
// stream runs in order, so a freed block can serve that stream again at once, though kernels that
// use it are still queued.

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

constinit std::atomic<bool> is_caching = true;

/// Eight sizes to each doubling, so that similar requests share blocks and waste at most an eighth.
size_t size_class(size_t nbytes) {
  const size_t step = std::max<size_t>(std::bit_floor(nbytes) / 8, 512);
  return (nbytes + step - 1) / step * step;
}

class DeviceCache {
 public:
  explicit DeviceCache(Device device) : device_(device) {}

  void* allocate(size_t nbytes) {
    void* stream = runtime().current_stream(device_.index());
    const std::lock_guard lock(mutex_);
    Bin& bin = bins_[{stream, size_class(nbytes)}];
    Block* block = is_caching ? bin.first : nullptr;
    if (block == nullptr) {
      block = &grow(nbytes, stream, bin);
    } else {
      bin.first = block->next;
    }
    allocated_ += block->size;
    return block->data;
  }

  void deallocate(void* data) noexcept {
    const std::lock_guard lock(mutex_);
    Block& block = blocks_.find(data)->second;
    allocated_ -= block.size;
    Bin& bin = block.bin != nullptr && wait_for_guests(block) ? *block.bin : unusable_;
    block.next = std::exchange(bin.first, &block);
  }

  void record_stream(void* data, const cuda::Stream& stream) {
    const std::lock_guard lock(mutex_);
    Block& block = blocks_.at(data);
    const bool is_owner = stream.device() == device_ && stream.handle() == block.stream;
    if (!is_owner && std::ranges::count(block.guests, stream) == 0) block.guests.push_back(stream);
  }

  void release_cached() {
    const std::lock_guard lock(mutex_);
    release_bins();
  }

  size_t allocated() const { return allocated_; }
  size_t reserved() const { return reserved_; }

 private:
  struct Block;
  /// A list of free blocks, linked through the blocks so that freeing allocates nothing.
  struct Bin {
    Block* first = nullptr;
  };
  struct Block {
    void* data;
    size_t size;
    void* stream;
    /// Null for a block of an odd size, which serves once.
    Bin* bin;
    Block* next = nullptr;
    /// The other streams that use it.
    std::vector<cuda::Stream> guests = {};
  };

  Block& grow(size_t nbytes, void* stream, Bin& bin) {
    const cuda::DeviceGuard guard(device_);
    if (!is_caching) release_bins();
    size_t size = is_caching ? size_class(nbytes) : nbytes;
    void* data = runtime().allocate(size);
    if (data == nullptr) {
      release_bins();
      data = runtime().allocate(size);
    }
    if (data == nullptr && nbytes < size) data = runtime().allocate(size = nbytes);
    const bool is_odd = size != size_class(nbytes);
    check<OutOfMemoryError>(data != nullptr, device_, " is out of memory: ", nbytes,
                            " bytes were asked for, and tensors hold ", allocated());
    try {
      Block& block =
          blocks_.emplace(data, Block{data, size, stream, is_odd ? nullptr : &bin}).first->second;
      reserved_ += size;
      return block;
    } catch (...) {
      runtime().free(data);
      throw;
    }
  }

  /// Puts the block's next use after the work of its guests, and tells whether that succeeded.
  bool wait_for_guests(Block& block) const noexcept {
    try {
      for (; !block.guests.empty(); block.guests.pop_back()) {
        cuda::Stream(block.stream, device_).wait_stream(block.guests.back());
      }
      return true;
    } catch (...) {
      return false;
    }
  }

  void release_bins() {
    if (reserved_ == allocated_) return;
    const cuda::DeviceGuard guard(device_);
    runtime().synchronize_device();
    for (auto& [key, bin] : bins_) release(bin);
    release(unusable_);
  }

  void release(Bin& bin) {
    while (Block* block = bin.first) {
      for (const cuda::Stream& guest : block->guests) {
        const cuda::DeviceGuard guard(guest.device());
        runtime().synchronize_device();
      }
      void* data = block->data;
      bin.first = block->next;
      reserved_ -= block->size;
      blocks_.erase(data);
      runtime().free(data);
    }
  }

  Device device_;
  std::mutex mutex_;
  std::unordered_map<void*, Block> blocks_;
  /// By stream and size.
  std::map<std::pair<void*, size_t>, Bin> bins_;
  /// Free blocks that can only go back to the driver.
  Bin unusable_;
  std::atomic<size_t> allocated_ = 0;
  std::atomic<size_t> reserved_ = 0;
};

/// Made on first use and never destroyed: tensors may outlive static destructors.
constinit std::atomic<DeviceCache*> caches[kMaxDevices] = {};

DeviceCache& cache_of(DeviceIndex index) {
  DeviceCache* cache = caches[index].load();
  if (cache != nullptr) return *cache;
  auto* made = new DeviceCache(Device(kCUDA, index));
  if (caches[index].compare_exchange_strong(cache, made)) return *made;
  delete made;
  return *cache;
}

class CudaAllocator final : public Allocator {
 public:
  Device resolve(Device requested) override { return {kCUDA, index_of(requested)}; }
  void* allocate(size_t nbytes, Device device) override {
    return cache_of(device.index()).allocate(nbytes);
  }
  void deallocate(void* data, size_t /*nbytes*/, Device device) noexcept override {
    cache_of(device.index()).deallocate(data);
  }
  void copy(void* to, const void* from, size_t nbytes, Device device) override {
    const cuda::DeviceGuard guard(device);
    const cuda::Stream stream = cuda::current_stream(device);
    cache_of(device.index()).record_stream(const_cast<void*>(from), stream);
    runtime().copy(to, from, nbytes, stream.handle());
  }
};

constinit CudaAllocator allocator;

}  // namespace
}  // namespace detail::gpu

Allocator& detail::cuda_allocator() {
  gpu::runtime();  // raises if CUDA cannot be used
  return gpu::allocator;
}

void cuda::record_stream(const TensorBase& tensor, const Stream& stream) {
  check(tensor.is_cuda(), "record_stream: the tensor must be on CUDA, got ", tensor.device());
  const Storage& storage = tensor.storage();
  if (storage.is_borrowed() || storage.data() == nullptr) return;
  detail::gpu::cache_of(tensor.device().index()).record_stream(storage.data(), stream);
}

size_t cuda::memory_allocated(Device device) {
  return detail::gpu::cache_of(detail::gpu::index_of(device)).allocated();
}

size_t cuda::memory_reserved(Device device) {
  return detail::gpu::cache_of(detail::gpu::index_of(device)).reserved();
}

void cuda::set_caching(bool is_on) { detail::gpu::is_caching = is_on; }

void cuda::empty_cache() {
  for (const auto& slot : detail::gpu::caches) {
    if (detail::gpu::DeviceCache* cache = slot.load()) cache->release_cached();
  }
}

}  // namespace at::inline mini
