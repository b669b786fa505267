#pragma once

#include <cstdint>

#include <aten_mini/core/macros.h>

// Note [Instruction sets]
// Hot loops are built once for each target, and publish a table of function pointers. All other
// code is built for the baseline and calls through the table of the active target. Loop files may
// define only what has their target in its name, or is static or AT_INLINE: of any other inline
// function the linker keeps one copy, which might be the one that this CPU cannot run.

namespace at::inline mini {

/// The instruction set of the CPU kernels: "baseline" (SSE2 on x86-64, NEON on AArch64), "avx2" or
/// "avx512". It is the best that the machine has, unless ATEN_MINI_CPU_CAPABILITY names a lower
/// one. Any other value of that variable raises ValueError, here and in every kernel.
AT_API const char* get_cpu_capability();

namespace cpu {

enum class Target : uint8_t { Baseline, Avx2, Avx512 };

}  // namespace cpu

namespace detail {

/// The active target's number: negative until first use, and the same from then on.
extern int chosen_target;
AT_COLD int choose_target();

AT_INLINE int active_target() {
  const int target = __atomic_load_n(&chosen_target, __ATOMIC_RELAXED);
  return __builtin_expect(target >= 0, 1) ? target : choose_target();
}

/// Dot products of small numbers, which only the loops of narrow weights use.
enum class Extension : uint8_t {
  None = 0,
  /// AVX-VNNI, AVX512-VNNI or i8mm.
  MixedBytes = 1,
  /// dotprod.
  SignedBytes = 2,
  /// AVX512-BF16 or bf16.
  BFloat16 = 4,
};

/// For the active target.
bool has_extension(Extension extension);

// The tables are defined by the loop files, which are linked but never included.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wundefined-var-template"
#endif

/// The addresses of `Kernel<Target>::loops`, indexed by target.
template <template <cpu::Target> class Kernel>
inline constexpr decltype(&Kernel<cpu::Target::Baseline>::loops) kLoopsByTarget[] = {
    &Kernel<cpu::Target::Baseline>::loops,
#ifdef __x86_64__
    &Kernel<cpu::Target::Avx2>::loops,
    &Kernel<cpu::Target::Avx512>::loops,
#endif
};

#ifdef __clang__
#pragma clang diagnostic pop
#endif

template <class Loops>
AT_INLINE const Loops& active_loops(const Loops* const* by_target) {
  return *by_target[active_target()];
}

}  // namespace detail
}  // namespace at::inline mini
