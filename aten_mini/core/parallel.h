#pragma once

#include <cstdint>

#include <aten_mini/core/macros.h>

namespace at::inline mini {

/// The number of threads that a kernel may use, the caller's included. It starts at the number of
/// CPUs that affinity and quota leave to the process.
AT_API int get_num_threads();
AT_API void set_num_threads(int count);

namespace detail {

using RangeFunction = void (*)(const void* context, int64_t begin, int64_t end);

AT_API void run_parallel(int64_t begin, int64_t end, int64_t grain, RangeFunction function,
                         const void* context);

/// Brackets work that is long enough to be worth a thread, on the thread that asked for it and
/// even if it runs there alone. The Python module lets go of the interpreter's lock in between.
struct LongWorkHooks {
  void* (*enter)() noexcept;
  void (*leave)(void* token);
};

/// `hooks` must live as long as the process.
AT_API void set_long_work_hooks(const LongWorkHooks* hooks);

}  // namespace detail

/// Calls `body(first, last)` on disjoint ranges that cover [begin, end), from several threads if
/// there are more than `grain` indices. Returns when all are done, and rethrows the first
/// exception. A nested call runs on its own thread.
template <class F>
AT_INLINE void parallel_for(int64_t begin, int64_t end, int64_t grain, const F& body) {
  if (end - begin <= grain) {
    if (begin < end) body(begin, end);
    return;
  }
  const auto call = [](const void* context, int64_t first, int64_t last) {
    (*static_cast<const F*>(context))(first, last);
  };
  detail::run_parallel(begin, end, grain, call, &body);
}

}  // namespace at::inline mini
