#pragma once

#include <aten_mini/core/parallel.h>

namespace at::inline mini::detail {

/// The most threads that share one piece of work.
inline constexpr int kMaxThreads = 1024;

/// Whether the calling thread is inside the body of a parallel loop. Always true on a worker.
extern constinit thread_local bool in_parallel_region;

/// Runs `function` over [begin, end), cut into `chunks` ranges, on the caller and up to
/// `threads - 1` workers. Returns false, with nothing done, if another caller has the workers.
bool run_on_workers(int64_t begin, int64_t end, int64_t chunks, int threads, RangeFunction function,
                    const void* context);

}  // namespace at::inline mini::detail
