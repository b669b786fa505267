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
  /// Launches made while this device was current.
  int launches_on[2];
};

AT_API Counts& counts();

/// The most bytes that the devices hold together.
AT_API void set_capacity(size_t nbytes);

/// Makes the next launch fail.
AT_API void refuse_next_launch();

/// Queues `work`, and returns a cudaError_t.
int launch(void* stream, std::function<void()> work);

}  // namespace fake_cuda
