#include <cuda_runtime_api.h>

#include <memory>

#include <aten_mini/core/check.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

/// The runtime also keeps a failure as the thread's last error, where other code would find it.
void forget_error() { static_cast<void>(cudaGetLastError()); }

void check_call(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  forget_error();
  fail(call, " failed: ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

cudaStream_t as_stream(void* handle) { return static_cast<cudaStream_t>(handle); }

class CudaRuntime final : public Runtime {
 public:
  CudaRuntime() {
    status_ = cudaGetDeviceCount(&count_);
    if (status_ == cudaSuccess && count_ == 0) status_ = cudaErrorNoDevice;
    forget_error();
  }

  /// Null if nothing is wrong.
  const char* obstacle() const {
    if (status_ == cudaErrorInsufficientDriver) {
      return "the NVIDIA driver is missing, or older than this build's CUDA runtime";
    }
    return status_ == cudaSuccess ? nullptr : cudaGetErrorString(status_);
  }

  int device_count() override { return count_ < kMaxDevices ? count_ : kMaxDevices; }
  int device() override {
    int index = 0;
    check_call(cudaGetDevice(&index), "cudaGetDevice");
    return index;
  }
  void set_device(int index) override { check_call(cudaSetDevice(index), "cudaSetDevice"); }
  void restore_device(int index) noexcept override {
    if (cudaSetDevice(index) != cudaSuccess) forget_error();
  }
  void synchronize_device() override {
    check_call(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  }

  void* allocate(size_t nbytes) override {
    void* data = nullptr;
    const cudaError_t status = cudaMalloc(&data, nbytes);
    if (status == cudaErrorMemoryAllocation) {
      forget_error();
      return nullptr;
    }
    check_call(status, "cudaMalloc");
    return data;
  }
  void free(void* data) override { check_call(cudaFree(data), "cudaFree"); }
  void* allocate_mapped(size_t nbytes) override {
    void* data = nullptr;
    check_call(cudaHostAlloc(&data, nbytes, cudaHostAllocMapped | cudaHostAllocPortable),
               "cudaHostAlloc");
    return data;
  }
  void copy(void* to, const void* from, size_t nbytes, void* stream) override {
    check_call(cudaMemcpyAsync(to, from, nbytes, cudaMemcpyDefault, as_stream(stream)),
               "cudaMemcpyAsync");
  }

  void*& current_stream(int device) override {
    static thread_local void* streams[kMaxDevices] = {};
    return streams[device];
  }
  void* create_stream() override {
    cudaStream_t stream = nullptr;
    check_call(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
    return stream;
  }
  void synchronize_stream(void* stream) override {
    check_call(cudaStreamSynchronize(as_stream(stream)), "cudaStreamSynchronize");
  }

  /// An event belongs to the device of the stream that records it, and the handle of a default
  /// stream means the current device's. An event may be destroyed while it is waited for.
  void order(void* stream, int device, void* waiter, int waiter_device) override {
    const cuda::DeviceGuard recording(Device(kCUDA, static_cast<DeviceIndex>(device)));
    cudaEvent_t event = nullptr;
    check_call(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreate");
    std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> owner(event, cudaEventDestroy);
    check_call(cudaEventRecord(event, as_stream(stream)), "cudaEventRecord");
    const cuda::DeviceGuard waiting(Device(kCUDA, static_cast<DeviceIndex>(waiter_device)));
    check_call(cudaStreamWaitEvent(as_stream(waiter), event, 0), "cudaStreamWaitEvent");
    check_call(cudaEventDestroy(owner.release()), "cudaEventDestroy");
  }

  void fail_launch(int status) override {
    check_call(static_cast<cudaError_t>(status), "cudaLaunchKernel");
  }

 private:
  cudaError_t status_;
  int count_ = 0;
};

}  // namespace

Runtime* find_runtime(const char** reason) {
  static CudaRuntime instance;
  *reason = instance.obstacle();
  return *reason == nullptr ? &instance : nullptr;
}

}  // namespace detail::gpu

bool cuda::is_built() { return true; }

}  // namespace at::inline mini
