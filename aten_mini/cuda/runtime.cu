#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <memory>
#include <mutex>
#include <shared_mutex>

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

/// Whether the process has started on a device. Only the driver can tell without doing so.
bool has_context(int device) {
  static const auto get_state = [] {
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
    return reinterpret_cast<int (*)(int, unsigned*, int*)>(
        driver != nullptr ? dlsym(driver, "cuDevicePrimaryCtxGetState") : nullptr);
  }();
  unsigned flags = 0;
  int is_active = 0;
  return get_state == nullptr || get_state(device, &flags, &is_active) != 0 || is_active != 0;
}

/// Making a device current makes a context on it, which takes time and much of its memory. So a
/// thread does not go back to a device that has none, and only says that it has.
struct Debt {
  int owed = -1;
  /// The device that is really current.
  int actual = -1;
};

thread_local Debt debt;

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

  int major_version() override { return CUDART_VERSION / 1000; }
  int device_count() override { return count_ < kMaxDevices ? count_ : kMaxDevices; }
  int device() override {
    int index = 0;
    check_call(cudaGetDevice(&index), "cudaGetDevice");
    if (index != debt.actual) debt = {};  // another library has chosen a device since
    return debt.owed >= 0 ? debt.owed : index;
  }
  void set_device(int index) override {
    debt = {};
    check_call(cudaSetDevice(index), "cudaSetDevice");
  }
  int enter_device(int index) override {
    const int previous = device();
    if (previous != index || debt.owed >= 0) set_device(index);
    return previous == index ? -1 : previous;
  }
  void restore_device(int index) noexcept override {
    debt = {};
    if (!has_context(index)) debt.owed = index;
    if ((debt.owed >= 0 ? cudaGetDevice(&debt.actual) : cudaSetDevice(index)) != cudaSuccess)
      forget_error();
  }
  void synchronize_device() override {
    const std::shared_lock lock(recording_);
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
  void free(void* data) override {
    const std::shared_lock lock(recording_);
    check_call(cudaFree(data), "cudaFree");
  }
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
    const auto destroy = [this](void* made) { destroy_event(made); };
    const std::unique_ptr<void, decltype(destroy)> event(create_event(), destroy);
    record_event(event.get(), stream);
    const cuda::DeviceGuard waiting(Device(kCUDA, static_cast<DeviceIndex>(waiter_device)));
    wait_for_event(waiter, event.get());
  }

  void* create_event() override {
    cudaEvent_t event = nullptr;
    check_call(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreate");
    return event;
  }
  void destroy_event(void* event) noexcept override {
    if (cudaEventDestroy(static_cast<cudaEvent_t>(event)) != cudaSuccess) forget_error();
  }
  void record_event(void* event, void* stream) override {
    check_call(cudaEventRecord(static_cast<cudaEvent_t>(event), as_stream(stream)),
               "cudaEventRecord");
  }
  bool has_passed(void* event) noexcept override {
    const cudaError_t status = cudaEventQuery(static_cast<cudaEvent_t>(event));
    if (status != cudaSuccess) forget_error();
    return status != cudaErrorNotReady;
  }
  void wait_for_event(void* stream, void* event) override {
    check_call(cudaStreamWaitEvent(as_stream(stream), static_cast<cudaEvent_t>(event), 0),
               "cudaStreamWaitEvent");
  }

  /// The default stream cannot be recorded, and any other may be in use. So each device has a
  /// stream for this alone. In the relaxed mode, other threads may allocate meanwhile.
  void* record_graph(FunctionRef<void(void*)> work) override {
    const std::lock_guard lock(recording_);
    void*& stream = recording_streams_[device()];
    if (stream == nullptr) stream = create_stream();
    check_call(cudaStreamBeginCapture(as_stream(stream), cudaStreamCaptureModeRelaxed),
               "cudaStreamBeginCapture");
    cudaGraph_t graph = nullptr;
    try {
      work(stream);
    } catch (...) {
      if (cudaStreamEndCapture(as_stream(stream), &graph) == cudaSuccess)
        static_cast<void>(cudaGraphDestroy(graph));
      forget_error();
      throw;
    }
    check_call(cudaStreamEndCapture(as_stream(stream), &graph), "cudaStreamEndCapture");
    const std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)> owner(graph, cudaGraphDestroy);
    cudaGraphExec_t ready = nullptr;
    check_call(cudaGraphInstantiateWithFlags(&ready, graph, 0), "cudaGraphInstantiate");
    return ready;
  }
  void launch_graph(void* graph, void* stream) override {
    check_call(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph), as_stream(stream)),
               "cudaGraphLaunch");
  }
  void destroy_graph(void* graph) noexcept override {
    if (cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(graph)) != cudaSuccess) forget_error();
  }

  void fail_launch(int status) override {
    check_call(static_cast<cudaError_t>(status), "cudaLaunchKernel");
  }

 private:
  cudaError_t status_;
  int count_ = 0;
  /// Waiting for a whole device would spoil a recording on it.
  std::shared_mutex recording_;
  void* recording_streams_[kMaxDevices] = {};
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
