#pragma once

#include <cstddef>
#include <functional>

#include <aten_mini/core/macros.h>

// A CUDA runtime on the host, with two devices. A stream runs its work as late as CUDA allows, so
// a missing wait gives a wrong result.

namespace fake_cuda {

struct Counts {
  int allocations;
  int frees;
  int launches;
  int live_events;
  int graph_launches;
  int live_graphs;
  /// The times that the host has waited for a stream or a device.
  int waits;
  /// Launches made while this device was current.
  int launches_on[2];
};

AT_API Counts& counts();

/// The same for Python.
extern "C" AT_API const Counts* fake_cuda_counts();

/// The thread's device, as the runtime knows it; and whether a device has been used.
AT_API int current_device();
AT_API bool has_context(int device);

AT_API bool is_any_stream_recorded();

/// Makes the next recording fail at its end, as another library's call can.
AT_API void spoil_next_recording();

/// The most bytes that the devices hold together.
AT_API void set_capacity(size_t nbytes);

/// Makes the next launch fail.
AT_API void refuse_next_launch();

/// Queues `work`, and returns a cudaError_t.
AT_API int launch(void* stream, std::function<void()> work);

}  // namespace fake_cuda
