// Stands in for the CUDA runtime in a build without it.

#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini {

detail::gpu::Runtime* detail::gpu::find_runtime(const char** reason) {
  *reason = "this build of aten_mini has no CUDA backend";
  return nullptr;
}

bool cuda::is_built() { return false; }

}  // namespace at::inline mini
