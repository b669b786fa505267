// Stands in for the CUDA runtime in a build without it.

#include <aten_mini/core/check.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/run_queue.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini {

constexpr const char* kReason = "this build of aten_mini has no CUDA backend";

detail::gpu::Runtime* detail::gpu::find_runtime(const char** reason) {
  *reason = kReason;
  return nullptr;
}

namespace detail::gpu {
namespace {

[[noreturn]] void fail_without_backend() { fail("the device cuda is not available: ", kReason); }

}  // namespace

std::unique_ptr<Timeline> make_timeline(Device /*device*/) { fail_without_backend(); }
std::unique_ptr<RunQueue> make_run_queue(Device /*device*/) { fail_without_backend(); }
void require_nonzero(const TensorBase& /*condition*/) { fail_without_backend(); }
bool can_be_link(int64_t /*id*/, int64_t /*formula*/) { fail_without_backend(); }

}  // namespace detail::gpu

bool cuda::is_built() { return false; }

}  // namespace at::inline mini
