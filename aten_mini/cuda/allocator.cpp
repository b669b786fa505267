// The caching allocator. A block belongs to the stream on which it was first asked for. Work on one
// stream runs in order, so a freed block can serve that stream again at once, though kernels that
// use it are still queued.

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cuda/allocator.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/run_queue.h>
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

/// CUDA's `cudaStreamPerThread`, which is another stream in each thread.
bool is_per_thread(const void* stream) { return reinterpret_cast<uintptr_t>(stream) == 2; }

/// Tells the streams of a device apart. A stream's address is even.
uintptr_t identity_of(void* stream) {
  static constinit std::atomic<uintptr_t> threads = 0;
  if (!is_per_thread(stream)) return reinterpret_cast<uintptr_t>(stream);
  static thread_local const uintptr_t own = 2 * ++threads + 1;
  return own;
}

class DeviceCache {
 public:
  explicit DeviceCache(Device device) : device_(device) {}

  void* allocate(size_t nbytes) {
    void* stream = runtime().current_stream(device_.index());
    const std::lock_guard lock(mutex_);
    Bin& bin = bins_[{identity_of(stream), size_class(nbytes)}];
    if (bin.first == nullptr && doubtful_bytes_ >= kMostDoubtfulBytes) clear_doubts();
    Block* block = is_caching ? bin.first : nullptr;
    if (block == nullptr) {
      block = &grow(nbytes, stream, is_caching ? &bin : nullptr);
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
    const bool is_clear = block.bin != nullptr && !block.has_foreign_use && wait_for_guests(block);
    Bin& bin = is_clear ? *block.bin : doubtful_;
    if (!is_clear) doubtful_bytes_ += std::max(block.size, kMostDoubtfulBytes / 256);
    block.next = std::exchange(bin.first, &block);
  }

  void record_stream(void* data, const cuda::Stream& stream) {
    const std::lock_guard lock(mutex_);
    Block& block = blocks_.at(data);
    const auto owner = bins_.find({identity_of(stream.handle()), block.size});
    if (stream.device() == device_ && owner != bins_.end() && &owner->second == block.bin) return;
    if (std::ranges::count(block.guests, stream) == 0) block.guests.push_back(stream);
    // The thread that frees the block may be unable to name either stream.
    block.has_foreign_use |= is_per_thread(stream.handle()) || is_per_thread(block.stream);
  }

  void note_foreign_use(void* data) {
    const std::lock_guard lock(mutex_);
    blocks_.at(data).has_foreign_use = true;
  }

  void* allocate_lasting(size_t nbytes) {
    const std::lock_guard lock(mutex_);
    const Block& block = grow(nbytes, nullptr, nullptr);
    allocated_ += block.size;
    return block.data;
  }

  void free_lasting(void* data) noexcept {
    deallocate(data);
    try {
      const std::lock_guard lock(mutex_);
      clear_doubts();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the block stays among the doubtful ones
    }
  }

  void release_cached() {
    const std::lock_guard lock(mutex_);
    release_bins();
  }

  size_t allocated() const { return allocated_; }
  size_t reserved() const { return reserved_; }

 private:
  /// Clearing doubts makes the host wait, so it is done for many blocks at once.
  static constexpr size_t kMostDoubtfulBytes = 64 << 20;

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
    bool has_foreign_use = false;
  };

  /// Without a bin, it has the exact size.
  Block& grow(size_t nbytes, void* stream, Bin* bin) {
    const cuda::DeviceGuard guard(device_);
    if (!is_caching) release_bins();
    size_t size = bin != nullptr ? size_class(nbytes) : nbytes;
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
          blocks_.emplace(data, Block{data, size, stream, is_odd ? nullptr : bin}).first->second;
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

  /// Waits for the device. Then each doubtful block goes back to its bin, or to the driver.
  void clear_doubts() {
    const cuda::DeviceGuard guard(device_);
    runtime().synchronize_device();
    while (Block* block = doubtful_.first) {
      for (; !block->guests.empty(); block->guests.pop_back()) {
        const cuda::DeviceGuard elsewhere(block->guests.back().device());
        runtime().synchronize_device();
      }
      doubtful_.first = block->next;
      block->has_foreign_use = false;
      block->bin != nullptr ? void(block->next = std::exchange(block->bin->first, block))
                            : release(*block);
    }
    doubtful_bytes_ = 0;
  }

  void release_bins() {
    if (reserved_ == allocated_) return;
    const cuda::DeviceGuard guard(device_);
    clear_doubts();
    for (auto& [key, bin] : bins_) {
      while (bin.first != nullptr) release(*std::exchange(bin.first, bin.first->next));
    }
  }

  void release(const Block& block) {
    void* data = block.data;
    reserved_ -= block.size;
    blocks_.erase(data);
    runtime().free(data);
  }

  Device device_;
  std::mutex mutex_;
  std::unordered_map<void*, Block> blocks_;
  /// By stream and size.
  std::map<std::pair<uintptr_t, size_t>, Bin> bins_;
  /// Free blocks that can serve again, if at all, only when the device has been idle.
  Bin doubtful_;
  size_t doubtful_bytes_ = 0;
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
    Lender* lender = Lender::current();
    if (void* lent = lender != nullptr ? lender->lend(nbytes) : nullptr) return lent;
    void* data = cache_of(device.index()).allocate(nbytes);
    if (lender != nullptr) lender->note(data, nbytes);
    return data;
  }
  void deallocate(void* data, size_t /*nbytes*/, Device device) noexcept override {
    Lender* lender = Lender::current();
    if (lender == nullptr || !lender->take_back(data)) cache_of(device.index()).deallocate(data);
  }
  void copy(void* to, const void* from, size_t nbytes, Device device) override {
    const cuda::DeviceGuard guard(device);
    const cuda::Stream stream = cuda::current_stream(device);
    if (Lender::current() == nullptr)
      cache_of(device.index()).record_stream(const_cast<void*>(from), stream);
    runtime().copy(to, from, nbytes, stream.handle());
  }
};

constinit CudaAllocator allocator;

}  // namespace

Lender*& Lender::current() {
  static thread_local Lender* lender = nullptr;
  return lender;
}

void note_foreign_use(const TensorBase& tensor) {
  const Storage& storage = tensor.storage();
  if (!tensor.is_cuda() || storage.is_borrowed() || storage.data() == nullptr) return;
  cache_of(tensor.device().index()).note_foreign_use(storage.data());
}

Storage lasting_storage(size_t nbytes, Device device) {
  struct Owner {
    ~Owner() {
      if (data != nullptr) cache.free_lasting(data);
    }

    DeviceCache& cache;
    void* data = nullptr;
  };
  const Device resolved(kCUDA, index_of(device));
  auto owner = std::unique_ptr<Owner>(new Owner{cache_of(resolved.index())});
  void* data = owner->data = nbytes > 0 ? owner->cache.allocate_lasting(nbytes) : nullptr;
  const auto release = [](void* context) { delete static_cast<Owner*>(context); };
  return Storage::borrow(data, nbytes, resolved, release, owner.release());
}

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
