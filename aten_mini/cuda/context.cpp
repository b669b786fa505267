#include <atomic>
#include <mutex>

#include <aten_mini/core/check.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/launch.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

struct StreamPool {
  static constexpr unsigned kSize = 32;

  std::mutex mutex;
  void* handles[kSize] = {};
  unsigned taken = 0;
};

constinit std::atomic<bool> is_tf32_allowed = false;
constinit StreamPool stream_pools[kMaxDevices];

}  // namespace

Runtime& runtime() {
  const char* reason = nullptr;
  Runtime* found = find_runtime(&reason);
  if (found == nullptr) fail("the device cuda is not available: ", reason);
  return *found;
}

DeviceIndex index_of(Device device) {
  check<ValueError>(device.is_cuda(), "expected a CUDA device, got ", device);
  Runtime& api = runtime();
  const int index = device.has_index() ? device.index() : api.device();
  const int count = api.device_count();
  check(index < count, "there is no device cuda:", index, "; the last is cuda:", count - 1);
  return static_cast<DeviceIndex>(index);
}

int enter_device(Device device) { return runtime().enter_device(index_of(device)); }

void restore_device(int previous) noexcept {
  const char* reason = nullptr;
  if (previous >= 0) find_runtime(&reason)->restore_device(previous);
}

}  // namespace detail::gpu

namespace cuda {

using detail::gpu::index_of;
using detail::gpu::raise_faults;
using detail::gpu::runtime;

bool allows_tf32() { return detail::gpu::is_tf32_allowed; }
void set_allow_tf32(bool is_allowed) { detail::gpu::is_tf32_allowed = is_allowed; }

int device_count() {
  const char* reason = nullptr;
  detail::gpu::Runtime* found = detail::gpu::find_runtime(&reason);
  return found == nullptr ? 0 : found->device_count();
}

DeviceIndex current_device() { return index_of(kCUDA); }

void set_device(Device device) { runtime().set_device(index_of(device)); }

void synchronize(Device device) {
  const DeviceGuard guard(device);
  runtime().synchronize_device();
  raise_faults(index_of(device));
}

Stream::Stream(void* handle, Device device) : handle_(handle), device_(kCUDA, index_of(device)) {}

Stream Stream::from_pool(Device device) {
  const DeviceGuard guard(device);
  detail::gpu::StreamPool& pool = detail::gpu::stream_pools[index_of(device)];
  const std::lock_guard lock(pool.mutex);
  void*& handle = pool.handles[pool.taken++ % detail::gpu::StreamPool::kSize];
  if (handle == nullptr) handle = runtime().create_stream();
  return Stream(handle, device);
}

void Stream::synchronize() const {
  const DeviceGuard guard(device_);
  runtime().synchronize_stream(handle_);
  raise_faults(device_.index());
}

void Stream::wait_stream(const Stream& other) const {
  if (other == *this) return;
  runtime().order(other.handle_, other.device_.index(), handle_, device_.index());
}

Stream current_stream(Device device) {
  return Stream(runtime().current_stream(index_of(device)), device);
}

void set_current_stream(const Stream& stream) {
  runtime().current_stream(stream.device().index()) = stream.handle();
}

StreamGuard::StreamGuard(const Stream& stream) : previous_(current_stream(stream.device())) {
  set_current_stream(stream);
}

StreamGuard::~StreamGuard() { set_current_stream(previous_); }

}  // namespace cuda
}  // namespace at::inline mini
