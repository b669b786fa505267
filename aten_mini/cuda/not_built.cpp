// Stands in for the CUDA backend in a build without it.

#include <aten_mini/core/allocator.h>
#include <aten_mini/core/check.h>

namespace at::inline mini {

Allocator& detail::cuda_allocator() {
  fail("the device cuda is not available: this build of aten_mini has no CUDA backend");
}

}  // namespace at::inline mini
