#pragma once

#include <cstddef>

#include <aten_mini/core/device.h>
#include <aten_mini/core/function_ref.h>

namespace at::inline mini::detail::gpu {

/// Devices beyond these are not used.
inline constexpr int kMaxDevices = 64;

/// All that the backend asks of the CUDA runtime, so that one file includes CUDA's headers and
/// checks every call. A failure raises. Calls act on the current device.
class Runtime {
 public:
  /// Of the CUDA that this build is for, such as 13.
  virtual int major_version() = 0;
  virtual int device_count() = 0;
  virtual int device() = 0;
  virtual void set_device(int index) = 0;
  /// Makes a device current for the calls that follow. Returns the one to restore, or -1.
  virtual int enter_device(int index) = 0;
  /// For destructors. What breaks this call also breaks the next one, which reports it.
  virtual void restore_device(int index) noexcept = 0;
  virtual void synchronize_device() = 0;

  /// Null if the device has no room.
  virtual void* allocate(size_t nbytes) = 0;
  virtual void free(void* data) = 0;
  /// Host memory that kernels on all devices reach at the same address. It is never freed.
  virtual void* allocate_mapped(size_t nbytes) = 0;
  /// Queues a copy between any two places.
  virtual void copy(void* to, const void* from, size_t nbytes, void* stream) = 0;

  /// Where this thread keeps the cudaStream_t that is current on a device.
  virtual void*& current_stream(int device) = 0;
  virtual void* create_stream() = 0;
  virtual void synchronize_stream(void* stream) = 0;
  /// Makes `waiter` wait for the work now in `stream`. The current device stays as it is.
  virtual void order(void* stream, int device, void* waiter, int waiter_device) = 0;

  virtual void* create_event() = 0;
  virtual void destroy_event(void* event) noexcept = 0;
  virtual void record_event(void* event, void* stream) = 0;
  /// Without waiting. After a failure of the device, all have.
  virtual bool has_passed(void* event) noexcept = 0;
  /// One that was never recorded is no obstacle.
  virtual void wait_for_event(void* stream, void* event) = 0;

  /// Makes a graph, ready to launch, of what `work` queues on the stream that it is given.
  virtual void* record_graph(FunctionRef<void(void* stream)> work) = 0;
  virtual void launch_graph(void* graph, void* stream) = 0;
  /// A launch that is under way still ends.
  virtual void destroy_graph(void* graph) noexcept = 0;

  /// Raises for the cudaError_t of a failed launch.
  virtual void fail_launch(int status) = 0;

 protected:
  ~Runtime() = default;
};

/// Null if CUDA cannot be used, and then `reason` says why. The first call loads the driver.
Runtime* find_runtime(const char** reason);

/// Raises with the reason if CUDA cannot be used.
Runtime& runtime();

/// The index of a CUDA device that exists.
DeviceIndex index_of(Device device);

}  // namespace at::inline mini::detail::gpu
