#pragma once

#include <aten_mini/core/parallel.h>

// Note [Callers share the workers]
// For each loop, a caller hires workers that are free. Callers and hired workers together stay
// within a capacity, which is the process's number of threads unless the caller asks for more. So
// under load each request has a core to itself, and no worker takes turns with it. A run of a model
// counts as a caller from its first long loop to its end, as its core is not free between loops.

namespace at::inline mini::detail {

/// The most threads that share one piece of work.
inline constexpr int kMaxThreads = 1024;

/// Whether the calling thread is inside the body of a parallel loop. Always true on a worker.
extern constinit thread_local bool in_parallel_region;

/// Runs `function` over [begin, end), cut into `chunks` ranges, on the caller, which has a
/// Presence, and up to `threads - 1` workers. Returns false, with nothing done, if it can have no
/// worker.
bool run_on_workers(int64_t begin, int64_t end, int64_t chunks, int threads, int capacity,
                    RangeFunction function, const void* context);

}  // namespace at::inline mini::detail
