#pragma once

#include <cstddef>

#include <aten_mini/core/device.h>

// Devices, streams and memory. All of it exists in a build without CUDA too, where `is_available`
// is false, `device_count` is 0, `empty_cache` does nothing, and the rest raises with the reason.
// A Device without an index stands for the current one.

namespace at::inline mini {
class TensorBase;
}

namespace at::inline mini::cuda {

/// Whether the library was built with the CUDA backend.
AT_API bool is_built();
AT_API int device_count();
inline bool is_available() { return device_count() > 0; }

/// Each thread has a current device, which it shares with other users of CUDA.
AT_API DeviceIndex current_device();
AT_API void set_device(Device device);

/// Waits for all work on the device, and raises what its kernels found. See Note [Faults].
AT_API void synchronize(Device device = kCUDA);

/// Names a queue of work on one device, and does not own it.
class AT_API Stream {
 public:
  /// Over a cudaStream_t, which must outlive the tensors made on it. Null is the default stream.
  explicit Stream(void* handle, Device device = kCUDA);

  /// The next of a device's 32 streams, which do not wait for its default stream.
  static Stream from_pool(Device device = kCUDA);

  /// The cudaStream_t.
  void* handle() const { return handle_; }
  Device device() const { return device_; }

  /// Waits for the work queued so far, and raises what the device's kernels found.
  void synchronize() const;
  /// Makes later work on this stream wait for what `other` holds now. The host does not wait.
  void wait_stream(const Stream& other) const;

  friend bool operator==(const Stream&, const Stream&) = default;

 private:
  void* handle_;
  Device device_;
};

inline Stream default_stream(Device device = kCUDA) { return Stream(nullptr, device); }

/// Each thread has a current stream on each device, which takes that thread's operators.
AT_API Stream current_stream(Device device = kCUDA);
/// Leaves the current device as it is.
AT_API void set_current_stream(const Stream& stream);

/// Makes a stream the current one of its device while it lives.
class AT_API StreamGuard {
 public:
  explicit StreamGuard(const Stream& stream);
  StreamGuard(const StreamGuard&) = delete;
  StreamGuard& operator=(const StreamGuard&) = delete;
  ~StreamGuard();

 private:
  Stream previous_;
};

/// Declares that `stream` uses a tensor that was made on another, so that its memory is not reused
/// before that work is done.
AT_API void record_stream(const TensorBase& tensor, const Stream& stream);

/// The bytes that tensors hold, and those together with the cached ones.
AT_API size_t memory_allocated(Device device = kCUDA);
AT_API size_t memory_reserved(Device device = kCUDA);

/// Gives the cached memory of all devices back to the driver.
AT_API void empty_cache();

/// Whether products of float32 may round their factors to TF32, which has 10 bits after the point.
/// At first they may not.
AT_API bool allows_tf32();
AT_API void set_allow_tf32(bool is_allowed);

/// Without caching, each tensor gets a block of its exact size from the driver. That is slow, but
/// lets a sanitizer see stray accesses.
AT_API void set_caching(bool is_on);

}  // namespace at::inline mini::cuda
