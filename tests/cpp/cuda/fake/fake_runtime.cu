// Compiled as C++, against the toolkit's own declarations.

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "fake_runtime.h"

struct CUstream_st {
  void run_until(size_t count) {
    while (finished < count) {
      queue.front()();
      queue.pop_front();
      ++finished;
    }
  }
  size_t queued() const { return finished + queue.size(); }
  void drain() { run_until(queued()); }

  int device;
  std::deque<std::function<void()>> queue = {};
  size_t finished = 0;
};

struct CUevent_st {
  int device;
  CUstream_st* stream = nullptr;
  size_t position = 0;
};

namespace {

constexpr int kDevices = 2;

struct State {
  std::mutex mutex;
  /// The default streams come first.
  std::deque<CUstream_st> streams = {{0}, {1}};
  std::map<const void*, size_t> blocks;
  size_t used = 0;
  size_t capacity = size_t{1} << 32;
  bool refuses_launch = false;
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

thread_local int current = 0;

CUstream_st& find(cudaStream_t handle) {
  const bool is_default = handle == nullptr || handle == cudaStreamLegacy;
  return is_default ? state().streams[current] : *handle;
}

}  // namespace

fake_cuda::Counts& fake_cuda::counts() {
  static Counts counts = {};
  return counts;
}

void fake_cuda::set_capacity(size_t nbytes) { state().capacity = nbytes; }
void fake_cuda::refuse_next_launch() { state().refuses_launch = true; }

int fake_cuda::launch(void* handle, std::function<void()> work) {
  const std::lock_guard lock(state().mutex);
  if (std::exchange(state().refuses_launch, false)) return cudaErrorLaunchOutOfResources;
  CUstream_st& stream = find(static_cast<cudaStream_t>(handle));
  if (stream.device != current) return cudaErrorInvalidResourceHandle;
  stream.queue.push_back(std::move(work));
  ++counts().launches;
  ++counts().launches_on[current];
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t /*error*/) { return "cudaErrorOfTheFake"; }
const char* cudaGetErrorString(cudaError_t /*error*/) { return "the fake runtime refused"; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = kDevices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= kDevices) return cudaErrorInvalidDevice;
  current = device;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const std::lock_guard lock(state().mutex);
  for (CUstream_st& stream : state().streams) {
    if (stream.device == current) stream.drain();
  }
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, size_t nbytes) {
  const std::lock_guard lock(state().mutex);
  if (state().used + nbytes > state().capacity || posix_memalign(data, 256, nbytes) != 0) {
    return cudaErrorMemoryAllocation;
  }
  state().used += state().blocks[*data] = nbytes;
  ++fake_cuda::counts().allocations;
  return cudaSuccess;
}

cudaError_t cudaFree(void* data) {
  const std::lock_guard lock(state().mutex);
  const auto block = state().blocks.extract(data);
  if (block.empty()) return cudaErrorInvalidValue;
  state().used -= block.mapped();
  ++fake_cuda::counts().frees;
  std::free(data);
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** data, size_t nbytes, unsigned /*flags*/) {
  *data = std::malloc(nbytes);
  return cudaSuccess;
}

/// Treats all host memory as page-locked, for which nothing is staged.
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t nbytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  const std::lock_guard lock(state().mutex);
  find(stream).queue.emplace_back([=] { std::memcpy(to, from, nbytes); });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const std::lock_guard lock(state().mutex);
  *stream = &state().streams.emplace_back(CUstream_st{current});
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard lock(state().mutex);
  find(stream).drain();
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st{current};
  ++fake_cuda::counts().live_events;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  --fake_cuda::counts().live_events;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  const std::lock_guard lock(state().mutex);
  CUstream_st& stream = find(handle);
  if (stream.device != event->device) return cudaErrorInvalidResourceHandle;
  event->stream = &stream;
  event->position = stream.queued();
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const std::lock_guard lock(state().mutex);
  find(stream).queue.emplace_back([seen = *event] { seen.stream->run_until(seen.position); });
  return cudaSuccess;
}
