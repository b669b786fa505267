// Compiled as C++, against the toolkit's own declarations.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "fake_runtime.h"

struct CUgraph_st {
  std::vector<std::function<void()>> nodes;
  bool is_spoilt = false;
};

struct CUgraphExec_st {
  int device;
  std::vector<std::function<void()>> nodes;
};

struct CUstream_st {
  void add(std::function<void()> work) {
    recording ? recording->nodes.push_back(std::move(work)) : queue.push_back(std::move(work));
  }
  /// For a call that a recording does not allow.
  bool spoil() { return recording && (recording->is_spoilt = true); }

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
  std::optional<CUgraph_st> recording = {};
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
  bool spoils_recording = false;
  bool has_context[kDevices] = {};
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

thread_local int current = 0;

CUstream_st& find(cudaStream_t handle) {
  state().has_context[current] = true;
  if (handle == cudaStreamPerThread) {
    static thread_local CUstream_st* own[kDevices] = {};
    if (own[current] == nullptr) own[current] = &state().streams.emplace_back(CUstream_st{current});
    return *own[current];
  }
  const bool is_default = handle == nullptr || handle == cudaStreamLegacy;
  return is_default ? state().streams[current] : *handle;
}

bool is_on_a_device(const void* address) {
  const auto next = state().blocks.upper_bound(address);
  if (next == state().blocks.begin()) return false;
  const auto& [start, nbytes] = *std::prev(next);
  return address < static_cast<const char*>(start) + nbytes;
}

/// Waits for the current device.
cudaError_t drain_device() {
  ++fake_cuda::counts().waits;
  for (CUstream_st& stream : state().streams) {
    if (stream.device != current) continue;
    if (stream.spoil()) return cudaErrorStreamCaptureUnsupported;
    stream.drain();
  }
  return cudaSuccess;
}

}  // namespace

fake_cuda::Counts& fake_cuda::counts() {
  static Counts counts = {};
  return counts;
}

const fake_cuda::Counts* fake_cuda::fake_cuda_counts() { return &counts(); }
int fake_cuda::current_device() { return current; }
bool fake_cuda::has_context(int device) { return state().has_context[device]; }
void fake_cuda::spoil_next_recording() { state().spoils_recording = true; }

bool fake_cuda::is_any_stream_recorded() {
  const std::lock_guard lock(state().mutex);
  return std::ranges::any_of(
      state().streams, [](const CUstream_st& stream) { return stream.recording.has_value(); });
}

void fake_cuda::set_capacity(size_t nbytes) { state().capacity = nbytes; }
void fake_cuda::refuse_next_launch() { state().refuses_launch = true; }

int fake_cuda::launch(void* handle, std::function<void()> work) {
  const std::lock_guard lock(state().mutex);
  if (std::exchange(state().refuses_launch, false)) return cudaErrorLaunchOutOfResources;
  CUstream_st& stream = find(static_cast<cudaStream_t>(handle));
  if (stream.device != current) return cudaErrorInvalidResourceHandle;
  stream.add(std::move(work));
  if (stream.recording) return cudaSuccess;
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
  const std::lock_guard lock(state().mutex);
  state().has_context[device] = true;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const std::lock_guard lock(state().mutex);
  return drain_device();
}

cudaError_t cudaMalloc(void** data, size_t nbytes) {
  const std::lock_guard lock(state().mutex);
  if (state().used + nbytes > state().capacity || posix_memalign(data, 256, nbytes) != 0) {
    return cudaErrorMemoryAllocation;
  }
  state().has_context[current] = true;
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
  // A graph would read or write the host's memory long after it is gone.
  if (!(is_on_a_device(to) && is_on_a_device(from)) && find(stream).spoil())
    return cudaErrorStreamCaptureUnsupported;
  find(stream).add([=] { std::memcpy(to, from, nbytes); });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const std::lock_guard lock(state().mutex);
  *stream = &state().streams.emplace_back(CUstream_st{current});
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard lock(state().mutex);
  if (find(stream).spoil()) return cudaErrorStreamCaptureUnsupported;
  ++fake_cuda::counts().waits;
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
  if (stream.spoil()) return cudaErrorStreamCaptureUnsupported;
  if (stream.device != event->device) return cudaErrorInvalidResourceHandle;
  event->stream = &stream;
  event->position = stream.queued();
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const std::lock_guard lock(state().mutex);
  const bool has_passed = event->stream == nullptr || event->stream->finished >= event->position;
  return has_passed ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const std::lock_guard lock(state().mutex);
  if (find(stream).spoil()) return cudaErrorStreamCaptureIsolation;
  if (event->stream != nullptr)
    find(stream).add([seen = *event] { seen.stream->run_until(seen.position); });
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  const std::lock_guard lock(state().mutex);
  if (stream == nullptr || stream == cudaStreamLegacy) return cudaErrorStreamCaptureUnsupported;
  if (find(stream).recording) return cudaErrorIllegalState;
  find(stream).recording.emplace().is_spoilt = std::exchange(state().spoils_recording, false);
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const std::lock_guard lock(state().mutex);
  std::optional<CUgraph_st> recorded = std::exchange(find(stream).recording, std::nullopt);
  *graph = nullptr;
  if (!recorded) return cudaErrorIllegalState;
  if (recorded->is_spoilt) return cudaErrorStreamCaptureInvalidated;
  *graph = new CUgraph_st(std::move(*recorded));
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  *ready = new CUgraphExec_st{current, graph->nodes};
  ++fake_cuda::counts().live_graphs;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
  delete ready;
  --fake_cuda::counts().live_graphs;
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t handle) {
  const std::lock_guard lock(state().mutex);
  CUstream_st& stream = find(handle);
  if (stream.device != ready->device) return cudaErrorInvalidResourceHandle;
  for (const std::function<void()>& node : ready->nodes) stream.add(node);
  ++fake_cuda::counts().graph_launches;
  return cudaSuccess;
}
