#pragma once

#include <aten_mini/core/device.h>
#include <aten_mini/cuda/block.h>
#include <aten_mini/ops/formula.h>

// For .cu files only: makes a CUDA kernel of a body. See Note [Kernel bodies].

namespace at::inline mini::detail::gpu {

template <class Body>
concept Cooperative = requires { typename Body::Shared; };

#ifdef __CUDACC__

// As a grid constant, the plan can be indexed where it lies, without a copy in local memory. GPUs
// before sm_70, for which nvcc 12 builds by default, have no such parameters.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define AT_GRID_CONSTANT __grid_constant__
#else
#define AT_GRID_CONSTANT
#endif

template <class Body>
__global__ void __launch_bounds__(kBlockThreads)
    entry(const AT_GRID_CONSTANT typename Body::Plan plan, uint32_t* faults) {
  const Thread thread = {blockIdx.x, threadIdx.x, faults};
  divided_by_zero() = false;
  if constexpr (Cooperative<Body>) {
    __shared__ typename Body::Shared shared;
    Body::run(plan, Block(thread), shared);
  } else {
    Body::run(plan, thread);
  }
  if (divided_by_zero()) thread.report(kDivisionByZero);
}

/// Each library links a CUDA runtime of its own, which knows only that library's kernels. So the
/// launch is compiled beside the kernel.
template <class Body>
int start(const Launch& launch) {
  static_assert(sizeof(typename Body::Plan) + sizeof(launch.faults) <= 4096, "CUDA's limit");
  uint32_t* faults = launch.faults;
  void* arguments[] = {const_cast<void*>(launch.plan), &faults};
  return cudaLaunchKernel(entry<Body>, dim3(launch.blocks), dim3(kBlockThreads), arguments, 0,
                          static_cast<cudaStream_t>(launch.stream));
}

#endif

template <class Body>
void launch(const typename Body::Plan& plan, int64_t threads, int device) {
  launch(start<Body>, &plan, threads, device);
}

template <class Work>
struct EachBody {
  struct Plan {
    Work work;
    int64_t count;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    if (thread.position() < plan.count) plan.work(thread.position(), thread);
  }
};

/// Calls `work(i, thread)` for each i below `count`, each in a thread of its own.
template <class Work>
void launch_each(const Work& work, int64_t count, Device device) {
  launch<EachBody<Work>>({work, count}, count, device.index());
}

}  // namespace at::inline mini::detail::gpu
