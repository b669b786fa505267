#pragma once

#include <cstring>

#include <aten_mini/core/error.h>
#include <aten_mini/cuda/kernel.h>

#include "fake_runtime.h"

// Comes before each .cu file that is compiled as C++, and runs its bodies over their whole grid.

namespace at::inline mini::detail::gpu {

template <class Body>
void run_block(const typename Body::Plan& plan, uint32_t block, uint32_t* faults) {
  if constexpr (Cooperative<Body>) {
    typename Body::Shared shared;
    std::memset(static_cast<void*>(&shared), 0x7b, sizeof shared);
    Body::run(plan, Block({block, 0, faults}), shared);
  } else {
    for (uint32_t i = 0; i < kBlockThreads; ++i) Body::run(plan, {block, i, faults});
  }
}

template <class Body>
int start(const Launch& launch) {
  const auto& plan = *static_cast<const typename Body::Plan*>(launch.plan);
  return fake_cuda::launch(launch.stream, [plan, launch] {
    try {
      for (uint32_t i = 0; i < launch.blocks; ++i) run_block<Body>(plan, i, launch.faults);
    } catch (const Error&) {  // which is how a formula divides by zero on the host
      launch.faults[kDivisionByZero] = 1;
    }
  });
}

}  // namespace at::inline mini::detail::gpu
