#pragma once

namespace at::inline mini::detail {

/// Starts `serve(argument)` on a detached thread that takes no signals, as the `count`-th worker.
/// Returns false if the system refuses, or if a limit on the address space is so near that the
/// workers would take more of it than they leave to the work.
bool start_worker_thread(void* (*serve)(void*), void* argument, int count);

/// Allocates the calling thread's thread-local data. Left to its first use, that could come when
/// memory has run out, and the C library then ends the process.
void allocate_thread_data() noexcept;

}  // namespace at::inline mini::detail
