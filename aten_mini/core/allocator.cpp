#include <atomic>
#include <cstring>

#include <aten_mini/core/allocator.h>
#include <aten_mini/core/check.h>
#include <aten_mini/core/host_memory.h>

namespace at::inline mini {
namespace {

class CpuAllocator final : public Allocator {
 public:
  void* allocate(size_t nbytes, Device /*device*/) override {
    return detail::allocate_host(nbytes + kStoragePadding);
  }
  void deallocate(void* data, size_t nbytes, Device /*device*/) noexcept override {
    detail::free_host(data, nbytes + kStoragePadding);
  }
  void copy(void* to, const void* from, size_t nbytes, Device /*device*/) override {
    std::memcpy(to, from, nbytes);
  }
};

class MetaAllocator final : public Allocator {
 public:
  void* allocate(size_t /*nbytes*/, Device /*device*/) override { return nullptr; }
  void deallocate(void* /*data*/, size_t /*nbytes*/, Device /*device*/) noexcept override {}
  void copy(void* /*to*/, const void* /*from*/, size_t /*nbytes*/, Device /*device*/) override {}
};

constinit CpuAllocator cpu_allocator;
constinit MetaAllocator meta_allocator;
constinit std::atomic<Allocator*> private_use_allocator{nullptr};

}  // namespace

constinit Allocator& detail::host_allocator = cpu_allocator;

Allocator& allocator_for(DeviceType type) {
  if (type == kCPU) return cpu_allocator;
  if (type == kMeta) return meta_allocator;
  if (type == kCUDA) return detail::cuda_allocator();
  check(type == kPrivateUse1, "an undefined tensor has no device");
  Allocator* allocator = private_use_allocator.load();
  check(allocator != nullptr, "no backend has supplied an allocator for the device ", type);
  return *allocator;
}

void set_private_use_allocator(Allocator& allocator) {
  Allocator* present = nullptr;
  private_use_allocator.compare_exchange_strong(present, &allocator);
  check(present == nullptr || present == &allocator, "the device ", kPrivateUse1,
        " already has another allocator");
}

}  // namespace at::inline mini
