#include <cstdlib>
#include <cstring>

#include <aten_mini/core/check.h>
#include <aten_mini/cpu/target.h>

namespace at::inline mini {
namespace {

using cpu::Target;

constexpr const char* kTargetNames[] = {"baseline", "avx2", "avx512"};

/// The features are those that cmake/CpuTargets.cmake turns on. No CPU has AVX2 and FMA but lacks
/// F16C, which not every compiler can ask for.
Target best_target() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Target::Baseline;
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return has_avx512 ? Target::Avx512 : Target::Avx2;
#else
  return Target::Baseline;
#endif
}

Target highest_allowed_target() {
  const char* name = std::getenv("ATEN_MINI_CPU_CAPABILITY");
  if (name == nullptr || *name == '\0') return Target::Avx512;
  for (size_t i = 0; i < std::size(kTargetNames); ++i) {
    if (std::strcmp(name, kTargetNames[i]) == 0) return static_cast<Target>(i);
  }
  fail<ValueError>("ATEN_MINI_CPU_CAPABILITY must be baseline, avx2 or avx512, got '", name, "'");
}

}  // namespace

constinit int detail::chosen_target = -1;

int detail::choose_target() {
  const int best = static_cast<int>(best_target());
  const int allowed = static_cast<int>(highest_allowed_target());
  const int target = best < allowed ? best : allowed;
  __atomic_store_n(&chosen_target, target, __ATOMIC_RELAXED);
  return target;
}

const char* get_cpu_capability() { return kTargetNames[detail::active_target()]; }

}  // namespace at::inline mini
