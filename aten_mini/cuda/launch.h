#pragma once

#include <cstdint>

#include <aten_mini/core/macros.h>

// Note [Kernel bodies]
// A kernel is a plain struct, its body, with a type `Plan` that holds all of its arguments and
//
//   static void run(const Plan&, const Thread&)
//
// A body whose threads work together has instead a type `Shared`, of which each block has one, and
//
//   static void run(const Plan&, const Block&, Shared&)
//
// That is written for the whole block: its branches and loops are the same in all threads, and what
// differs between them happens in the Block's steps. Bodies name nothing of CUDA's, so the tests
// run them on the host.
//
// An impl may allocate on the device and call other operators, but neither waits for the device
// nor copies to or from the host. So its launches can be recorded in a graph.

// Note [Faults]
// A kernel cannot throw. One that meets a bad value sets a word of host memory and carries on. The
// error is raised, once, by the next `synchronize` or copy to the CPU on that device. Under
// CUDA_LAUNCH_BLOCKING=1 the operator itself raises it.

#ifdef __CUDA_ARCH__
#define AT_UNROLL _Pragma("unroll")
#define AT_NO_UNROLL _Pragma("unroll 1")
#else
#define AT_UNROLL
#define AT_NO_UNROLL
#endif

namespace at::inline mini::cuda {

/// Loop files name their instruction set. Here there is one, for all architectures that are built.
enum class Target : uint8_t { Device };
inline constexpr Target kTarget = Target::Device;

}  // namespace at::inline mini::cuda

namespace at::inline mini::detail::gpu {

inline constexpr int kBlockShift = 8;
inline constexpr int kBlockThreads = 1 << kBlockShift;

enum Fault : uint8_t {
  kDivisionByZero,
  kBadDeviation,
  kBadProbability,
  kBadIndex,
  kBadValue,
  kFailedCheck,
  kFaultCount
};

struct Thread {
  /// Its place in the whole grid.
  AT_HOST_DEVICE int64_t position() const { return int64_t{block} * kBlockThreads + index; }
  AT_HOST_DEVICE void report(Fault fault) const { faults[fault] = 1; }

  uint32_t block;
  uint32_t index;
  volatile uint32_t* faults;
};

struct Launch {
  const void* plan;
  uint32_t blocks;
  void* stream;
  uint32_t* faults;
};

/// Queues a kernel, and returns a cudaError_t.
using Kernel = int (*)(const Launch& launch);

/// The Kernel of a body; see kernel.h.
template <class Body>
int start(const Launch& launch);

AT_HOST_DEVICE constexpr int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }

/// Queues at least `threads` threads on the current stream of `device`, which must be current.
AT_API void launch(Kernel kernel, const void* plan, int64_t threads, int device);

/// Whether CUDA_LAUNCH_BLOCKING is set.
bool launches_block();

/// Raises the faults that finished kernels have reported.
void raise_faults(int device);

}  // namespace at::inline mini::detail::gpu
